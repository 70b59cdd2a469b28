cmake_minimum_required(VERSION 3.20)
project(XRayKit VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(XRAYKIT_BUILD_TESTS "Build xraykit's own tests" OFF)
option(XRAYKIT_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${XRAYKIT_WERROR}>:-Werror>)

add_subdirectory(runtime)
add_subdirectory(analyzer)

# The build tree is laid out as an install is, so its bin/xraykit works in place.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/xraykit")
foreach(part cmake formats runtime)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${part}" "${PROJECT_BINARY_DIR}/share/xraykit/${part}" SYMBOLIC)
  install(DIRECTORY ${part} DESTINATION share/xraykit OPTIONAL)
endforeach()

if(XRAYKIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
