# Each test is known by how often it calls work().
project('suite', 'c', default_options: ['werror=true', 'c_args=-DFROM_DEFAULTS'])
if get_option('opt_in')
  add_project_dependencies(dependency('xraykit'), language: 'c')
endif

left = shared_library('left', 'library.c', c_args: '-DNAME=left')
right = shared_library('right', 'library.c', c_args: '-DNAME=right')
subject = executable('subject', 'subject.c', 'empty.S', link_with: [left, right])
generated = custom_target(output: 'generated.txt', command: [subject, 'pass', '99'], capture: true)
sh = find_program('sh')

test('passes', subject, args: ['pass', '1'], suite: 'quick', depends: generated)
test('fails', subject, args: ['fail', '2'], suite: 'red')
test('aborts', subject, args: ['abort', '3'], suite: 'red')
test('hangs', subject, args: ['hang', '4'], suite: 'slow', timeout: 2)
test('skips', subject, args: ['skip', '5'])
test('meant to crash', subject, args: ['abort', '6'], should_fail: true)

test('exact output', sh, args: ['-c', '[ "$("$0" pass 7 2>&1)" = done ]', subject])
test('two programs', sh, args: ['-c', '"$0" pass 3 && "$0" pass 5', subject])
test('script that execs', sh, args: ['-c', 'exec "$0" pass 9', subject])
test('no program of ours', sh, args: ['-c', 'true'])
test('cleared environment', sh, args: ['-c', 'env -i "$0" pass 98', subject])

test('no variable', subject, args: ['pass', '10'], suite: 'quick')
test('variable is 1', subject, args: ['pass', '10'], suite: 'quick', env: ['MORE_WORK=1'])
test('variable is 11', subject, args: ['pass', '10'], suite: 'quick', env: ['MORE_WORK=11'])
test('longer command', subject, args: ['pass', '1', '--extra'], suite: 'quick', env: ['MORE_WORK=11'])
test('in another directory', subject, args: ['pass', '1'], workdir: '/')
test('twin a', subject, args: ['pass', '13'])
test('twin b', subject, args: ['pass', '13'])
test('namesake', subject, args: ['pass', '14'], suite: 'one')
test('namesake', subject, args: ['pass', '15'], suite: 'two')
test('gtest protocol', subject, args: ['pass', '16'], protocol: 'gtest')

long = ''
foreach unused : range(30)
  long += '0123456789'
endforeach
count = 20
foreach name : ['a/b', 'a;b', '[a', '../up', 'näme "ü"', long + 'x', long + 'y']
  count += 2
  test(name, subject, args: ['pass', count.to_string()])
endforeach
