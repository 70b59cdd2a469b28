// Copies what the kernel knows of each traced thread's time into its lane (formats/recording.h).
#pragma once

#include <filesystem>
#include <list>
#include <vector>

#include "launch/watcher/endings.h"
#include "support/descriptor.h"

namespace xraykit {

class Sightings {
 public:
  explicit Sightings(std::filesystem::path arrivals) : arrivals_(std::move(arrivals)) {}

  // One round over all recordings that are being written. False once the folder of arrivals is gone.
  bool take(Endings& endings);
  // In one process, since the round before.
  bool saw_threads_work_together() const;

 private:
  // It is read and written by system calls. Through a mapping, a file that shrinks would kill the watcher.
  struct Recording {
    explicit Recording(const std::filesystem::path& path);
    // False once its process is gone.
    bool take_sightings(Endings& endings);

    Descriptor file;
    std::filesystem::path name;
    uint32_t next_block = 0;
    std::vector<uint32_t> lanes;
    unsigned working_threads = 0;
  };

  std::filesystem::path arrivals_;
  std::list<Recording> recordings_;
};

}  // namespace xraykit
