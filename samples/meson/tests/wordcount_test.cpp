#include "wordcount.h"

namespace {

bool test_split() { return split_words(" one  two\nthree ").size() == 3; }

bool test_most_common() {
  std::string text;
  for (int i = 0; i < 500; ++i) text += "the word" + std::to_string(i) + ' ';
  return most_common_word(text) == "the";
}

}  // namespace

int main(int argc, char** argv) {
  const std::string name = argc > 1 ? argv[1] : "";
  return (name == "split" && test_split()) || (name == "most_common" && test_most_common()) ? 0 : 1;
}
