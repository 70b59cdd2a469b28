// A JavaScript interpreter, Debian's Duktape, running a mixed script.
#include <duktape.h>

static const char kScript[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "function round() {"
    "  var items = [];"
    "  for (var i = 0; i < 100; i++) items.push({id: i * 7919 % 101, name: 'item' + i});"
    "  items.sort(function(a, b) { return a.id - b.id; });"
    "  return fib(12) + JSON.parse(JSON.stringify(items)).length + items[3].name.replace(/\\d+/, '').length;"
    "}";

void workload(long rounds) {
  duk_context* context = duk_create_heap_default();
  duk_eval_string_noresult(context, kScript);
  for (long i = 0; i < rounds; i++) duk_eval_string_noresult(context, "round()");
  duk_destroy_heap(context);
}
