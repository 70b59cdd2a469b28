// Lets parallel jobs do one part of their work in a fixed order, so that its result is the same in every run.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace xraykit {

class Turns {
 public:
  // Jobs are numbered from 0, and so are the parts of each. They must be started in that order.
  struct Ticket {
    size_t job = 0, part = 0, parts = 1;
  };

  // Waits for every earlier ticket, and runs `work`. False if the turns were cancelled first.
  template <typename Work>
  bool take(const Ticket& ticket, Work work) {
    std::unique_lock lock(mutex_);
    moved_.wait(lock, [&] { return cancelled_ || (ticket.job == job_ && ticket.part == part_); });
    if (cancelled_) return false;
    work();
    part_ = (part_ + 1) % ticket.parts;
    job_ += part_ == 0 ? 1 : 0;
    moved_.notify_all();
    return true;
  }

  // For a job that has failed, and will not take its turn.
  void cancel() {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
    moved_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable moved_;
  size_t job_ = 0, part_ = 0;
  bool cancelled_ = false;
};

}  // namespace xraykit
