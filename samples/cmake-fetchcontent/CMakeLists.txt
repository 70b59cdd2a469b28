# A C project that needs no installed xraykit: with the switch on, it builds its own.
#   SANITIZER=xray cmake -B build -DXRAYKIT_URL=<git URL or path of a clone>
cmake_minimum_required(VERSION 4.4)
project(Primes LANGUAGES C)

get_filename_component(enclosing_clone ../.. ABSOLUTE)
set(XRAYKIT_URL "${enclosing_clone}" CACHE STRING "Where git finds xraykit")
include(FetchContent)
FetchContent_Declare(xraykit GIT_REPOSITORY "${XRAYKIT_URL}" GIT_TAG origin/HEAD)
FetchContent_MakeAvailable(xraykit)

enable_testing()
add_executable(primes_test primes_test.c)
add_test(NAME primes COMMAND primes_test)
install(TARGETS primes_test)
