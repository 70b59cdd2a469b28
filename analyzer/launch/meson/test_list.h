// Tells which of a project's tests a launch, or an entry in Meson's log, was.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "launch/meson/records.h"

namespace xraykit::meson {

class TestList {
 public:
  using Indices = std::vector<size_t>;

  // `inherited` is the environment that Meson hands to every test.
  TestList(std::vector<Test> tests, Environment inherited);

  // Those that fit best: one, several that cannot be told apart, or none. Either argument may be empty.
  Indices identify(const Invocation& invocation, const std::string& logged_name) const;

  const Test& test(size_t index) const { return tests_[index]; }

  // The same on every version of Meson. A name that the project repeats gets its suite, or else a number.
  const std::string& unique_name(size_t index) const { return unique_names_[index]; }

 private:
  Indices with_command_in(const std::vector<std::string>& words) const;
  int likeness(const Invocation& declared, const Invocation& seen) const;

  std::vector<Test> tests_;
  Environment inherited_;
  std::vector<std::string> unique_names_;
  std::map<std::vector<std::string>, Indices> by_command_;
  std::map<std::string, Indices> by_logged_name_;
};

}  // namespace xraykit::meson
