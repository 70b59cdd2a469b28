# What is installed beside the analyzer and the runtime, and the .deb and .tar.gz that `cpack` makes of it all.

# The runtime's sources are there for cross compilers. The build tree gets the same layout, and works in place.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/xraykit")
# Every source there gets compiled, so none of an earlier release may stay.
install(CODE [[file(REMOVE_RECURSE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/xraykit/runtime")]])
foreach(part cmake formats runtime)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${part}" "${PROJECT_BINARY_DIR}/share/xraykit/${part}" SYMBOLIC)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/${part}" DESTINATION share/xraykit)
endforeach()

# The Meson subproject gets copied into projects. A copy has the headers, and knows where the rest was installed.
install(DIRECTORY "${PROJECT_SOURCE_DIR}/meson" DESTINATION share/xraykit PATTERN __pycache__ EXCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/runtime/include" DESTINATION share/xraykit/meson OPTIONAL)
install(CODE [[
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
  if(NOT prefix MATCHES "/_CPack_Packages/")
    file(WRITE "$ENV{DESTDIR}${prefix}/share/xraykit/meson/prefix.txt" "${prefix}\n")
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${prefix}/share/xraykit/meson/prefix.txt")
  endif()]])

include(CMakePackageConfigHelpers)
write_basic_package_version_file(xraykit-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/xraykit-config-version.cmake" DESTINATION share/xraykit/cmake)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/xraykit RENAME copyright)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" DESTINATION share/doc/xraykit OPTIONAL)

# The .tar.gz carries its libraries in lib/xraykit. An RPATH, unlike a RUNPATH, also serves their own dependencies.
set_target_properties(xraykit PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/xraykit" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
set_target_properties(xraykit-wrap PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
# The system's C++ library, or the one on a test's LD_LIBRARY_PATH, may be older than the compiler's. Ours is hidden, so
# that shared libraries keep to theirs.
foreach(program xraykit xraykit-wrap)
  target_link_options(${program} PRIVATE LINKER:--disable-new-dtags -static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
endforeach()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME xraykit)
set(CPACK_PACKAGE_FILE_NAME "xraykit-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The xraykit authors")
set(CPACK_PACKAGE_DESCRIPTION "Function tracing for C and C++ test suites, turned on by SANITIZER=xray.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_SOURCE_DIR}/BundleLibraries.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Headers and archives that are compiled in, whose licences go along too.
if(EXISTS "$ENV{CONDA_PREFIX}/conda-meta")
  set(CPACK_GENERATOR TGZ)
  set(CPACK_XRAYKIT_CONDA_PREFIX "$ENV{CONDA_PREFIX}")
  set(CPACK_XRAYKIT_COMPILED_IN gcc_impl_linux nlohmann_json tsl_robin_map d3)
else()
  set(CPACK_XRAYKIT_COMPILED_IN libiberty-dev nlohmann-json3-dev robin-map-dev node-d3-array node-d3-zoom)
endif()
include(CPack)
