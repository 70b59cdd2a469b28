// A workload for large logs: argv[1] rounds of writing and parsing JSON, about 370,000 records each at -O0.
// With argv[2], it starts and flushes that mode of LLVM's runtime itself.
#include <xray/xray_interface.h>
#include <xray/xray_log_interface.h>

#include <nlohmann/json.hpp>
#include <string>

int main(int argc, char** argv) {
  if (argc > 2) {
    __xray_log_select_mode(argv[2]);
    __xray_log_init_mode(argv[2], "func_duration_threshold_us=0:buffer_max=20000");
    __xray_patch();
  }
  nlohmann::json document;
  for (int i = 0; i < 50; ++i)
    document["k" + std::to_string(i)] = {{"a", i}, {"b", {1.5, "text", nullptr, true}}};
  size_t members = 0;
  for (int round = std::stoi(argv[1]); round > 0; --round)
    members += nlohmann::json::parse(document.dump()).size();
  if (argc > 2) {
    __xray_log_finalize();
    __xray_log_flushLog();
  }
  return members == 0;
}
