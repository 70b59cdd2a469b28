#pragma once

#include <cstddef>
#include <functional>

namespace xraykit {

// How many cores this process may use.
unsigned worker_count();

// Runs job(index, worker) for each index below `count`, handed out in order, with worker < worker_count().
// The first exception stops the rest and is rethrown.
void parallel_for(size_t count, const std::function<void(size_t index, unsigned worker)>& job,
                  unsigned most_workers = worker_count());

// Runs prepare(index) in parallel, and the step that each returns in order of index, one at a time. So
// results add up alike in every run, and only a few wait in memory.
void parallel_in_order(size_t count, const std::function<std::function<void()>(size_t index)>& prepare);

}  // namespace xraykit
