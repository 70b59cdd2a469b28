// A signal stack for each thread that has none, so that the handler of a stack overflow has somewhere to run.
#pragma once

#include <csignal>

#include "runtime/core/thread.h"

namespace xraykit::runtime {

void offer_spare_stacks();

// For good, because the program has a handler that would run on them. Other threads follow at their next
// event.
void withdraw_spare_stacks();

// For the calling thread.
void fit_spare_stack(Thread& thread);

bool is_spare_stack(const stack_t& stack);

}  // namespace xraykit::runtime
