#include "launch/watcher/watcher.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <random>
#include <thread>

#include "formats/watcher.h"
#include "launch/process.h"
#include "launch/watcher/sightings.h"
#include "support/descriptor.h"
#include "support/monotonic_clock.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;
namespace names = formats::watcher;

// A round of sightings comes every 20 ms, or so seldom that it takes a fiftieth of one processor.
constexpr uint64_t kBetweenRounds = 20'000'000, kRestAfterRound = 50;

uint64_t* make_tick_word(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder / names::kArrivals, failure);
  fs::create_directory(folder / names::kEndings, failure);
  fs::create_directory(folder / names::kLosses, failure);
  if (::geteuid() == 0) fs::permissions(folder / names::kLosses, fs::perms{01733}, failure);
  const Descriptor file(
      ::open((folder / names::kTicks).c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0644));
  // Written first, so that a full disk is an error here and not a SIGBUS later.
  constexpr uint64_t kFirstTick = 2;
  if (::write(file.get(), &kFirstTick, sizeof kFirstTick) != sizeof kFirstTick) return nullptr;
  void* word = ::mmap(nullptr, sizeof kFirstTick, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  return word != MAP_FAILED ? static_cast<uint64_t*>(word) : nullptr;
}

bool has_own_processor() {
  double load = 0;
  unsigned running = 0;  // With the watcher itself.
  std::ifstream("/proc/loadavg") >> load >> load >> load >> running;
  return running <= std::thread::hardware_concurrency();
}

void watch(const fs::path& folder, uint64_t& word, pid_t owner, uint64_t owner_start) {
  Sightings sightings(folder / names::kArrivals);
  Endings endings(folder / names::kEndings);
  std::minstd_rand random(static_cast<uint32_t>(monotonic_now()));
  std::uniform_int_distribution gaps(names::kShortestGapNs, names::kUsualLongestGapNs);
  for (uint64_t next_round = monotonic_now() + kBetweenRounds, slowdown = 1;;) {
    endings.sleep_for(std::chrono::nanoseconds(gaps(random) * slowdown));
    ++std::atomic_ref(word);
    const uint64_t now = monotonic_now();
    if (now < next_round) continue;
    if (start_ticks(owner) != owner_start || !sightings.take(endings)) return;
    slowdown = sightings.saw_threads_work_together() && !has_own_processor() ? names::kSlowdownWhenBusy : 1;
    next_round = now + std::max(kBetweenRounds, (monotonic_now() - now) * kRestAfterRound);
  }
}

}  // namespace

fs::path inherited_watcher() {
  const char* folder = std::getenv(names::kVariable);
  std::error_code absent;
  return folder != nullptr && fs::exists(fs::path(folder) / names::kTicks, absent) ? folder : "";
}

std::optional<int> wait_status_of(const fs::path& folder, uint32_t pid) {
  int status = 0;
  if (std::ifstream(folder / names::kEndings / std::to_string(pid)) >> status) return status;
  return std::nullopt;
}

std::vector<fs::path> folders_with_losses(const fs::path& folder) {
  std::vector<fs::path> folders;
  std::error_code absent;
  for (const fs::path& link : fs::directory_iterator(folder / names::kLosses, absent))
    folders.push_back(fs::read_symlink(link, absent));
  return folders;
}

fs::perms run_folder_permissions() { return fs::perms{::geteuid() == 0 ? 0711U : 0700U}; }

// Moved first, so that neither the watcher nor a late process changes it while it is being removed.
void stop_watcher(const fs::path& folder) {
  const fs::path moved = fs::path(folder) += "." + std::to_string(::getpid());
  std::error_code absent;
  fs::rename(folder, moved, absent);
  if (!absent) fs::remove_all(moved, absent);
}

void start_watcher(const fs::path& folder, pid_t owner) {
  const uint64_t owner_start = start_ticks(owner);
  const pid_t parent = owner_start != 0 ? ::fork() : -1;
  if (parent != 0) {
    while (parent > 0 && ::waitpid(parent, nullptr, 0) < 0 && errno == EINTR) continue;
    return;
  }
  try {
    const fs::path whole = fs::absolute(folder);
    detach();
    fs::current_path("/");
    ::prctl(PR_SET_NAME, "xraykit-watcher");
    ::prctl(PR_SET_TIMERSLACK, 1);  // With slack, the kernel would wake it together with the tests' timers.
    uint64_t* word = make_tick_word(whole);
    const pid_t watcher = word != nullptr ? ::fork() : -1;
    if (watcher == 0) watch(whole, *word, owner, owner_start);
    if (watcher <= 0) stop_watcher(whole);
  } catch (const std::exception&) {
    ::_exit(1);
  }
  ::_exit(0);
}

}  // namespace xraykit
