# Read by ctest ahead of each directory's tests: gives every test its own XRAYKIT_DIR, however it was declared.
# Inside ctest, unlike in cmake, setting a test's ENVIRONMENT appends to it.
#
# Below the run's folder, a test records into <MD5 of its name>. discover_tests shows us no names, so its tests use
# named/<name>/recordings. What the report needs and ctest's log lacks goes into the file `declared`, which
# analyzer/launch/ctest/declared_tests.h describes.
if(_xraykit_hooked)
  return()
endif()
set(_xraykit_hooked TRUE)
cmake_policy(VERSION 3.20)

# A nested ctest inherits the variable, so it counts only if it names a folder of this build directory.
set(_xraykit_run "$ENV{XRAYKIT_CTEST_RUN}")
string(FIND "${_xraykit_run}" "${CMAKE_CURRENT_LIST_DIR}/runs/" _xraykit_position)
if(NOT _xraykit_position EQUAL 0)
  if(NOT _xraykit_run STREQUAL "untraced")
    message("xraykit: warning: there will be no report, as ctest did not read our line in CTestCustom.cmake. If the "
            "project writes that file with file(GENERATE), or this is a ctest -S script that does not call "
            "ctest_read_custom_files, add: include([[${CMAKE_CURRENT_LIST_DIR}/StartRun.cmake]] OPTIONAL)")
  endif()
  return()
endif()

# The rounds of --repeat share a folder, so each recording notes which of ctest's children it descends from.
file(READ_SYMLINK /proc/self _xraykit_pid)
set(ENV{XRAYKIT_RUNNER} ${_xraykit_pid})

# An `xraykit run` around us reports even if ctest never gets to its post-test command, and needs these for that:
# a line each for the run's folder, ctest's directory and its pid.
get_filename_component(_xraykit_note "$ENV{XRAYKIT_DIR}/../handed-over" ABSOLUTE)
if(DEFINED ENV{XRAYKIT_DIR} AND IS_DIRECTORY "${_xraykit_note}")
  string(MD5 _xraykit_id "${_xraykit_run}")
  string(APPEND _xraykit_note "/${_xraykit_id}.ctest")
  file(REAL_PATH /proc/self/cwd _xraykit_directory) # ctest sets no variable to it.
  file(WRITE "${_xraykit_note}" "${_xraykit_run}\n${_xraykit_directory}\n${_xraykit_pid}\n")
endif()

# Calls `command` with the calling function's arguments, then the code in _xraykit_more.
# ${ARGV} would split some arguments and drop others.
macro(_xraykit_forward command)
  set(_xraykit_arguments "")
  set(_xraykit_count ARGC)
  foreach(_xraykit_index RANGE 1 ${${_xraykit_count}})
    math(EXPR _xraykit_index "${_xraykit_index} - 1")
    string(APPEND _xraykit_arguments " \"\${ARGV${_xraykit_index}}\"")
  endforeach()
  cmake_language(EVAL CODE "${command}(${_xraykit_arguments} ${_xraykit_more})")
endmacro()

function(_xraykit_declare kind test value)
  # There is no folder when tests are only listed.
  if(IS_DIRECTORY "${_xraykit_run}")
    string(HEX "${test}" test)
    string(HEX "${value}" value)
    file(APPEND "${_xraykit_run}/declared" "${kind} x${test} x${value}\n")
  endif()
endfunction()

if(IS_DIRECTORY "${_xraykit_run}" AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/namesakes")
  file(READ "${CMAKE_CURRENT_LIST_DIR}/namesakes" _xraykit_namesakes)
  file(APPEND "${_xraykit_run}/declared" "${_xraykit_namesakes}")
endif()

# Overriding a command keeps the old one as _command. Overriding that in turn moves the original to __command,
# where it stays in reach if the project overrides the command again after us.
function(add_test)
  string(MD5 folder "${ARGV0}")
  # A property goes to every test of its name, so two of one name cannot be given different values. But the
  # earlier ones can be told to add a "+" to theirs.
  get_property(is_taken GLOBAL PROPERTY XRAYKIT_TEST_${folder})
  set_property(GLOBAL PROPERTY XRAYKIT_TEST_${folder} TRUE)
  if(is_taken AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.22)
    __set_tests_properties("${ARGV0}" PROPERTIES ENVIRONMENT_MODIFICATION XRAYKIT_DIR=string_append:+)
    _xraykit_declare(moved "${ARGV0}" +)
  endif()
  _xraykit_forward(__add_test)
  __set_tests_properties("${ARGV0}" PROPERTIES ENVIRONMENT "XRAYKIT_DIR=${_xraykit_run}/${folder}")
  file(READ_SYMLINK /proc/self/cwd directory)
  _xraykit_declare(test "${ARGV0}" "${directory}")
endfunction()
function(_add_test)
  _xraykit_forward(__add_test)
endfunction()

function(set_tests_properties)
  _xraykit_forward(__set_tests_properties)
  if(NOT ARGV MATCHES ";(TIMEOUT|FIXTURES_|DEPENDS)")
    return()
  endif()
  set(names 0)
  while(names LESS ARGC AND NOT "${ARGV${names}}" STREQUAL "PROPERTIES")
    math(EXPR names "${names} + 1")
  endwhile()
  foreach(value RANGE ${names} ${ARGC})
    math(EXPR key "${value} - 1")
    if(value LESS ARGC AND "${ARGV${key}}" MATCHES "^(TIMEOUT|TIMEOUT_AFTER_MATCH|FIXTURES_[A-Z]+|DEPENDS)$")
      set(index 0)
      while(index LESS names)
        _xraykit_declare("${ARGV${key}}" "${ARGV${index}}" "${ARGV${value}}")
        math(EXPR index "${index} + 1")
      endwhile()
    endif()
  endforeach()
endfunction()
function(_set_tests_properties)
  _xraykit_forward(__set_tests_properties)
endfunction()

if(COMMAND discover_tests)
  function(discover_tests)
    cmake_parse_arguments(PARSE_ARGV 0 given "" TEST_NAME "")
    set(_xraykit_folder "${_xraykit_run}/named/${given_TEST_NAME}/recordings")
    set(_xraykit_more [[TEST_PROPERTIES ENVIRONMENT "XRAYKIT_DIR=${_xraykit_folder}"]])
    _xraykit_forward(__discover_tests)
    if(ARGV MATCHES ";TIMEOUT;([0-9.]+)")
      _xraykit_declare(discovered "" ${CMAKE_MATCH_1})
    endif()
  endfunction()
  function(_discover_tests)
    _xraykit_forward(__discover_tests)
  endfunction()
endif()
