# Run by cpack on the staged tree. Puts into the .tar.gz the shared libraries that a system may lack, and into both
# packages the licences of what they hold.
cmake_policy(VERSION 4.4)
set(prefix "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
set(licences "${prefix}/share/doc/xraykit/third-party")

# Each of these defines add_licence(package), package_of(out library), and the libraries to leave to the system.
if(CPACK_XRAYKIT_CONDA_PREFIX)
  include("${CMAKE_CURRENT_LIST_DIR}/CondaPackages.cmake")
elseif(EXISTS /var/lib/dpkg/status)
  include("${CMAKE_CURRENT_LIST_DIR}/DebianPackages.cmake")
else()
  message(FATAL_ERROR "xraykit's packages are made on Debian or Ubuntu, or in the conda environment of "
                      "packaging/environment.yml, where the licences are found. Elsewhere, use cmake --install.")
endif()

foreach(package IN LISTS CPACK_XRAYKIT_COMPILED_IN)
  add_licence(${package})
endforeach()
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${prefix}/bin/xraykit" RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so" ${system_libraries})
  foreach(library IN LISTS libraries)
    get_filename_component(name "${library}" NAME)
    get_filename_component(file "${library}" REALPATH)
    configure_file("${file}" "${prefix}/lib/xraykit/${name}" COPYONLY)
    package_of(package "${file}")
    add_licence(${package})
  endforeach()
endif()
