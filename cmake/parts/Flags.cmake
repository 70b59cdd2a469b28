# Reads runtime/instrument_flags.txt, which describes itself.

function(_xraykit_table_rows out pattern)
  get_property(root GLOBAL PROPERTY XRAYKIT_ROOT)
  file(STRINGS "${root}/runtime/instrument_flags.txt" rows REGEX "${pattern}")
  set(${out} "${rows}" PARENT_SCOPE)
endfunction()

# The flags for one purpose and one of `languages`. A further argument is the value that `@` stands for.
function(_xraykit_flags out purpose language)
  set(columns "^${purpose} +(\\*|${${language}_compiler}) +(\\*|${${language}_processor}) +")
  _xraykit_table_rows(flags "${columns}")
  list(TRANSFORM flags REPLACE "${columns}(.*)" "\\3")
  string(REGEX REPLACE " +" ";" flags "${flags}")
  string(REPLACE "@" "${ARGN}" flags "${flags}")
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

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

# One purpose's flags for every language, as compile options or (`step` is "linking") link options.
function(_xraykit_options out step purpose)
  set(all "")
  foreach(language IN LISTS languages)
    _xraykit_flags(flags ${purpose} ${language} ${ARGN})
    cmake_language(CALL _xraykit_when_${step} options ${language} ${flags})
    list(APPEND all ${options})
  endforeach()
  list(REMOVE_DUPLICATES all)
  set(${out} "${all}" PARENT_SCOPE)
endfunction()
