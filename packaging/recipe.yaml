# A conda package of this checkout: rattler-build build --recipe packaging/recipe.yaml
package:
  name: xraykit
  version: 0.1.0

source:
  path: ..

build:
  script:
    - cmake -S . -B conda-build -G Ninja $CMAKE_ARGS -DXRAYKIT_D3_DIR="$BUILD_PREFIX/lib/node_modules/d3/node_modules"
    - cmake --build conda-build
    - cmake --install conda-build

requirements:
  build:
    - gxx_linux-64 >=16
    - sysroot_linux-64 2.28.*
    - cmake >=4.4
    - ninja
    - pkg-config
    - d3 5.*
  host:
    - elfutils >=0.188
    - liblzma-devel
    - zstd
    - fmt >=9.1
    - isa-l
    - nlohmann_json >=3.11
    - simdjson
    - tsl_robin_map >=1
    - yaml
    - zlib
  run:
    - __glibc >=2.28

tests:
  - script:
      - xraykit --version

about:
  summary: Shows where tests spend their time, and what one was doing when it died
  license: MIT
  license_file: LICENSE
