# Provides the analyzer and the runtime: from the install that this file is part of, or built from its checkout.

# A checkout is built as a project of its own, for the host, so that none of the user's flags reach the analyzer
# and nothing of ours reaches the user's tests or install.
function(_xraykit_configure_checkout build)
  find_program(XRAYKIT_HOST_CXX NAMES c++ g++ clang++ NO_CMAKE_FIND_ROOT_PATH DOC "Compiles xraykit's analyzer")
  mark_as_advanced(XRAYKIT_HOST_CXX)
  if(NOT XRAYKIT_HOST_CXX)
    message(FATAL_ERROR "xraykit: building the analyzer takes GCC 16 for this machine. "
                        "Install it, or name it with -DXRAYKIT_HOST_CXX=PATH.")
  endif()
  string(REPLACE "Ninja Multi-Config" "Ninja" generator "${CMAKE_GENERATOR}")
  set(environment "")
  set(prefixes "${CMAKE_PREFIX_PATH}")
  if(CMAKE_CROSSCOMPILING)
    set(environment --unset=PKG_CONFIG_PATH --unset=PKG_CONFIG_LIBDIR --unset=PKG_CONFIG_SYSROOT_DIR)
    set(prefixes "")
  endif()

  string(MD5 signature "${root};${XRAYKIT_HOST_CXX};${CMAKE_CXX_COMPILER_LAUNCHER};${prefixes}")
  if(EXISTS "${build}/configured-${signature}")
    return()
  endif()
  file(REMOVE_RECURSE "${build}")
  message(STATUS "xraykit: building xraykit from source, which takes a few minutes, once")
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env --unset=CMAKE_TOOLCHAIN_FILE ${environment}
            "${CMAKE_COMMAND}" -S "${root}" -B "${build}" -G "${generator}" --no-warn-unused-cli
            "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" "-DCMAKE_CXX_COMPILER=${XRAYKIT_HOST_CXX}"
            "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}" "-DCMAKE_PREFIX_PATH=${prefixes}"
            -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS=
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE errors)
  if(failed)
    string(REPLACE "\n" "\n " errors "${errors}")
    message(FATAL_ERROR "xraykit: cannot configure the analyzer.\n ${errors}")
  endif()
  file(TOUCH "${build}/configured-${signature}")
endfunction()

# The analyzer is needed while the project configures, so it is built now. An edited source configures again.
function(_xraykit_build_checkout build)
  _xraykit_configure_checkout("${build}")
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  if(DEFINED ENV{CMAKE_BUILD_PARALLEL_LEVEL})
    set(cores "$ENV{CMAKE_BUILD_PARALLEL_LEVEL}")
  endif()
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS "${CMAKE_COMMAND}" --build "${build}"
                          --parallel ${cores} COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB_RECURSE sources "${root}/analyzer/*" "${root}/formats/*" "${root}/runtime/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
endfunction()

function(_xraykit_installed_prefix out)
  get_filename_component(prefix "${root}/../.." ABSOLUTE)
  if(NOT EXISTS "${prefix}/bin/xraykit")
    # Reached through a link, as /lib is one to /usr/lib.
    get_filename_component(real_root "${root}" REALPATH)
    get_filename_component(prefix "${real_root}/../.." ABSOLUTE)
  endif()
  if(NOT EXISTS "${prefix}/bin/xraykit")
    message(FATAL_ERROR "xraykit: '${prefix}/bin/xraykit' is missing. Install xraykit again, and move its bin, "
                        "lib and share only together.")
  endif()
  set(${out} "${prefix}" PARENT_SCOPE)
endfunction()

function(_xraykit_provide_analyzer out)
  if(NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
    message(FATAL_ERROR "xraykit runs only on Linux. Pass -DSANITIZER=off -DXRAYKIT_BUILD_TRACE_FILE= here.")
  endif()
  if(EXISTS "${root}/analyzer/CMakeLists.txt")
    set(prefix "${state}/tools")
    _xraykit_build_checkout("${prefix}")
  else()
    _xraykit_installed_prefix(prefix)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${prefix}/lib/xraykit/libxraykit_runtime.a")
  endif()
  set(${out} "${prefix}/bin/xraykit" PARENT_SCOPE)
endfunction()
