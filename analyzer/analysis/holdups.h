// Finds the waits that held a test up, among all that its threads and processes made.
//
// A test lasts as long as its main thread does, so only that thread's waits can hold it up. But a thread
// that waits for another is not the cause. Each such wait is handed on to the thread that ended it:
//
//   main     [ run ][ ---------------- join ---------------- ][ run ]
//   worker          [ run ][ ---- sleep ---- ][ ---- run ---- ]
//   idle     [ ---------------------- condition -------------------- ]
//   held up                [ ---- sleep ---- ]
//
// So no moment counts twice, a moment of work does not count, and an idle thread is never asked.
#pragma once

#include "model/profile.h"

namespace xraykit {

// Adds to the profile's holdups, from the waits of its threads, which it uses up.
void find_holdups(Profile& profile);

}  // namespace xraykit
