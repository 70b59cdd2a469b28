#include "cli/dispatch.h"

int main(int argc, char** argv) { return xraykit::dispatch({argv + 1, argv + argc}); }
