#pragma once
namespace xraykit::runtime {
inline bool start_xray_from_environment(const char* (*)()) { return false; }
}  // namespace xraykit::runtime
