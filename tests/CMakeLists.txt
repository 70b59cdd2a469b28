find_package(doctest REQUIRED)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(xraykit_unit_tests ${unit_sources})
xraykit_compile_by_folder(xraykit_unit_tests)
target_link_libraries(xraykit_unit_tests PRIVATE xraykit_analyzer doctest::doctest)
# Test bodies are mostly macros; optimising them costs minutes and checks nothing more.
target_compile_options(xraykit_unit_tests PRIVATE -O0)
set_target_properties(xraykit_unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_test(NAME unit COMMAND xraykit_unit_tests)

add_executable(xraykit_seeded_fuzz fuzz/seeded_main.cpp fuzz/targets.cpp)
target_link_libraries(xraykit_seeded_fuzz PRIVATE xraykit_analyzer)
set_target_properties(xraykit_seeded_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
