# SANITIZER=xray meson setup build && meson test -C build
project('wordcount', 'cpp', default_options: ['cpp_std=c++17', 'warning_level=3', 'werror=true'])

add_project_dependencies(dependency('xraykit'), language: 'cpp')

wordcount = shared_library('wordcount', 'src/wordcount.cpp')
tests = executable('wordcount_test', 'tests/wordcount_test.cpp', include_directories: 'src', link_with: wordcount)
foreach name : ['split', 'most_common']
  test(name, tests, args: name)
endforeach
