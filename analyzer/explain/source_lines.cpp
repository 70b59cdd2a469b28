#include "explain/source_lines.h"

#include <fstream>
#include <set>

#include "support/mapped_file.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

std::map<std::string, std::set<uint32_t>> wanted_lines(const Explanation& explanation) {
  constexpr uint32_t kAround = 2;
  constexpr size_t kFramesOfAStack = 8;
  std::map<std::string, std::set<uint32_t>> wanted;
  for (const Finding& finding : explanation.findings)
    for (const Stack* stack : {&finding.stack, &finding.thrown_at}) {
      size_t frames = 0;
      for (const StackFrame& frame : *stack)
        if (!frame.is_library && !frame.is_first_line && frame.line != 0 && frames++ < kFramesOfAStack)
          for (uint32_t line = std::max(frame.line, kAround + 1) - kAround; line <= frame.line + kAround;
               ++line)
            wanted[frame.file].insert(line);
    }
  return wanted;
}

}  // namespace

void add_source_lines(Explanation& explanation, const fs::path& root) {
  constexpr size_t kLongestLine = 240;
  if (explanation.test.processes.empty()) return;
  std::error_code absent;
  for (const auto& [name, lines] : wanted_lines(explanation)) {
    // A stored report may name any file.
    const fs::path path = fs::canonical(root / name, absent),
                   inside = path.lexically_relative(fs::canonical(root, absent));
    if (inside.empty() || *inside.begin() == ".." || !fs::is_regular_file(path, absent) ||
        unix_write_time(path) > explanation.test.processes.front().unix_start_ns)
      continue;
    std::ifstream file(path);
    std::string text;
    for (uint32_t line = 1; line <= *lines.rbegin() && std::getline(file, text); ++line) {
      if (!lines.contains(line)) continue;
      if (line == 1 && text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
      if (text.ends_with('\r')) text.pop_back();
      replace_all(text, "\t", "    ");
      explanation.sources[name][line] = ellipsized(printable(text), kLongestLine);
    }
  }
}

}  // namespace xraykit
