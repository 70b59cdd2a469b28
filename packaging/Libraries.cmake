# Finds the analyzer's libraries, or stops with the one command that installs them.
file(STRINGS "${PROJECT_SOURCE_DIR}/scripts/packages.txt" build_packages REGEX "^build ")
list(TRANSFORM build_packages REPLACE "^build +([^ ]+).*" "\\1")

function(xraykit_require name found)
  if(NOT found)
    list(JOIN build_packages " " packages)
    message(FATAL_ERROR "xraykit needs ${name}, which was not found. On Debian or Ubuntu, this installs all it needs:\n"
                        " sudo apt-get install ${packages}\n"
                        "Anywhere else, activate the conda environment that this makes:\n"
                        " conda env create -f ${PROJECT_SOURCE_DIR}/packaging/environment.yml")
  endif()
endfunction()

if(DEFINED ENV{CONDA_PREFIX})
  list(APPEND CMAKE_PREFIX_PATH "$ENV{CONDA_PREFIX}")
endif()
foreach(package Threads PkgConfig fmt nlohmann_json simdjson tsl-robin-map)
  find_package(${package} QUIET)
  xraykit_require(${package} "${${package}_FOUND}")
endforeach()

set(modules libdw libelf libisal yaml-0.1 zlib)
pkg_check_modules(SYSTEM QUIET IMPORTED_TARGET ${modules})
list(JOIN modules ", " modules)
xraykit_require("one of ${modules}" "${SYSTEM_FOUND}")

# conda-forge's comes with its GCC.
find_library(IBERTY iberty HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_CMAKE_FIND_ROOT_PATH)
xraykit_require(libiberty "${IBERTY}")

# Where Debian, conda-forge and `npm install --global d3@5` put them.
find_path(XRAYKIT_D3_DIR d3-zoom/dist/d3-zoom.min.js PATH_SUFFIXES share/nodejs lib/node_modules/d3/node_modules
          PATHS ${CMAKE_PREFIX_PATH} ENV CMAKE_PREFIX_PATH ${CMAKE_SYSTEM_PREFIX_PATH}
          NO_CMAKE_FIND_ROOT_PATH DOC "The folder that holds the d3-* modules")
find_path(D3_ARRAY d3-array.min.js PATHS "${XRAYKIT_D3_DIR}/d3-array/dist" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
xraykit_require("d3-zoom and d3-array" "${D3_ARRAY}")
