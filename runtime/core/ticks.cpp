#include "runtime/core/ticks.h"

#include <sys/mman.h>

#include "formats/watcher.h"
#include "runtime/base/coarse_clock.h"
#include "runtime/core/options.h"
#include "runtime/core/process.h"

namespace xraykit::runtime {
namespace {

constexpr uint64_t kStill = 1;  // What the hooks watch until there are real ticks.

// Call it Locked.
Path& in_watcher_folder(std::string_view name) {
  static Path path;
  return path.clear() << g_options.watcher << '/' << name;
}

const void* map_watcher_word() {
  if (g_options.watcher.empty()) return nullptr;
  const File file(in_watcher_folder(formats::watcher::kTicks).c_str(), O_RDONLY);
  if (file.size() < sizeof(TickWord)) return nullptr;
  const long address = sys(SYS_mmap, nullptr, sizeof(TickWord), PROT_READ, MAP_SHARED, file.fd(), 0);
  return address < 0 ? nullptr : reinterpret_cast<const void*>(address);
}

}  // namespace

constinit Ticks g_ticks = {.word = &kStill};

bool Ticks::start() {
  if (observe(tried)) return longest_gap_ns != 0;
  const Locked locked;
  if (!tried) {
    CoarseClock source = {map_watcher_word(), formats::watcher::kLongestGapNs};
    // Valgrind does not know the kernel's page, and would report each read of it.
    if (source.word == nullptr && !g_under_valgrind) source = find_coarse_clock();
    if (source.word != nullptr) {
      longest_gap_ns = source.step_ns;
      word = static_cast<const TickWord*>(source.word);
      announce_change();
    }
    publish(tried, true);
  }
  return longest_gap_ns != 0;
}

bool tell_watcher(const char* recording) {
  if (g_options.watcher.empty()) return false;
  const Locked locked;
  Path& link = in_watcher_folder(formats::watcher::kArrivals) << '/' << after_last(recording, '/') << ".link";
  return sys(SYS_symlinkat, recording, AT_FDCWD, link.c_str()) == 0;
}

void tell_watcher_of_loss() {
  if (g_options.watcher.empty() || g_options.directory.empty()) return;
  const Locked locked;
  Path& link = in_watcher_folder(formats::watcher::kLosses) << '/' << g_process.pid;
  sys(SYS_symlinkat, g_options.directory.c_str(), AT_FDCWD, link.c_str());
}

}  // namespace xraykit::runtime
