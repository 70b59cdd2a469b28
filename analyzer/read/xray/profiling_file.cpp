#include "read/xray/profiling_file.h"

#include <algorithm>

#include "analysis/events/id_index.h"
#include "analysis/profile_merge.h"
#include "read/xray/event_log.h"

namespace xraykit {
namespace {

using namespace formats::xray;

ProfileHeader read_header(const LogBytes& file) {
  if (!is_profiling_file(file.bytes()))
    throw Error("'{}' is not from XRay's profiling mode: it lacks the magic number", file.name());
  if (file.size() < sizeof(ProfileHeader))
    throw Error("'{}' is cut off inside its {}-byte header; record or copy it again", file.name(),
                sizeof(ProfileHeader));
  const auto header = file.load<ProfileHeader>(0);
  if (header.version != ProfileHeader::kVersion)
    throw Error("'{}' is a profile of version {:#x}, and xraykit reads {:#x}", file.name(), header.version,
                ProfileHeader::kVersion);
  return header;
}

Error damage(const LogBytes& file, size_t offset, std::string_view what) {
  return Error("'{}' is damaged at byte {}: {}. Record it again", file.name(), offset, what);
}

// Reads the whole paths in [at, end), and returns where they end.
size_t read_paths(const LogBytes& file, size_t at, size_t end, IdIndex& functions, ProfileBlock& block) {
  for (size_t next = at;; at = next) {
    ProfileBlock::Path path;
    for (; next + sizeof(int32_t) <= end && file.load<int32_t>(next) != 0; next += sizeof(int32_t))
      path.leaf_to_root.push_back(functions(file.load<int32_t>(next)));
    next += sizeof(int32_t) + sizeof(ProfilePathData);
    if (next > end) return at;
    if (path.leaf_to_root.empty()) throw damage(file, at, "a path has no function");
    const auto data = file.load<ProfilePathData>(next - sizeof(ProfilePathData));
    path.count = data.count;
    path.time = data.ticks;
    block.paths.push_back(std::move(path));
  }
}

// Returns the offset of the next block.
size_t read_block(const LogBytes& file, size_t at, IdIndex& functions, Profile& profile) {
  constexpr size_t kPlausibleBlock = size_t{256} << 20;  // A larger one that reaches past the file is a lie.
  const auto header = file.load<ProfileBlockHeader>(at);
  const size_t left = file.size() - at;
  if (header.size < sizeof header || header.size > std::max(left, kPlausibleBlock))
    throw damage(file, at, fmt::format("a block claims {} bytes, and {} are left", header.size, left));
  if (header.size == sizeof header)
    throw damage(file, at, fmt::format("the block of thread {} is empty", header.tid));

  const size_t end = at + std::min<size_t>(header.size, left);
  ProfileBlock block = {.tid = static_cast<uint32_t>(header.tid)};
  const size_t paths_end = read_paths(file, at + sizeof header, end, functions, block);
  if (header.size > left)
    profile.notes.add(cut_off_note(file));
  else if (paths_end != end)
    throw damage(file, paths_end, "a path runs past the end of its block");
  if (!block.paths.empty()) add_block(profile, block);
  return end;
}

}  // namespace

bool is_profiling_file(std::string_view head) {
  constexpr uint64_t kMagic = ProfileHeader::kMagic;
  return head.size() >= sizeof kMagic && std::memcmp(head.data(), &kMagic, sizeof kMagic) == 0;
}

Profile read_profiling_file(const LogBytes& file, const LogContext& context,
                            const FunctionNamer& name_functions) {
  const ProfileHeader header = read_header(file);
  Profile profile = {.ticks_per_second = context.ticks_per_second, .processes = {context.process}};
  profile.processes[0].pid = static_cast<uint32_t>(header.pid);
  IdIndex functions;
  for (size_t at = sizeof header; file.bytes().find_first_not_of('\0', at) != std::string_view::npos;) {
    if (at + sizeof(ProfileBlockHeader) > file.size()) {
      profile.notes.add(cut_off_note(file));
      break;
    }
    at = read_block(file, at, functions, profile);
  }
  for (Thread& thread : profile.threads)
    if (const auto name = context.thread_names.find(thread.tid); name != context.thread_names.end())
      thread.name = name->second;
  profile.replace_functions(name_functions(functions.ids(), profile.notes));
  profile.notes.add(
      {"path_averages",
       "profiling mode keeps no time for single calls, so latencies are averages of call paths"});
  return profile;
}

}  // namespace xraykit
