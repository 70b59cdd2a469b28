# A suite with something for every part of the report's page.
cmake_minimum_required(VERSION 4.4)
project(page_suite CXX)
find_package(GTest REQUIRED)
enable_testing()

add_executable(suite suite.cpp)
target_link_libraries(suite GTest::gtest_main)

foreach(name Sorts CountsInThreads Fails Crashes Hangs)
  add_test(NAME ${name} COMMAND suite --gtest_filter=Suite.${name})
endforeach()
set_tests_properties(Hangs PROPERTIES TIMEOUT 2)
add_test(NAME Untraced COMMAND "${CMAKE_COMMAND}" -E true)
add_test(NAME [[</script><img src=x onerror=alert(1)> "&amp;' #?%20]] COMMAND suite --gtest_filter=Suite.HostileNames)
