# The SANITIZER switch for CMake projects. Load it with find_package(XRayKit), add_subdirectory or FetchContent,
# or into an unmodified project with -DCMAKE_PROJECT_INCLUDE=<this file>.
#
# Only the settings are read now. The work waits until the project has declared everything, so it reaches every
# target and is invisible to the project's own checks.
get_property(_xraykit_root GLOBAL PROPERTY XRAYKIT_ROOT)
get_property(_xraykit_in_try_compile GLOBAL PROPERTY IN_TRY_COMPILE)
if(_xraykit_root OR _xraykit_in_try_compile)
  return()
endif()
if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "xraykit needs CMake 3.20 or later, and this is ${CMAKE_VERSION}.")
endif()
get_filename_component(_xraykit_root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set_property(GLOBAL PROPERTY XRAYKIT_ROOT "${_xraykit_root}")

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)
foreach(_xraykit_part Project Flags Settings Switch OwnSwitch Tools Plan Exclude Targets Headers BuildTrace CTest)
  include("${CMAKE_CURRENT_LIST_DIR}/parts/${_xraykit_part}.cmake")
endforeach()

function(_xraykit_finish)
  # Go last, so that targets made by the project's own deferred calls are covered. Two such modules could
  # give way to each other for ever, hence the bound.
  cmake_language(DEFER GET_CALL_IDS pending)
  if(pending AND ARGV0 LESS 10)
    math(EXPR round "${ARGV0} + 1")
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _xraykit_finish ${round})")
    return()
  endif()

  # The parts read these: root, state, directories, targets, switch, xray, analyzer, languages and the plans.
  get_property(root GLOBAL PROPERTY XRAYKIT_ROOT)
  set(state "${CMAKE_BINARY_DIR}/CMakeFiles/XRayKit")
  _xraykit_list_project(directories targets)
  _xraykit_settle_switch(switch xray)
  _xraykit_unhook_ctest()
  _xraykit_offer_headers()
  if(switch STREQUAL "" AND NOT XRAYKIT_BUILD_TRACE_FILE)
    return()
  endif()

  _xraykit_provide_analyzer(analyzer)
  _xraykit_plan()
  if(C_sanitize OR CXX_sanitize)
    _xraykit_sanitize_targets()
  endif()
  if(xray)
    _xraykit_instrument_targets()
    _xraykit_hook_ctest()
  endif()
  if(XRAYKIT_BUILD_TRACE_FILE)
    _xraykit_trace_build()
  endif()
endfunction()

_xraykit_read_settings()
_xraykit_read_switch()
_xraykit_add_headers_target()
_xraykit_mend_variables()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _xraykit_mend_variables)
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _xraykit_finish 0)
cmake_policy(POP)
