// xraykit-wrap --build=DIR|--run=DIR COMMAND...: gives one Meson test its XRAYKIT_DIR, and becomes it.
//
// It starts in the test's environment, whose LD_LIBRARY_PATH may hold the project's own, sanitized build of
// zlib or fmt. So it is a program apart from the analyzer, and needs only the standard libraries.
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "formats/watcher.h"
#include "launch/meson/invocation.h"
#include "launch/meson/run_folder.h"
#include "launch/watcher/watcher.h"

namespace xraykit::meson {
namespace {

void start_recording(const std::string& option, const std::vector<std::string>& command) {
  const std::filesystem::path given = option.substr(option.find('=') + 1);
  const std::filesystem::path run_folder = option.starts_with("--run=") ? given : join_own_run(given);
  ::setenv("XRAYKIT_DIR", note_launch(run_folder, command).c_str(), 1);
  if (inherited_watcher().empty())
    ::setenv(formats::watcher::kVariable, (run_folder / kWatcherFolder).c_str(), 1);
}

}  // namespace
}  // namespace xraykit::meson

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("xraykit: only Meson runs this program\n", stderr);
    return 1;
  }
  try {
    const std::vector<std::string> command(argv + 2, argv + argc);
    if (!xraykit::meson::is_report_command(command)) xraykit::meson::start_recording(argv[1], command);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "xraykit: this test runs untraced: %s\n", error.what());
  }
  ::execvp(argv[2], argv + 2);
  const int status = errno == ENOENT ? 127 : 126;
  std::fprintf(stderr, "xraykit: cannot run '%s': %s\n", argv[2], std::strerror(errno));
  return status;
}
