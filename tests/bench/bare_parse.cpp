// The floor for build-trace: parses each .json file in a folder with simdjson, and looks at nothing.
#include <simdjson.h>

#include <filesystem>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  simdjson::dom::parser parser;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(argv[1]))
    if (entry.path().extension() == ".json" && parser.load(entry.path()).error()) return 1;
}
