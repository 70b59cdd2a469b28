# XRAYKIT_BUILD_TRACE_FILE: has clang trace each compilation, and merges the traces at the end of the default target.

function(_xraykit_build_trace_path out)
  get_filename_component(path "${XRAYKIT_BUILD_TRACE_FILE}" ABSOLUTE BASE_DIR "${CMAKE_BINARY_DIR}")
  set(${out} "${path}" PARENT_SCOPE)
endfunction()

function(_xraykit_is_built_by_default out target)
  get_property(is_set TARGET ${target} PROPERTY EXCLUDE_FROM_ALL SET)
  get_property(excluded TARGET ${target} PROPERTY EXCLUDE_FROM_ALL)
  get_target_property(directory ${target} SOURCE_DIR)
  while(NOT is_set AND NOT excluded AND directory)
    get_directory_property(excluded DIRECTORY "${directory}" EXCLUDE_FROM_ALL)
    get_directory_property(directory DIRECTORY "${directory}" PARENT_DIRECTORY)
  endwhile()
  if(excluded)
    set(${out} FALSE PARENT_SCOPE)
  else()
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

function(_xraykit_trace_build)
  _xraykit_planned(microseconds granularity)
  _xraykit_options(options compiling time-trace)
  if(NOT languages OR (NOT options AND NOT CMAKE_GENERATOR MATCHES "Ninja"))
    message(WARNING "xraykit: XRAYKIT_BUILD_TRACE_FILE is ignored, as neither this compiler nor this build tool "
                    "records its time. Use clang, or -G Ninja for a per-file timeline.")
    return()
  endif()
  _xraykit_build_trace_path(file)
  add_custom_target(xraykit_build_trace ALL
    COMMAND "${analyzer}" build-trace "${CMAKE_BINARY_DIR}" --quiet --output "${file}"
            --granularity ${microseconds} --project-root "${CMAKE_SOURCE_DIR}"
    COMMENT "Writing ${file}" VERBATIM)
  foreach(target IN LISTS targets)
    target_compile_options(${target} BEFORE PRIVATE ${options})
    _xraykit_is_built_by_default(by_default ${target})
    if(by_default)
      add_dependencies(xraykit_build_trace ${target})
    endif()
  endforeach()
endfunction()
