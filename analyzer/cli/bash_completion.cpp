#include "cli/bash_completion.h"

#include <fmt/ranges.h>

#include "cli/help.h"

namespace xraykit {
namespace {

// Bash hands over `--format=js` as the three words `--format`, `=` and `js`.
constexpr std::string_view kCompleter = R"sh(
_xraykit() {
  local commands='' options='' starts_command='' candidates='' word=${COMP_WORDS[COMP_CWORD]}
  local index earlier last_option='' option=''  # `option` is the one that waits for its value.
  local -A choices=()  # By the spelling, without dashes, of each option that takes a value.
  _xraykit_describe "${COMP_WORDS[1]}"
  for ((index = 2; index < COMP_CWORD; index++)); do
    earlier=${COMP_WORDS[index]}
    if [[ $earlier == = ]]; then
      option=$last_option
    elif [[ -n $option ]]; then
      option=''
    elif [[ $earlier == -* && $earlier != -- ]]; then
      last_option=${earlier#-}
      last_option=${last_option#-}
      [[ -n $last_option && -n ${choices[$last_option]+takes_value} ]] && option=$last_option
    elif [[ -n $starts_command ]]; then
      [[ $earlier == -- ]] && ((index++))
      _xraykit_complete_command "$index"
      return
    fi
  done
  [[ $word == = ]] && word=''
  if ((COMP_CWORD == 1)); then
    candidates="$commands help --help --version"
  elif [[ ${COMP_WORDS[1]} == help ]]; then
    candidates=$commands
  elif [[ -n $option ]]; then
    candidates=${choices[$option]-}
  elif [[ $word == -* ]]; then
    candidates="$options --help"
  elif [[ -n $starts_command ]]; then
    _xraykit_complete_command "$COMP_CWORD"
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$candidates" -- "$word")
}

# Completes the other program's command line, which starts at word $1.
_xraykit_complete_command() {
  if declare -F _command_offset >/dev/null; then
    _command_offset "$1"
  elif (($1 == COMP_CWORD)); then
    mapfile -t COMPREPLY < <(compgen -c -- "${COMP_WORDS[COMP_CWORD]}")
  fi
}

complete -o default -F _xraykit xraykit
)sh";

std::string description(const Command& command) {
  std::vector<std::string> options, choices;
  for (const Option& option : command.options) {
    options.push_back(dashed(option.name));
    if (option.value.empty()) continue;
    std::vector<std::string> spellings = option.aliases;
    spellings.push_back(option.name);
    for (const std::string& spelling : spellings)
      choices.push_back(fmt::format("['{}']='{}'", spelling, fmt::join(option.choices, " ")));
  }
  return fmt::format("    {})\n      options='{}'\n      choices=({})\n      starts_command={}\n      ;;\n",
                     command.name, fmt::join(options, " "), fmt::join(choices, " "),
                     command.operand_style == Command::Operands::kCommand ? "yes" : "''");
}

}  // namespace

std::string bash_completion(const std::vector<Command>& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : commands) {
    if (command.summary.empty()) continue;
    names.push_back(command.name);
    cases += description(command);
  }
  return fmt::format(
      "# Bash completion for {}, made from its command table.\n\n"
      "_xraykit_describe() {{\n  commands='{}'\n  case $1 in\n{}  esac\n}}\n{}",
      version_line(), fmt::join(names, " "), cases, kCompleter);
}

}  // namespace xraykit
