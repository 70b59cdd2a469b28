// LLVM's runtime numbers shared libraries from 1 as they register, and logs no table of them.
#pragma once

#include <filesystem>
#include <vector>

namespace xraykit {

// Whether it is a library built with -fxray-shared.
bool registers_with_xray(const std::filesystem::path& file);

// Those libraries that the executable links, directly or not, in the order in which glibc runs their
// constructors. What the program loads with dlopen registers after them.
std::vector<std::filesystem::path> linked_xray_libraries(const std::filesystem::path& executable);

}  // namespace xraykit
