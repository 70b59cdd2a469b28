# What find_package(XRayKit), add_subdirectory and FetchContent load.
if(PROJECT_NAME STREQUAL "MesonTemp")
  # Meson's dependency('xraykit') asks CMake first. Were it to find us, it would never load the subproject.
  set(${CMAKE_FIND_PACKAGE_NAME}_FOUND FALSE)
  return()
endif()
set_property(GLOBAL PROPERTY XRAYKIT_OPTED_IN TRUE)
include("${CMAKE_CURRENT_LIST_DIR}/XRayKit.cmake")
