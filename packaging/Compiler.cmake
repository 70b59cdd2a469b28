# Stops at once if the compiler is too old. The test is of its C++ library, since clang uses GCC's.
try_compile(is_new_enough SOURCE_FROM_CONTENT version.cpp [[
  #include <version>
  static_assert(_GLIBCXX_RELEASE >= 16);
  int main() {}]] NO_CACHE)
if(NOT is_new_enough)
  message(FATAL_ERROR "Building xraykit takes GCC 16, or clang 22 with that GCC's C++ library. ${CMAKE_CXX_COMPILER} "
                      "(${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}) is neither. Name one with CXX in a new "
                      "build directory, or activate the conda environment that this makes:\n"
                      " conda env create -f ${PROJECT_SOURCE_DIR}/packaging/environment.yml")
endif()
