#include <climits>

#include "catalog/catalog.h"

namespace catalog {

void Index::add(const std::string& document) {
  for (const std::string& word : split_words(document)) {
    Matches& matches = postings_[word];
    if (matches.empty() || matches.back() != documents_) matches.push_back(documents_);
  }
  ++documents_;
}

Matches Index::find(const std::string& word) const {
  const auto entry = postings_.find(word);
  return entry != postings_.end() ? entry->second : Matches();
}

std::string Index::suggest(const std::string& word) const {
  std::string nearest;
  int least = INT_MAX;
  for (const auto& [known, matches] : postings_) {
    const int distance = edit_distance(word, known);
    if (distance < least) {
      least = distance;
      nearest = known;
    }
  }
  return nearest;
}

}  // namespace catalog
