#pragma once

#include <string>
#include <string_view>

namespace xraykit {

// A scalar that can stand in a flow mapping, quoted as LLVM quotes it, and also where it holds a comma. YAML
// has no bytes, so if the text is not UTF-8, each byte past ASCII is written as \xNN.
std::string yaml_scalar(std::string_view text);

}  // namespace xraykit
