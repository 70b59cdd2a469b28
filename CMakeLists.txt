# Inside another project (add_subdirectory, FetchContent) xraykit is only the switch, which works with older CMake
# too. When that is on, it builds this directory again, as a project of its own.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/xraykit-config.cmake)
  return()
endif()

cmake_minimum_required(VERSION 4.4)

# The switch takes this to mean that it is loaded already, so xraykit never instruments itself.
set_property(GLOBAL PROPERTY XRAYKIT_ROOT "${CMAKE_CURRENT_SOURCE_DIR}")
project(XRayKit VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Shows where tests spend their time, and what one was doing when it died")
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "xraykit runs only on Linux.")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Users wait for this build inside their own, and -O3 takes longer.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
option(XRAYKIT_BUILD_TESTS "Build xraykit's own tests" OFF)
option(XRAYKIT_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${XRAYKIT_WERROR}>:-Werror>)

include(packaging/Compiler.cmake)
include(packaging/CompileByFolder.cmake)
include(packaging/Libraries.cmake)
add_subdirectory(runtime)
add_subdirectory(analyzer)
add_subdirectory(packaging)
if(XRAYKIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
