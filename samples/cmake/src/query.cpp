#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "catalog/catalog.h"

namespace catalog {
namespace {

class QueryParser {
 public:
  QueryParser(const Index& index, const std::string& query) : index_(index), words_(split_words(query)) {}

  Matches parse_query() {
    Matches matches = parse_term();
    while (position_ < words_.size()) matches = parse_operation(matches);
    return matches;
  }

 private:
  Matches parse_operation(const Matches& left) {
    const bool is_and = next_word() == "and";
    const Matches right = parse_term();
    Matches result;
    if (is_and) {
      std::set_intersection(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(result));
    } else {
      std::set_union(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(result));
    }
    return result;
  }

  Matches parse_term() { return index_.find(next_word()); }

  // The crash: a query can end just after an operator.
  const std::string& next_word() {
    if (position_ == words_.size()) std::abort();
    return words_[position_++];
  }

  const Index& index_;
  std::vector<std::string> words_;
  size_t position_ = 0;
};

}  // namespace

Matches search(const Index& index, const std::string& query) {
  return QueryParser(index, query).parse_query();
}

}  // namespace catalog
