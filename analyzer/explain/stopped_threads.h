// What the threads of a stopped process were doing, and whether they were deadlocked.
#pragma once

#include "model/explanation.h"

namespace xraykit {

// Any deadlock first, then one finding for each group of threads with the same stack and state.
std::vector<Finding> describe_threads(const Profile& profile, uint32_t process, uint32_t except_tid);

// "thread 4211", with its name if it has one of its own; or "the main thread".
std::string thread_title(const Profile& profile, uint32_t process, uint32_t tid);

}  // namespace xraykit
