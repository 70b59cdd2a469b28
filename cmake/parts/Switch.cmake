# The SANITIZER switch. It is remembered as XRAYKIT_SANITIZER, because a project may have a SANITIZER of its own.
#
#   cmake -DSANITIZER=xray ..   XRAYKIT_SANITIZER becomes xray. SANITIZER is hidden while the project configures,
#                               then put back, and XRAYKIT_HIDDEN_SANITIZER notes what was put back.
#   cmake ..                    SANITIZER equals that note, so nothing was given, and xray stays.
#   cmake -DSANITIZER=xary ..   It differs, so it was given. The analyzer refuses it, and XRAYKIT_SANITIZER goes back
#                               to its previous value.

# A value's words in lower case, without those that mean off.
function(_xraykit_switch_words out value)
  string(TOLOWER "${value}" value)
  string(REGEX MATCHALL "[^,; \t\r\n]+" words "${value}")
  list(REMOVE_ITEM words off none no false 0)
  set(${out} "${words}" PARENT_SCOPE)
endfunction()

# The flags of one purpose in the flag table, for when there may be no analyzer to ask.
function(_xraykit_flags_from_table out purpose)
  file(STRINGS "${root}/runtime/instrument_flags.txt" rows REGEX "^${purpose} ")
  string(REGEX MATCHALL " -[^ ;]+" flags "${rows}")
  list(TRANSFORM flags STRIP)
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# Whether a word may be the project's own, such as `memory`.
function(_xraykit_has_foreign_word out words)
  set(${out} FALSE PARENT_SCOPE)
  list(REMOVE_ITEM words xray)
  foreach(word IN LISTS words)
    string(MAKE_C_IDENTIFIER "${word}" word)
    _xraykit_flags_from_table(flags sanitize-${word})
    if(NOT flags)
      set(${out} TRUE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

function(_xraykit_names_xray out value)
  _xraykit_switch_words(words "${value}")
  if("xray" IN_LIST words)
    set(${out} TRUE PARENT_SCOPE)
  else()
    set(${out} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Takes the newest word on the matter: -DXRAYKIT_SANITIZER, else -DSANITIZER, else the environment.
function(_xraykit_read_switch)
  _xraykit_is_on_command_line(ours_given XRAYKIT_SANITIZER)
  _xraykit_is_on_command_line(given SANITIZER)
  _xraykit_is_in_environment(in_environment SANITIZER)
  _xraykit_names_xray(names_xray "$CACHE{SANITIZER}")
  # CMake marks an entry that -D creates, but not one that ccmake changes or that the project has declared.
  # Then only a changed value shows that it was given.
  if(NOT "$CACHE{SANITIZER}" STREQUAL "$CACHE{XRAYKIT_HIDDEN_SANITIZER}"
     AND (names_xray OR DEFINED CACHE{XRAYKIT_HIDDEN_SANITIZER}))
    set(given TRUE)
  endif()

  set(value "$CACHE{XRAYKIT_SANITIZER}")
  if(ours_given)
    set_property(GLOBAL PROPERTY XRAYKIT_SANITIZER_GIVEN TRUE)
  elseif(given)
    set(value "$CACHE{SANITIZER}")
  elseif(in_environment)
    set(value "$ENV{SANITIZER}")
  endif()
  if(ours_given OR given OR in_environment)
    set_property(GLOBAL PROPERTY XRAYKIT_PREVIOUS_SANITIZER "$CACHE{XRAYKIT_SANITIZER}")
    _xraykit_remember_switch("${value}")
  endif()
  _xraykit_hide_xray_from_project()
endfunction()

function(_xraykit_remember_switch value)
  string(TOLOWER "${value}" value)
  string(STRIP "${value}" value)
  set(XRAYKIT_SANITIZER "${value}" CACHE STRING "xray and other sanitizers, joined by commas, or off" FORCE)
endfunction()

# Gives the switch's words, joined by commas, and whether xray is one of them.
function(_xraykit_settle_switch switch_out xray_out)
  _xraykit_restore_switch(project_owns)
  get_property(ours_given GLOBAL PROPERTY XRAYKIT_SANITIZER_GIVEN)
  _xraykit_switch_words(words "${XRAYKIT_SANITIZER}")
  _xraykit_names_xray(xray "${XRAYKIT_SANITIZER}")
  _xraykit_has_foreign_word(is_foreign "${words}")
  if(is_foreign AND project_owns AND NOT xray AND NOT ours_given)
    set(words "")
    _xraykit_remember_switch(off)
  elseif(is_foreign)
    # A mistake, which the analyzer is about to explain. The next run must not meet it again.
    get_property(previous GLOBAL PROPERTY XRAYKIT_PREVIOUS_SANITIZER)
    _xraykit_remember_switch("${previous}")
  elseif(xray)
    _xraykit_mend_targets()
  endif()
  list(JOIN words "," switch)
  set(${switch_out} "${switch}" PARENT_SCOPE)
  set(${xray_out} ${xray} PARENT_SCOPE)
endfunction()
