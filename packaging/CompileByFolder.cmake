# Compiles each folder of a target as one unit. Most of the time of a small file goes to the standard library's
# headers, and users wait for this build inside their own. Turn it off to rebuild single files faster.
option(XRAYKIT_COMPILE_BY_FOLDER "Compile each folder as one unit" ON)

function(xraykit_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${XRAYKIT_COMPILE_BY_FOLDER} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_property(SOURCE "${source}" PROPERTY UNITY_GROUP "${group}")
  endforeach()
endfunction()
