# Run by cpack on the staged tree. Puts into the .tar.gz every shared library but libc's and the compiler's own,
# and into both packages the licences of what they hold.
cmake_policy(VERSION 3.20)
set(prefix "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
set(licences "${prefix}/share/doc/xraykit/third-party")

function(add_licence package)
  execute_process(COMMAND dpkg-query -W "-f=\${source:Package} \${source:Version}" ${package}
    OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
  file(READ "/usr/share/doc/${package}/copyright" copyright)
  file(WRITE "${licences}/${package}.txt" "Unmodified, from the Debian source package ${source}.\n\n${copyright}")
  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" full_texts "${copyright}")
  file(COPY ${full_texts} DESTINATION "${licences}" FOLLOW_SYMLINK_CHAIN)
endfunction()

function(bundle library)
  get_filename_component(name "${library}" NAME)
  get_filename_component(file "${library}" REALPATH)
  configure_file("${file}" "${prefix}/lib/xraykit/${name}" COPYONLY)
  # dpkg may know the file under /lib or /usr/lib.
  string(REGEX REPLACE "^/usr" "" pattern "${file}")
  execute_process(COMMAND dpkg-query -S "*${pattern}" OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  add_licence(${package})
endfunction()

if(NOT EXISTS /var/lib/dpkg/status)
  message(FATAL_ERROR "xraykit's packages are made on Debian or Ubuntu, where the licences are found. "
                      "Elsewhere, use cmake --install.")
endif()
foreach(package IN LISTS CPACK_XRAYKIT_COMPILED_IN)
  add_licence(${package})
endforeach()
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${prefix}/bin/xraykit" RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
  foreach(library IN LISTS libraries)
    bundle("${library}")
  endforeach()
endif()
