#include "cli/man_page.h"

#include <fmt/format.h>

#include "cli/help.h"

namespace xraykit {
namespace {

constexpr std::string_view kOpening = R"(.SH NAME
xraykit \- show where tests spend their time, and what they were doing when they died
.SH SYNOPSIS
.B xraykit
.I COMMAND
.RI [ OPTION ]...\&
.RI [ ARGUMENT ]...
.SH DESCRIPTION
xraykit counts and times every function call of a C or C++ program, and reports on each test.
In a CMake or Meson project that uses it, one switch does it all:
.PP
.RS
.EX
SANITIZER=xray cmake \-B build && cmake \-\-build build
ctest \-\-test\-dir build
.EE
.RE
.PP
Anything else is built with
.B xraykit cc
and run under
.BR "xraykit run" .
.PP
Options take one dash or two, and a value after an equals sign or a space.
Every command takes
.B \-\-help
and
.BR \-\-version .
.SH COMMANDS
)";

struct Variable {
  std::string_view name;
  std::string_view effect;
};

constexpr Variable kEnvironment[] = {
    {"SANITIZER", "At configure time, a list of xray, address, undefined, thread and leak."},
    {"XRAYKIT_BUILD_TRACE_FILE", "At configure time, the file in which to leave a trace of the compiler."},
    {"XRAYKIT_BASELINE", "At configure time, a report to compare each test run with."},
    {"XRAYKIT_FAIL_ON", "At configure time, the changes from the baseline that fail a run, as calls=5%."},
    {"XRAYKIT_DIR", "The folder into which an instrumented program records."},
    {"XRAYKIT_TIME_TRACE_FILE", "The file in which an instrumented program leaves a time trace."},
    {"XRAYKIT_TIME_TRACE_GRANULARITY", "The shortest span in time traces: microseconds, or with a unit."},
    {"XRAYKIT_OPTIONS", "The recorder's settings; help=1 lists them."},
    {"XRAYKIT_REPORT_MAX_SIZE", "The room in a report for account.json and time-trace.json files."},
    {"XRAYKIT_DEBUG_PATH", "Folders in which to look for separate debug files."},
    {"XRAYKIT_ANALYZER", "Where an instrumented program finds this one."},
    {"XRAY_OPTIONS", "LLVM XRay's options. Naming an xray_mode writes a log in LLVM's format."},
};

// One input line that roff prints as it stands.
std::string line(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    switch (c) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '"':
        escaped += "\\(dq";
        break;
      case '\n':
        escaped += ' ';
        break;
      default:
        escaped += c;
    }
  }
  return escaped + '\n';
}

std::string item(std::string_view term, std::string_view meaning) {
  return ".TP\n.B " + line(term) + line(meaning);
}

std::string section(const Command& command) {
  std::string text = ".SS " + line(usage_line(command)) + line(command.summary);
  for (const Option& option : command.options) {
    text += item(option_synopsis(option), option.help);
    if (!option.choices.empty()) text += ".br\n" + line(option_choices(option));
  }
  text += ".PP\nExamples:\n.RS\n.EX\n";
  for (const std::string& example : command.examples) text += line(example);
  return text + ".EE\n.RE\n";
}

}  // namespace

std::string man_page(const std::vector<Command>& commands) {
  std::string text = fmt::format(".TH XRAYKIT 1 \"\" \"{}\"\n.nh\n.ad l\n{}", version_line(), kOpening);
  for (const Command& command : commands)
    if (!command.summary.empty()) text += section(command);
  text += ".SH ENVIRONMENT\n";
  for (const auto& [name, effect] : kEnvironment) text += item(name, effect);
  return text +
         ".SH EXIT STATUS\n0 on success, and 1 on an error or a change past a limit.\n"
         ".B run\nand\n.B cc\nend as their command did.\n"
         ".SH SEE ALSO\n.BR ctest (1),\n.BR meson (1)\n";
}

}  // namespace xraykit
