// A report's index.html. The page's own sources are in web/.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "analysis/profile_sum.h"
#include "model/run.h"
#include "write/page/reach.h"

namespace xraykit {

class Page {
 public:
  explicit Page(std::filesystem::path report) : report_(std::move(report)) {}

  // A test's share of the page.
  struct Part {
    Profile folded;
    std::span<const FunctionAccount> rows;
    std::vector<FunctionAccount> folded_rows;
    std::string script;
  };

  // Call it after describe_test(). Function i of the profile is run_functions[i] in the run. `rows` is its
  // account, and must outlive the result.
  static Part prepare(const Test& test, Profile profile, std::span<const FunctionAccount> rows,
                      std::span<const FunctionId> run_functions);

  // For each test in turn, once its directory exists.
  void add_test(const Test& test, const Part& part, std::span<const FunctionId> run_functions);

  // Returns the run's profile with libraries folded, for the summary to rank as the page does.
  Profile finish(const Run& run, const JsonText& explanations) &&;

 private:
  bool embed_if_room(const Test& test, std::string_view script);

  std::filesystem::path report_;
  // Folding the run's sum would come too late, as its tree is bounded and loses the paths that folding needs.
  ProfileSum folded_sum_;
  Templates templates_;
  Reach reach_, folded_reach_;
  std::string embedded_scripts_;
};

}  // namespace xraykit
