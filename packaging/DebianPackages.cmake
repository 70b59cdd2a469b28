# For BundleLibraries.cmake. What is built here needs this system's libc anyway, and so may use its libstdc++.
set(system_libraries "^lib(gcc_s|stdc\\+\\+)\\.so")

function(add_licence package)
  execute_process(COMMAND dpkg-query -W "-f=\${source:Package} \${source:Version}" ${package}
    OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
  file(READ "/usr/share/doc/${package}/copyright" copyright)
  file(WRITE "${licences}/${package}.txt" "Unmodified, from the Debian source package ${source}.\n\n${copyright}")
  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" full_texts "${copyright}")
  file(COPY ${full_texts} DESTINATION "${licences}" FOLLOW_SYMLINK_CHAIN)
endfunction()

function(package_of out file)
  # dpkg may know the file under /lib or /usr/lib.
  string(REGEX REPLACE "^/usr" "" pattern "${file}")
  execute_process(COMMAND dpkg-query -S "*${pattern}" OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  set(${out} ${package} PARENT_SCOPE)
endfunction()
