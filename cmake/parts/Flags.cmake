# Turns the flags of a plan into CMake options.

# Makes flags count only for one language's sources: `-fxray-instrument` is an error on assembly under -Werror.
function(_xraykit_when_compiling out language)
  set(options "${ARGN}")
  list(TRANSFORM options PREPEND "$<$<COMPILE_LANGUAGE:${language}>:")
  list(TRANSFORM options APPEND ">")
  set(${out} "${options}" PARENT_SCOPE)
endfunction()

# Makes a driver's flags count only where that driver links. The linker's own count everywhere.
function(_xraykit_when_linking out language)
  set(options "${ARGN}")
  list(TRANSFORM options REPLACE "^-Wl,(.*)" "LINKER:\\1")
  list(TRANSFORM options REPLACE "^-.*" "$<$<LINK_LANGUAGE:${language}>:\\0>")
  set(${out} "${options}" PARENT_SCOPE)
endfunction()

# The plans' flags of one key for every language, as compile options or (`step` is "linking") link options.
function(_xraykit_options out step key)
  set(all "")
  foreach(language IN LISTS languages)
    cmake_language(CALL _xraykit_when_${step} options ${language} ${${language}_${key}})
    list(APPEND all ${options})
  endforeach()
  list(REMOVE_DUPLICATES all)
  set(${out} "${all}" PARENT_SCOPE)
endfunction()
