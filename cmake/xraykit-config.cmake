# What find_package(XRayKit), add_subdirectory and FetchContent load.
set_property(GLOBAL PROPERTY XRAYKIT_OPTED_IN TRUE)
include("${CMAKE_CURRENT_LIST_DIR}/XRayKit.cmake")
