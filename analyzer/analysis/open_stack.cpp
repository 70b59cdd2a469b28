#include "analysis/open_stack.h"

#include "analysis/library_folding.h"

namespace xraykit {

Stack stack_of(std::span<const Span> open_calls, const FunctionTable& functions) {
  Stack stack;
  for (auto call = open_calls.rbegin(); call != open_calls.rend(); ++call) {
    const Function& function = functions[call->function];
    if (function.kind == Function::Kind::kTestCase) continue;
    stack.push_back({.function = function.name,
                     .file = function.file,
                     .line = call->call_line != 0 ? call->call_line : function.line,
                     .is_library = is_library(function),
                     .is_first_line = call->call_line == 0 && function.line != 0});
  }
  return stack;
}

}  // namespace xraykit
