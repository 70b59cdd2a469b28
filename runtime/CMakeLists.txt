# Also builds on its own, with no library at all: that is how a cross compiler gets its runtime. So this folder and
# formats/ keep to the CMake and the C++ that a traced project may have.
cmake_minimum_required(VERSION 3.20)
project(XRayKitRuntime LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

# Hooks run between a caller and its callee, so no outside flag may instrument or vectorise them.
set(CMAKE_CXX_FLAGS "")
file(STRINGS compile_flags.txt flags)
# On x86-64 the hooks save no vector register. A program keeps its protection against stray branches (CET, BTI)
# only if every object that it links is marked as fit for that.
include(CheckCXXSymbolExists)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
check_cxx_symbol_exists(__x86_64__ "" XRAYKIT_FOR_X86_64)
if(XRAYKIT_FOR_X86_64)
  file(STRINGS compile_flags_x86_64.txt processor_flags)
else()
  file(STRINGS compile_flags_aarch64.txt processor_flags)
endif()
list(APPEND flags ${processor_flags})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(xraykit_runtime STATIC ${sources})
target_compile_options(xraykit_runtime PRIVATE ${flags})
target_include_directories(xraykit_runtime PRIVATE ..)
set_target_properties(xraykit_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/xraykit")

install(TARGETS xraykit_runtime DESTINATION lib/xraykit)
install(DIRECTORY include/ DESTINATION include OPTIONAL)
