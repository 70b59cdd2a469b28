#include "write/pprof.h"

#include <algorithm>
#include <array>

#include "names/readable_name.h"
#include "support/protobuf.h"
#include "support/text.h"

namespace xraykit {
namespace {

using Message = ProtobufMessage;

// Field numbers, by message.
namespace profile_field {
enum : uint32_t {
  kSampleType = 1,
  kSample = 2,
  kMapping = 3,
  kLocation = 4,
  kFunction = 5,
  kStringTable = 6,
  kTimeNanos = 9,
  kDurationNanos = 10,
  kPeriodType = 11,
  kPeriod = 12,
  kComment = 13,
  kDefaultSampleType = 14,
};
}
namespace value_type_field {
enum : uint32_t { kType = 1, kUnit = 2 };
}
namespace sample_field {
enum : uint32_t { kLocationId = 1, kValue = 2 };
}
namespace mapping_field {
enum : uint32_t { kId = 1, kFilename = 5, kHasFunctions = 7, kHasFilenames = 8, kHasLineNumbers = 9 };
}
namespace location_field {
enum : uint32_t { kId = 1, kMappingId = 2, kLine = 4 };
}
namespace line_field {
enum : uint32_t { kFunctionId = 1, kLine = 2 };
}
namespace function_field {
enum : uint32_t { kId = 1, kName = 2, kSystemName = 3, kFilename = 4, kStartLine = 5 };
}

constexpr uint64_t kMappingId = 1;

// A message's fields may come in any order, so each is written when it is known.
class PprofWriter {
 public:
  PprofWriter(const Profile& profile, Output& out) : profile_(profile), out_(out) {}

  void write() {
    intern("");
    add_value_type(profile_field::kSampleType, "calls", "count");
    add_value_type(profile_field::kSampleType, "wall", "nanoseconds");
    add_value_type(profile_field::kPeriodType, "wall", "nanoseconds");
    root_.add_number(profile_field::kPeriod, 1);
    root_.add_number(profile_field::kDefaultSampleType, intern("wall"));
    add_times();
    add_mapping();
    for (const Note& note : profile_.notes.all())
      root_.add_number(profile_field::kComment, intern(note.message()));
    for (FunctionId id = 0; id < profile_.functions.size(); ++id) add_function(id);
    for (const Thread& thread : profile_.threads) add_samples(thread.tree);
    flush();
  }

 private:
  static uint64_t pprof_id(FunctionId id) { return uint64_t{id} + 1; }  // Zero is reserved.
  uint64_t nanoseconds(uint64_t ticks) const { return to_nanoseconds(ticks, profile_.ticks_per_second); }

  void flush() {
    out_.write(bytes_);
    bytes_.clear();
  }

  // Not while a nested message is open.
  uint64_t intern(const std::string& text) {
    const auto [entry, added] = strings_.try_emplace(text, strings_.size());
    if (added) root_.add_string(profile_field::kStringTable, valid_utf8(text));
    return entry->second;
  }

  void add_numbers(uint32_t field, std::initializer_list<std::pair<uint32_t, uint64_t>> members) {
    Message message(root_, field);
    for (const auto& [member, value] : members) message.add_number(member, value);
  }

  void add_value_type(uint32_t field, const std::string& type, const std::string& unit) {
    add_numbers(field, {{value_type_field::kType, intern(type)}, {value_type_field::kUnit, intern(unit)}});
  }

  void add_times() {
    if (profile_.processes.empty()) return;
    const Process& first = *std::ranges::min_element(profile_.processes, {}, &Process::start);
    const uint64_t end = std::ranges::max_element(profile_.processes, {}, &Process::end)->end;
    root_.add_number(profile_field::kTimeNanos, first.unix_start_ns);
    root_.add_number(profile_field::kDurationNanos, nanoseconds(end - std::min(end, first.start)));
  }

  // It tells pprof not to look for a binary.
  void add_mapping() {
    using namespace mapping_field;
    const uint64_t name = intern(profile_.processes.empty() ? "" : profile_.processes.front().name);
    add_numbers(
        profile_field::kMapping,
        {{kId, kMappingId}, {kFilename, name}, {kHasFunctions, 1}, {kHasFilenames, 1}, {kHasLineNumbers, 1}});
  }

  void add_function(FunctionId id) {
    const Function& function = profile_.functions[id];
    add_numbers(profile_field::kFunction, {{function_field::kId, pprof_id(id)},
                                           {function_field::kName, intern(short_name(function))},
                                           {function_field::kSystemName, intern(function.symbol)},
                                           {function_field::kFilename, intern(function.file)},
                                           {function_field::kStartLine, function.line}});
    Message location(root_, profile_field::kLocation);
    location.add_number(location_field::kId, pprof_id(id));
    location.add_number(location_field::kMappingId, kMappingId);
    Message line(location, location_field::kLine);
    line.add_number(line_field::kFunctionId, pprof_id(id));
    line.add_number(line_field::kLine, function.line);
  }

  void add_samples(const CallTree& tree) {
    const std::vector<uint64_t> self = tree.self_times();
    std::vector<uint64_t> path;
    const auto enter = [&](NodeId id) {
      path.push_back(pprof_id(tree[id].function));
      const std::array values = {tree[id].stats.count, nanoseconds(self[id])};
      flush();
      Message sample(root_, profile_field::kSample);
      sample.add_packed_numbers(sample_field::kLocationId, path.rbegin(), path.rend());
      sample.add_packed_numbers(sample_field::kValue, values.begin(), values.end());
    };
    tree.walk(enter, [&](NodeId) { path.pop_back(); });
  }

  const Profile& profile_;
  Output& out_;
  std::string bytes_;
  Message root_{bytes_};
  tsl::robin_map<std::string, uint64_t> strings_;
};

}  // namespace

void write_pprof(const Profile& profile, Output& out) { PprofWriter(profile, out).write(); }

}  // namespace xraykit
