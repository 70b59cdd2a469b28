#pragma once

#include <fmt/format.h>

#include <map>

#include "model/run.h"
#include "support/text.h"
#include "write/view.h"

namespace xraykit {

// Tests that have the same thing to say, in order of first appearance.
class TestGroups {
 public:
  struct Group {
    std::string text;
    std::vector<const Test*> tests;
  };

  void add(const std::string& text, const Test& test) {
    const auto [entry, added] = by_text_.try_emplace(text, groups_.size());
    if (added) groups_.push_back({text});
    groups_[entry->second].tests.push_back(&test);
  }

  void add_unlisted(size_t tests) { unlisted_ += tests; }

  // At most `most` groups, then how many tests the others hold.
  template <typename Describe>
  std::string lines(size_t most, std::string_view others, Describe describe) const {
    std::string text;
    size_t left_out = unlisted_;
    for (size_t index = 0; index < groups_.size(); ++index) {
      if (index < most)
        text += describe(groups_[index]);
      else
        left_out += groups_[index].tests.size();
    }
    return left_out == 0
               ? text
               : fmt::format("{}And {} {}; see the report.\n", text, counted(left_out, "more test"), others);
  }

 private:
  std::vector<Group> groups_;
  std::map<std::string, size_t> by_text_;
  size_t unlisted_ = 0;
};

// "a, b, c and 4 more".
inline std::string names_of(const std::vector<const Test*>& tests, const ViewOptions& view) {
  constexpr size_t kNamesPerLine = 3;
  std::string names;
  for (size_t index = 0; index < std::min(tests.size(), kNamesPerLine); ++index)
    names += (index == 0 ? "" : ", ") + display_text(tests[index]->label(), view);
  return tests.size() <= kNamesPerLine
             ? names
             : fmt::format("{} and {} more", names, human_count(tests.size() - kNamesPerLine));
}

}  // namespace xraykit
