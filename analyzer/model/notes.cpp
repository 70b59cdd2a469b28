#include "model/notes.h"

#include <algorithm>

#include "support/text.h"

namespace xraykit {

std::string Note::message() const { return (count != 0 ? human_count(count) + " " : "") + printable(text); }

void Notes::add(const Note& note) {
  const auto same = std::ranges::find_if(
      notes_, [&](const Note& known) { return known.key == note.key && known.text == note.text; });
  if (same == notes_.end())
    notes_.push_back(note);
  else
    same->count += note.count;
}

Notes& Notes::operator+=(const Notes& other) {
  for (const Note& note : other.notes_) add(note);
  return *this;
}

bool Notes::counts_are_lower_bounds() const { return std::ranges::any_of(notes_, &Note::lower_bound); }

}  // namespace xraykit
