// toml++ parsing and printing a document.
#include <toml++/toml.h>

#include <sstream>

extern "C" void workload(long rounds) {
  std::string text;
  for (int i = 0; i < 20; ++i)
    text +=
        "[server" + std::to_string(i) + "]\nname = \"alpha\"\nports = [80, 443]\nlimits = { load = 0.75 }\n";
  for (long i = 0; i < rounds; ++i) {
    std::ostringstream printed;
    printed << toml::parse(text);
    text = printed.str();
  }
}
