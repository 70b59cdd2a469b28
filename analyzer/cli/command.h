// A command's description. Parsing, help, the man page and completion all derive from it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace xraykit {

// Every spelling takes one dash or two, and a value after `=` or a space.
struct Option {
  std::string name;
  std::vector<std::string> aliases;
  std::string value;  // Its placeholder in help, as "FILE". Empty for a flag, which also takes "=false".
  std::string help;
  std::vector<std::string> choices;  // If given, the only values allowed; the first is the default.
};

class Arguments {
 public:
  struct Given {
    std::string value;
    size_t position;  // Among all options, for pairs in which the later one wins.
  };

  bool has(std::string_view name) const { return !all(name).empty(); }
  // The last value given, else the default choice, else `fallback`.
  std::string text(std::string_view name, std::string_view fallback = {}) const;
  std::vector<std::string> texts(std::string_view name) const;  // Of an option that may be repeated.
  bool flag(std::string_view name, bool fallback = false) const;
  int64_t integer(std::string_view name, int64_t fallback) const;
  uint64_t positive(std::string_view name, uint64_t fallback) const;
  uint64_t nanoseconds(std::string_view name, uint64_t fallback) const;
  const std::vector<Given>& all(std::string_view name) const;

  std::vector<std::string> operands;

 private:
  friend Arguments parse_arguments(const struct Command& command, std::vector<std::string> words);

  std::map<std::string, std::vector<Given>, std::less<>> given_;
  std::map<std::string, std::string, std::less<>> defaults_;
};

struct Command {
  enum class Operands : uint8_t {
    kMixed,    // Options may follow operands, and @FILE is expanded.
    kCommand,  // The first operand starts another program's command line, which is left alone.
  };

  std::string name;
  std::string summary;   // One line. Empty hides a command that only our own hooks run.
  std::string operands;  // As help shows them: "INPUT...".
  size_t least_operands = 0;
  size_t most_operands = SIZE_MAX;
  Operands operand_style = Operands::kMixed;
  std::vector<Option> options;
  std::vector<std::string> examples;
  int (*run)(const Arguments&) = nullptr;  // Returns the exit status, or throws Error.
  int error_status = 1;                    // For a command whose status 1 is an answer.
};

// `words` are those after the command's name. Every command also takes --help and --version.
Arguments parse_arguments(const Command& command, std::vector<std::string> words);

// " Did you mean 'x'?" for the candidate nearest to a mistyped word, or nothing if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace xraykit
