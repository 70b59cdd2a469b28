# The libFuzzer build, a project of its own so that it compiles only the readers and what they feed.
cmake_minimum_required(VERSION 4.4)
project(XRayKitFuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 23)

find_package(PkgConfig REQUIRED)
pkg_check_modules(SYSTEM REQUIRED IMPORTED_TARGET fmt libdw libelf libisal yaml-0.1 zlib)

set(root "${PROJECT_SOURCE_DIR}/../..")
set(fuzzed
  model/* analysis/* analysis/events/* read/recording read/recording/* read/recording/v1/* read/xray/*_log
  read/xray/*_file read/xray/yaml_* read/xray/companion read/xray/elf_sleds read/xray/log_bytes
  read/xray/sled_map read/xray/fdr_dump write/event_log write/trace_event*)
set(needed support/* names/* symbols/*)
foreach(group fuzzed needed)
  list(TRANSFORM ${group} REPLACE ".+" "${root}/analyzer/\\0.cpp")
  file(GLOB ${group} CONFIGURE_DEPENDS ${${group}})
endforeach()

set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set_source_files_properties(${fuzzed} PROPERTIES COMPILE_OPTIONS "-O1;${sanitize}")
add_executable(xraykit_fuzz libfuzzer_main.cpp targets.cpp ${fuzzed} ${needed})
target_include_directories(xraykit_fuzz PRIVATE "${root}" "${root}/analyzer")
target_compile_options(xraykit_fuzz PRIVATE -g1 -D_GLIBCXX_ASSERTIONS -ffunction-sections)
target_link_options(xraykit_fuzz PRIVATE ${sanitize} -Wl,--gc-sections)
target_link_libraries(xraykit_fuzz PRIVATE PkgConfig::SYSTEM iberty)
