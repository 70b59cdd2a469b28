#pragma once

#include <functional>

#include "model/trace.h"

namespace xraykit {

enum class EventOrder : uint8_t {
  kStored,
  kTime,  // Ties keep their stored order. Only batches that overlap in time are in memory together.
};

using EventHandler = std::function<void(ThreadId, const Event&, const EventDetail&)>;

// Returns what reading repaired or dropped.
Notes for_each_event(const Trace& trace, EventOrder order, const EventHandler& handle);

}  // namespace xraykit
