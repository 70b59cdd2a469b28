// Gathers what the lanes of one thread have booked, and books the time since their last events.
#pragma once

#include "read/recording/estimate.h"
#include "read/recording/layout.h"

namespace xraykit::recording {

// Also gives the layout's thread its life and its waits. The process ended at `end`.
Bookings gather_bookings(ThreadLayout& layout, const Contents& contents, const SiteNames& names,
                         const FunctionTable& functions, uint64_t end);

void add_tallies(Bookings& bookings, std::span<const Tally> tallies, const Contents& contents,
                 const SiteNames& names);

xraykit::WaitKind kind_of(formats::recording::WaitKind kind);

CallCosts call_costs(const Header& header);

}  // namespace xraykit::recording
