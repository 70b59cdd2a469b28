# A small search engine and its tests. One test is slow and one crashes, on purpose.
cmake_minimum_required(VERSION 4.4)
project(Catalog LANGUAGES CXX)

find_package(XRayKit REQUIRED)  # The only line that xraykit needs.

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_library(catalog SHARED src/index.cpp src/query.cpp src/words.cpp)
target_include_directories(catalog PUBLIC include)

enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(catalog_tests tests/catalog_test.cpp)
target_link_libraries(catalog_tests PRIVATE catalog GTest::gtest_main)
gtest_discover_tests(catalog_tests DISCOVERY_TIMEOUT 60)
