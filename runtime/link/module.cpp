// What `-u xraykit_link_module` pulls into every instrumented executable and shared library.
extern "C" {
extern const char xraykit_link_module;
const char xraykit_link_module = 0;
}
