project('the post', 'c')
add_project_dependencies(dependency('xraykit'), language: 'c')

post_test = executable('post_test', 'post_test.c', 'post.c')
text_test = executable('text_test', 'text_test.c', 'text.c')
foreach name : ['price', 'zone', 'weight', 'surcharge', 'stamp']
  test(name, post_test, args: name)
endforeach
test('vowels (a|e)', text_test, args: 'vowels')
test('words', text_test, args: ['words', files('words.txt')])
