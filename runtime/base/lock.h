#pragma once

#include "runtime/base/system.h"
#include "runtime/base/valgrind.h"

namespace xraykit::runtime {

// Keeps signal handlers out of work that they must neither see half done nor leave by longjmp.
class SignalsHeld {
 public:
  SignalsHeld();
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld();

 private:
  uint64_t previous_ = 0;
  bool are_held_;
};

// Holds the process's one lock, which a thread may take again. It guards only rare events.
class Locked {
 public:
  // Call once, first. The lock lives in memory that a forked child finds zeroed, hence unlocked.
  static bool create();
  // For a child whose kernel did not zero it.
  static void reset();

  Locked();
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked();

 private:
  [[no_unique_address]] HiddenFromValgrind hidden_;
  SignalsHeld signals_;
  bool outermost_;
};

}  // namespace xraykit::runtime
