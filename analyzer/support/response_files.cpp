#include "support/response_files.h"

// libiberty.h declares basename in a way that clashes with C++'s <string.h>.
extern "C" void expandargv(int* argc, char*** argv);
extern "C" void freeargv(char** argv);

namespace xraykit {

std::vector<std::string> expand_response_files(std::vector<std::string> words) {
  std::string program = "xraykit";
  std::vector<char*> given = {program.data()};
  for (std::string& word : words) given.push_back(word.data());
  int argc = static_cast<int>(given.size());
  given.push_back(nullptr);
  char** argv = given.data();
  expandargv(&argc, &argv);
  if (argv == given.data()) return words;
  std::vector<std::string> expanded(argv + 1, argv + argc);
  freeargv(argv);
  return expanded;
}

}  // namespace xraykit
