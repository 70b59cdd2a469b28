#include "cli/command.h"

#include <fmt/ranges.h>
#include <getopt.h>

#include <algorithm>
#include <charconv>

#include "formats/quantity.h"
#include "formats/spelling.h"
#include "support/error.h"
#include "support/response_files.h"

namespace xraykit {
namespace {

// What getopt_long_only needs to know of a command's options.
struct GetoptTable {
  static constexpr int kFirstOption = 256;

  explicit GetoptTable(const Command& command) : options(command.options) {
    options.push_back({.name = "help", .aliases = {"h"}});
    options.push_back({.name = "version"});
    letters = command.operand_style == Command::Operands::kCommand ? "+:" : "-:";
    for (size_t index = 0; index < options.size(); ++index) {
      add(options[index].name, index);
      for (const std::string& alias : options[index].aliases) add(alias, index);
    }
    entries.push_back({});
  }

  void add(const std::string& spelling, size_t index) {
    const bool is_flag = options[index].value.empty();
    entries.push_back({spelling.c_str(), is_flag ? optional_argument : required_argument, nullptr,
                       kFirstOption + static_cast<int>(index)});
    spellings.push_back(spelling);
    if (spelling.size() != 1) return;
    letters += spelling + (is_flag ? "" : ":");
    by_letter[spelling[0]] = index;
  }

  const Option& find(int code) const {
    return options[code >= kFirstOption ? static_cast<size_t>(code - kFirstOption) : by_letter.at(code)];
  }

  std::vector<Option> options;
  std::vector<option> entries;
  std::vector<std::string> spellings;
  std::string letters;
  std::map<int, size_t> by_letter;
};

std::string checked_value(const Option& option, const char* given) {
  const std::string value = given != nullptr ? given : "true";
  if (option.value.empty()) {
    if (value == "1" || formats::equals_ignoring_case(value, "true")) return "true";
    if (value == "0" || formats::equals_ignoring_case(value, "false")) return "false";
    throw Error("--{} takes true or false, not '{}'", option.name, value);
  }
  for (const std::string& choice : option.choices)
    if (formats::equals_ignoring_case(value, choice)) return choice;
  if (!option.choices.empty())
    throw Error("--{} cannot be '{}'; choose from {}", option.name, value, fmt::join(option.choices, ", "));
  return value;
}

}  // namespace

Arguments parse_arguments(const Command& command, std::vector<std::string> words) {
  if (command.operand_style == Command::Operands::kMixed) words = expand_response_files(std::move(words));
  words.insert(words.begin(), command.name);
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  const int argc = static_cast<int>(words.size());
  char** argv = pointers.data();

  const GetoptTable table(command);
  Arguments arguments;
  for (const Option& option : table.options) {
    arguments.given_[option.name];
    if (!option.choices.empty()) arguments.defaults_[option.name] = option.choices.front();
  }
  optind = 0;
  for (size_t position = 0;; ++position) {
    const std::string word = std::max(optind, 1) < argc ? argv[std::max(optind, 1)] : "";
    const int code = getopt_long_only(argc, argv, table.letters.c_str(), table.entries.data(), nullptr);
    if (code == -1) break;
    if (code == ':') throw Error("{} needs a value; see 'xraykit {} --help'", word, command.name);
    if (code == '?') {
      const size_t start = std::min(word.find_first_not_of('-'), word.size());
      throw Error("unknown option '{}'.{} See 'xraykit {} --help'.", word,
                  suggestion(word.substr(start, word.find('=') - start), table.spellings), command.name);
    }
    if (code == 1) {
      arguments.operands.emplace_back(optarg);
    } else {
      const Option& option = table.find(code);
      arguments.given_[option.name].push_back({checked_value(option, optarg), position});
    }
  }
  arguments.operands.insert(arguments.operands.end(), argv + optind, argv + argc);
  return arguments;
}

const std::vector<Arguments::Given>& Arguments::all(std::string_view name) const {
  const auto entry = given_.find(name);
  if (entry == given_.end()) throw std::logic_error(fmt::format("no option --{} is declared", name));
  return entry->second;
}

std::string Arguments::text(std::string_view name, std::string_view fallback) const {
  if (has(name)) return all(name).back().value;
  const auto choice = defaults_.find(name);
  return choice != defaults_.end() ? choice->second : std::string(fallback);
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  std::vector<std::string> values;
  for (const Given& given : all(name)) values.push_back(given.value);
  return values;
}

bool Arguments::flag(std::string_view name, bool fallback) const {
  return has(name) ? text(name) == "true" : fallback;
}

int64_t Arguments::integer(std::string_view name, int64_t fallback) const {
  if (!has(name)) return fallback;
  const std::string value = text(name);
  int64_t number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (error != std::errc() || end != value.data() + value.size())
    throw Error("--{} takes a whole number, not '{}'", name, value);
  return number;
}

uint64_t Arguments::positive(std::string_view name, uint64_t fallback) const {
  if (!has(name)) return fallback;
  const int64_t value = integer(name, 0);
  if (value <= 0) throw Error("--{} must be at least 1", name);
  return static_cast<uint64_t>(value);
}

uint64_t Arguments::nanoseconds(std::string_view name, uint64_t fallback) const {
  if (!has(name)) return fallback;
  if (const auto duration = formats::parse_duration(text(name))) return *duration;
  throw Error("--{} takes microseconds or a time with a unit (2ms), not '{}'", name, text(name));
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string_view nearest = formats::nearest_word(word, candidates);
  return nearest.empty() ? "" : fmt::format(" Did you mean '{}'?", nearest);
}

}  // namespace xraykit
