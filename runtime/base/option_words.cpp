#include "runtime/base/option_words.h"

#include <cstdlib>

namespace xraykit::runtime {

std::string_view environment(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace xraykit::runtime
