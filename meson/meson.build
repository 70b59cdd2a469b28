# Copy or link this folder to subprojects/xraykit, and add one line to your meson.build:
#   add_project_dependencies(dependency('xraykit'), language: ['c', 'cpp'])
project('xraykit', version: '0.1.0', license: 'MIT', meson_version: '>=1.0')
subdir('switch')
