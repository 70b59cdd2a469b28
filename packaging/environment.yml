# All that building xraykit takes, on any Linux distribution for x86-64. What is built in it runs on glibc 2.28.
name: xraykit
channels:
  - conda-forge
dependencies:
  - gxx_linux-64 >=16
  - sysroot_linux-64 2.28
  - cmake >=4.4
  - ninja
  - pkg-config
  - d3 5.*
  - elfutils >=0.188
  - liblzma-devel # For elfutils, like zstd.
  - zstd
  - fmt >=9.1
  - isa-l
  - nlohmann_json >=3.11
  - simdjson
  - tsl_robin_map >=1
  - yaml
  - zlib
