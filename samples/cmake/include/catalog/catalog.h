#pragma once

#include <map>
#include <string>
#include <vector>

namespace catalog {

using Matches = std::vector<int>;  // Document numbers, ascending.

std::vector<std::string> split_words(const std::string& text);

int edit_distance(const std::string& a, const std::string& b);

class Index {
 public:
  void add(const std::string& document);
  Matches find(const std::string& word) const;
  // The known word that is nearest to a mistyped one.
  std::string suggest(const std::string& word) const;

 private:
  std::map<std::string, Matches> postings_;
  int documents_ = 0;
};

// Words joined by "and" and "or", from left to right.
Matches search(const Index& index, const std::string& query);

}  // namespace catalog
