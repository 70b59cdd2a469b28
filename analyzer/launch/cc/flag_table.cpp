#include "launch/cc/flag_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "formats/spelling.h"
#include "launch/installation.h"
#include "support/error.h"
#include "support/mapped_file.h"
#include "support/text.h"

namespace xraykit {
namespace {

enum Column : uint8_t { kPurpose, kCompiler, kProcessor, kFirstFlag };

bool matches(std::string_view pattern, std::string_view value) { return pattern == "*" || pattern == value; }

}  // namespace

FlagTable::FlagTable(std::string_view text) {
  for (const std::string& line : split_words(text, "\n")) {
    Words row = split_words(line);
    if (row.size() > kFirstFlag && !row.front().starts_with('#')) rows_.push_back(std::move(row));
  }
}

FlagTable FlagTable::installed() {
  return FlagTable(MappedFile(runtime_source_directory() / "instrument_flags.txt").bytes());
}

Words FlagTable::flags(std::string_view purpose, const Target& target) const {
  Words flags;
  for (const Words& row : rows_) {
    if (row[kPurpose] == purpose && matches(row[kCompiler], target.compiler) &&
        matches(row[kProcessor], target.processor))
      flags.insert(flags.end(), row.begin() + kFirstFlag, row.end());
  }
  return flags;
}

Words FlagTable::parse_switch(std::string_view value) const {
  constexpr std::string_view kPrefix = "sanitize-";
  Words known = {"xray"};
  for (const Words& row : rows_)
    if (row[kPurpose].starts_with(kPrefix)) known.push_back(row[kPurpose].substr(kPrefix.size()));

  Words chosen;
  for (std::string word : split_words(value, ",; \t\r\n")) {
    word = lower_case(word);
    if (std::ranges::contains(std::array{"off", "none", "no", "false", "0"}, word)) continue;
    if (!std::ranges::contains(known, word)) {
      const std::string_view nearest = formats::nearest_word(word, known);
      throw Error("SANITIZER cannot be '{}'.{} Choose from {}, joined by commas, or off.", word,
                  nearest.empty() ? "" : fmt::format(" Did you mean '{}'?", nearest), fmt::join(known, ", "));
    }
    chosen.push_back(word);
  }
  return chosen;
}

}  // namespace xraykit
