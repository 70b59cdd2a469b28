#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace xraykit {

// Lends large buffers to several threads, so that their memory is faulted in once. It outlives its loans.
template <typename T>
class Pool {
 public:
  // The object is as its last borrower left it.
  std::shared_ptr<T> borrow() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) idle_.push_back(all_.emplace_back(std::make_unique<T>()).get());
    T* const object = idle_.back();
    idle_.pop_back();
    return {object, [this](T* returned) {
              const std::lock_guard returning(mutex_);
              idle_.push_back(returned);
            }};
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> all_;
  std::vector<T*> idle_;
};

}  // namespace xraykit
