#pragma once
namespace xraykit::runtime {
struct XRayServices {};
inline constexpr XRayServices kXRayServices;
}  // namespace xraykit::runtime
