#include "launch/cc/test_listeners.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "launch/installation.h"
#include "support/mapped_file.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

bool has_word_starting(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) {
    for (size_t at = text.find(start); at != text.npos; at = text.find(start, at + 1))
      if (at == 0 || (std::isalnum(static_cast<unsigned char>(text[at - 1])) == 0 && text[at - 1] != '_'))
        return true;
    return false;
  });
}

// With the source files that it includes, which is all that a file of a unity build has.
std::string text_of(const fs::path& source, bool with_included = true) {
  if (std::error_code absent; !fs::is_regular_file(source, absent) || ::access(source.c_str(), R_OK) != 0)
    return "";
  std::string text(MappedFile(source).bytes());
  for (const std::string& line : split_words(with_included ? text : "", "\r\n")) {
    const Words parts = line.starts_with("#include") ? split_words(line, "\"<>") : Words{};
    if (parts.size() > 1 && fs::path(parts[1]).extension().native().starts_with(".c"))
      text += text_of(source.parent_path() / parts[1], false);
  }
  return text;
}

// Catch2's headers would come before whatever the file defines to configure them, or the standard library.
bool may_include_catch2_first(std::string_view text) {
  return !text.substr(0, text.find("#include")).contains("#define") && !text.contains("doctest") &&
         !text.contains("catch.hpp") && !text.contains("catch_amalgamated");
}

}  // namespace

Words listener_flags(const Invocation& invocation) {
  std::string text;
  for (const std::string& source : invocation.cxx_sources) text += text_of(source);
  Words flags;
  const auto include = [&](const char* header) {
    flags += {"-include", runtime_source_directory() / "include/xraykit/detail" / header};
  };
  if (has_word_starting(text,
                        {"TEST(", "TEST (", "TEST_F", "TEST_P", "TYPED_TEST", "GTEST_TEST", "RUN_ALL_TESTS"}))
    include("gtest_listener.h");
  if (has_word_starting(
          text, {"TEST_CASE", "TEMPLATE_TEST_CASE", "SCENARIO", "DOCTEST_TEST_CASE", "CATCH_TEST_CASE",
                 "DOCTEST_CONFIG_IMPLEMENT", "CATCH_CONFIG_MAIN", "CATCH_CONFIG_RUNNER"})) {
    if (may_include_catch2_first(text)) include("catch2_events.h");
    include("catch2_listener.h");
    include("doctest_listener.h");
  }
  return flags;
}

}  // namespace xraykit
