// Only macros, so the debug information does not name this file.
#define FREE_GRAMS 20
