#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <array>

#include "support/descriptor.h"

namespace xraykit {

// Takes what a process prints, to be shown later or not at all.
class HeldOutput {
 public:
  const Descriptor& descriptor() const { return file_; }

  void pass_to(int destination) const {
    std::array<char, 4096> buffer{};
    for (ssize_t at = 0, size = 0; (size = ::pread(file_.get(), buffer.data(), buffer.size(), at)) > 0;
         at += size)
      if ((size = ::write(destination, buffer.data(), static_cast<size_t>(size))) <= 0) return;
  }

 private:
  Descriptor file_{::memfd_create("output", MFD_CLOEXEC)};
};

}  // namespace xraykit
