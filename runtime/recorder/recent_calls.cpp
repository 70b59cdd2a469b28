#include "runtime/recorder/recent_calls.h"

namespace xraykit::runtime {
namespace {

RecentCalls g_unread;

}  // namespace

void start_recent_calls(Thread& thread) {
  const bool is_used_again = lane_of(thread).lane->threads != 0;
  // A recording that is kept small has better uses for the room.
  const uint64_t share = g_store.limit() / 16;
  if (!is_used_again) {
    const bool fits = thread.outer == nullptr && share > sizeof(RecentCalls) &&
                      g_store.has_room(Block::Kind::kRecentCalls, share - sizeof(RecentCalls));
    const uint32_t offset =
        fits ? g_store.add_block(Block::Kind::kRecentCalls, lane_of(thread).offset(), sizeof(RecentCalls), 1)
             : 0;
    thread.recent = offset != 0 ? &g_store.at<RecentCalls>(offset) : &g_unread;
  }
  thread.recent->counted_calls = thread.recent->timed_calls = 0;
}

bool has_recent_calls(const Thread& thread) { return thread.recent != &g_unread; }

}  // namespace xraykit::runtime
