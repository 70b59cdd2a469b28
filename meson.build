# Lets the whole checkout serve as subprojects/xraykit, as xraykit.wrap has it. xraykit itself builds with CMake.
project('xraykit', version: '0.1.0', license: 'MIT', meson_version: '>=1.0')
subdir('meson/switch')
