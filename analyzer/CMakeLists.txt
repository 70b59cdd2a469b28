file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER library_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(xraykit_analyzer STATIC ${library_sources})
xraykit_compile_by_folder(xraykit_analyzer)
target_include_directories(xraykit_analyzer PUBLIC . "${PROJECT_SOURCE_DIR}")
target_link_libraries(xraykit_analyzer PUBLIC
  Threads::Threads fmt::fmt nlohmann_json::nlohmann_json simdjson::simdjson tsl::robin_map PkgConfig::SYSTEM "${IBERTY}")
include(write/page/embed.cmake)
xraykit_embed_page(xraykit_analyzer)
set_property(SOURCE cli/help.cpp PROPERTY COMPILE_DEFINITIONS XRAYKIT_VERSION="${PROJECT_VERSION}")

add_executable(xraykit cli/main.cpp)
target_link_libraries(xraykit PRIVATE xraykit_analyzer)
set_target_properties(xraykit PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS xraykit DESTINATION bin)

add_executable(xraykit-wrap
  launch/meson/wrapper/main.cpp launch/meson/end_of_run.cpp launch/meson/invocation.cpp launch/meson/run_folder.cpp
  launch/process.cpp  launch/watcher/endings.cpp launch/watcher/sightings.cpp launch/watcher/watcher.cpp)
target_include_directories(xraykit-wrap PRIVATE . "${PROJECT_SOURCE_DIR}")
set_target_properties(xraykit-wrap PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/xraykit")
add_dependencies(xraykit xraykit-wrap)
install(TARGETS xraykit-wrap DESTINATION lib/xraykit)

# The binary writes its own man page and completion, from its command table.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(man_page "${CMAKE_CURRENT_BINARY_DIR}/xraykit.1")
  set(completion "${CMAKE_CURRENT_BINARY_DIR}/xraykit.bash")
  # mold returns while it still has its output open for writing, and until then only a copy can be run.
  set(copy "$<TARGET_FILE:xraykit>-copy")
  add_custom_command(TARGET xraykit POST_BUILD BYPRODUCTS "${man_page}" "${completion}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:xraykit>" "${copy}"
    COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} "${copy}" describe --format=man -o "${man_page}"
    COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} "${copy}" describe --format=bash -o "${completion}"
    COMMAND "${CMAKE_COMMAND}" -E rm "${copy}")
  install(FILES "${man_page}" DESTINATION share/man/man1)
  install(FILES "${completion}" DESTINATION share/bash-completion/completions RENAME xraykit)
endif()
