#include "read/input.h"

#include <algorithm>

#include "read/report_folder.h"
#include "read/time_trace.h"
#include "support/error.h"
#include "support/mapped_file.h"
#include "support/parallel.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

std::optional<Input::Kind> kind_of_file(const fs::path& path) {
  const MappedFile file(path);
  if (is_recording(file.bytes()) || is_unwritten_recording(path, file.bytes()))
    return Input::Kind::kRecording;
  if (is_profile_json(file.bytes())) return Input::Kind::kReport;
  if (is_time_trace(file.bytes())) return Input::Kind::kTimeTrace;
  return std::nullopt;
}

// Runs `read`. Under keep_going, its failure becomes a note.
template <typename Read>
void attempt(const LoadOptions& options, Notes& notes, Read read) {
  try {
    read();
  } catch (const Error& error) {
    if (!options.keep_going) throw;
    notes.add({"unreadable_input", fmt::format("left out: {}", error.what()), 0, true});
  }
}

void search_folder(const fs::path& folder, const LoadOptions& options, Notes& notes,
                   std::vector<Input>& inputs) {
  std::error_code failure;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, failure), {});
  if (failure) throw Error("cannot list '{}': {}", printable(folder.native()), failure.message());
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    attempt(options, notes, [&] {
      // A report that was made from the recordings beside it would count their calls again.
      if (entry.is_directory(failure) && !entry.is_symlink(failure) && !is_report(entry.path()))
        search_folder(entry.path(), options, notes, inputs);
      if (!entry.is_regular_file(failure)) return;
      if (const auto kind = kind_of_file(entry.path())) inputs.push_back({entry.path(), *kind});
    });
  }
}

Profile load_one(const Input& input, const LoadOptions& options, Symbolizer& symbolizer) {
  if (input.kind == Input::Kind::kRecording) return read_recording(input.path, symbolizer, options.runner);
  if (input.kind == Input::Kind::kTimeTrace) return read_time_trace(input.path);
  return read_report_profile(input.path);
}

}  // namespace

std::vector<Input> find_inputs(std::span<const fs::path> paths, const LoadOptions& options, Notes& notes) {
  std::vector<Input> inputs;
  for (const fs::path& path : paths) {
    attempt(options, notes, [&] {
      std::error_code ignored;
      if (!fs::is_directory(path, ignored))
        inputs.push_back({path, kind_of_file(path).value_or(Input::Kind::kEventLog)});
      else if (is_report(path))
        inputs.push_back({path, Input::Kind::kReport});
      else
        search_folder(path, options, notes, inputs);
    });
  }
  return inputs;
}

Profile load_profile(std::span<const Input> inputs, const LoadOptions& options, Symbolizer& symbolizer) {
  Profile whole;
  parallel_in_order(inputs.size(), [&](size_t index) {
    std::optional<Profile> part;
    Notes notes;
    attempt(options, notes, [&] { part = load_one(inputs[index], options, symbolizer); });
    return [&whole, part = std::move(part), notes = std::move(notes)]() mutable {
      if (part) whole.append(std::move(*part));
      whole.notes += notes;
    };
  });
  return whole;
}

Profile load_profile(const std::vector<fs::path>& paths, const LoadOptions& options, Symbolizer& symbolizer) {
  Notes notes;
  Profile profile = load_profile(find_inputs(paths, options, notes), options, symbolizer);
  profile.notes += notes;
  return profile;
}

}  // namespace xraykit
