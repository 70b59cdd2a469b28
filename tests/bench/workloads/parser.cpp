// nlohmann/json parsing and printing a document.
#include <nlohmann/json.hpp>
#include <string>

extern "C" void workload(long rounds) {
  std::string text = "[";
  for (int i = 0; i < 60; ++i)
    text +=
        R"({"id": )" + std::to_string(i * 7919) + R"(, "tags": ["a", "b\n"], "at": {"x": 1.5, "y": null}},)";
  text += "true]";
  for (long i = 0; i < rounds; ++i) text = nlohmann::json::parse(text).dump();
}
