// What the report's text for people shares: how names are shown, and tables.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/function.h"

namespace xraykit {

struct ViewOptions {
  bool unfold = false;      // List library functions on their own, not within their callers.
  bool full_names = false;  // Shorten and cut nothing.
  bool group = false;       // List a template's instantiations as one function.
};

// One line that is safe on a terminal.
std::string display_name(const Function& function, const ViewOptions& view);
std::string display_text(std::string_view text, const ViewOptions& view);
// "src/parse.cpp:12", or nothing.
std::string display_location(const Function& function, const ViewOptions& view);

// "1 test", "1,200 tests".
std::string counted(uint64_t count, std::string_view noun);
// "38%", "<1%".
std::string share(uint64_t part, uint64_t whole);

struct Table {
  std::string title;
  std::vector<std::string> headings;  // May be empty in text.
  size_t figures = 0;                 // How many columns, from the left, hold figures. The rest hold names.
  std::vector<std::vector<std::string>> rows;
  uint64_t left_out = 0;  // Rows.

  // Both are empty without rows.
  std::string text() const;
  std::string markdown() const;
};

}  // namespace xraykit
