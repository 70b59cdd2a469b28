#include "catalog/catalog.h"

#include <gtest/gtest.h>

namespace {

using catalog::Matches;

catalog::Index bookshelf() {
  catalog::Index index;
  index.add("Compilers: principles, techniques and tools");
  index.add("Structure and interpretation of computer programs");
  index.add("Computer architecture: a quantitative approach");
  return index;
}

TEST(Words, AreSplitAndLowered) {
  EXPECT_EQ(catalog::split_words("Hello, World!"), (std::vector<std::string>{"hello", "world"}));
}

TEST(Index, FindsEveryDocument) { EXPECT_EQ(bookshelf().find("computer"), (Matches{1, 2})); }

TEST(Index, HoldsManyDocuments) {
  catalog::Index index;
  for (int volume = 0; volume < 20000; ++volume)
    index.add("Collected papers, volume " + std::to_string(volume));
  EXPECT_EQ(index.find("papers").size(), 20000U);
}

TEST(Index, SuggestsASpelling) { EXPECT_EQ(bookshelf().suggest("porgrams"), "programs"); }

TEST(Search, JoinsWords) {
  EXPECT_EQ(search(bookshelf(), "computer and programs or tools"), (Matches{0, 1}));
}

TEST(Search, SurvivesATrailingOperator) { EXPECT_EQ(search(bookshelf(), "computer and"), (Matches{1, 2})); }

}  // namespace
