# The scripts decide; this file hands their answers, lines of KEY<tab>VALUE, to Meson.
scripts = meson.current_source_dir() / '../scripts'
ask = [find_program(scripts / 'configure.py', native: true),
       '--source-root=' + meson.global_source_root(), '--build-root=' + meson.global_build_root(),
       '--state=' + meson.project_build_root()]
foreach name : ['sanitizer', 'instruction_threshold', 'attr_list', 'baseline', 'fail_on', 'build_trace_file',
                'ignore_test', 'ignore_function',
                'time_trace_granularity', 'root']
  ask += '--option=@0@=@1@'.format(name, get_option(name))
endforeach

answers = {}
foreach step : ['survey', 'prepare']
  reply = run_command(ask, step, check: false)
  if reply.returncode() != 0
    error(reply.stderr().strip())
  endif
  foreach line : reply.stdout().split('\n')
    fields = line.split('\t')
    if fields[0] == 'message'
      message(fields[1])
    elif fields[0] == 'warning'
      warning(fields[1])
    elif fields[0] != ''
      answers += {fields[0]: answers.get(fields[0], []) + fields[1]}
    endif
  endforeach
  # The survey names languages only if something is switched on.
  if step == 'prepare' or 'language' not in answers
    break
  endif
  foreach language : answers['language']
    if add_languages(language, native: false, required: false)
      foreach word : meson.get_compiler(language).cmd_array() + get_option(language + '_args')
        ask += '--compiler=@0@=@1@'.format(language, word)
      endforeach
      foreach word : get_option(language + '_link_args')
        ask += '--link-flag=' + word
      endforeach
    endif
  endforeach
endforeach

compile_args = answers.get('compile', [])
link_args = answers.get('link', [])
meson.override_dependency('xraykit', declare_dependency(compile_args: compile_args, link_args: link_args))
meson.override_dependency('xraykit-headers', declare_dependency(compile_args: answers['headers']))
meson.override_dependency('xraykit-exclude', declare_dependency(compile_args: answers.get('exclude', [])))

# Meson configures again when a file that a command names has changed.
if 'watch' in answers
  run_command('true', answers['watch'], check: true)
endif

if 'amend' in answers
  meson.add_postconf_script(find_program(scripts / 'amend_ninja.py', native: true), answers['amend'])
endif

# Meson has no end-of-run hook, so one last test makes the report.
if 'analyzer' in answers
  analyzer = find_program(answers['analyzer'][0], native: true)
  build = '--build=' + meson.global_build_root()
  report = answers.get('report', [])
  test('report', analyzer, args: ['meson-report', build, report, '--'], suite: 'report',
       priority: -1000000000, is_parallel: false, verbose: true, timeout: 0)
  add_test_setup('recorded', is_default: '--wrapped' in report, exe_wrapper: [answers['wrapper'][0], build])
  # `xraykit run` brings its own wrapper. A bare --setup=NAME must exist in each project that has a test.
  foreach name : ['unwrapped'] + answers.get('setup', [])
    add_test_setup(name)
  endforeach
endif
