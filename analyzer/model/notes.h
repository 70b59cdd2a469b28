#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace xraykit {

// Something that was estimated, repaired or dropped on the way to a result.
struct Note {
  std::string key;           // Stable, for scripts: "folded_calls".
  std::string text;          // For people, with the fix if there is one. Reads well after "N ".
  uint64_t count = 0;        // Zero where there is nothing to count; the text then stands alone.
  bool lower_bound = false;  // Calls are missing, so counts are lower bounds.

  std::string message() const;
};

class Notes {
 public:
  // Notes alike in key and text add up.
  void add(const Note& note);
  Notes& operator+=(const Notes& other);

  bool counts_are_lower_bounds() const;
  const std::vector<Note>& all() const { return notes_; }

 private:
  std::vector<Note> notes_;
};

}  // namespace xraykit
