#include "diff/change.h"

#include <algorithm>
#include <cmath>

namespace xraykit {
namespace {

// Far more than a call costs, because a count that grew is certain, and a time that grew may be chance.
constexpr double kNanosecondsPerCall = 1000;
constexpr double kLeastTimeRatio = 1.2;
constexpr double kWeightUnderFloor = 1e-3;

// Growth under the floor still orders the rows that have nothing more to show.
double damped(double growth, uint64_t floor) {
  const double under = std::min(std::abs(growth), static_cast<double>(floor));
  return std::copysign(std::abs(growth) - under + under * kWeightUnderFloor, growth);
}

}  // namespace

double Figure::real_growth() const {
  constexpr double kLeastShare = 0.01;
  return std::abs(growth()) > std::max(static_cast<double>(slack), kLeastShare * static_cast<double>(before))
             ? growth()
             : 0;
}

double Change::weight(const NoiseFloor& floor) const {
  const auto [less, more] = std::minmax(time.before, time.after);
  const bool time_moved = more - less > floor.time / 10 &&
                          static_cast<double>(more) > static_cast<double>(less) * kLeastTimeRatio;
  return damped(calls.real_growth() + library_calls.real_growth(), floor.calls) * kNanosecondsPerCall +
         (time_moved ? damped(time.real_growth(), floor.time) : 0);
}

}  // namespace xraykit
