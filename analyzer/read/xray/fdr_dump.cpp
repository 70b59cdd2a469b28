#include "read/xray/fdr_dump.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace xraykit {
namespace {

using namespace formats::xray;

std::string event_text(const FdrFile& file, size_t at, size_t size) {
  const std::string_view data = file.payload(at, size);
  if (const auto typed = file.log().load<FdrTypedEvent>(at); typed.tag == FdrTag::kTypedEvent)
    return fmt::format("<Typed Event: delta = +{}, type = {}, size = {}, data = '{}'", +typed.delta,
                       +typed.type, data.size(), data);
  if (const auto old = file.log().load<FdrOldCustomEvent>(at); file.version() < 5)
    return fmt::format("<Custom Event: tsc = {}, cpu = {}, size = {}, data = '{}'>", +old.tsc, +old.cpu,
                       data.size(), data);
  return fmt::format("<Custom Event: delta = +{}, size = {}, data = '{}'>",
                     +file.log().load<FdrCustomEvent>(at).delta, data.size(), data);
}

// The unary pluses copy packed fields, which cannot be bound to references.
std::string metadata_text(const FdrFile& file, size_t at, size_t size) {
  const LogBytes& log = file.log();
  switch (file.tag(at)) {
    case FdrTag::kNewBuffer:
      return fmt::format("<Thread ID: {}>", +log.load<FdrNewBuffer>(at).tid);
    case FdrTag::kEndOfBuffer:
      return "<End of Buffer>";
    case FdrTag::kNewCpu:
      return fmt::format("<CPU: id = {}, tsc = {}>", +log.load<FdrNewCpu>(at).cpu,
                         +log.load<FdrNewCpu>(at).tsc);
    case FdrTag::kTscWrap:
      return fmt::format("<TSC Wrap: base = {}>", +log.load<FdrTscWrap>(at).tsc);
    case FdrTag::kWallTime:
      return fmt::format("<Wall Time: seconds = {}.{:06}>", +log.load<FdrWallTime>(at).seconds,
                         +log.load<FdrWallTime>(at).microseconds);
    case FdrTag::kArgument:
      return fmt::format("<Call Argument: data = {0} (hex = {0:#x})>", +log.load<FdrArgument>(at).value);
    case FdrTag::kPid:
      return fmt::format("<PID: {}>", +log.load<FdrPid>(at).pid);
    default:
      return event_text(file, at, size);
  }
}

// Nearly all records are of functions, so their line is made in place, from a format that is parsed only
// once.
void write_record(std::string_view prefix, const FdrFile& file, size_t at, size_t size, Output& out) {
  if (!file.is_function(at)) return out.print("{}{}\n", prefix, metadata_text(file, at, size));
  constexpr std::array<std::string_view, 4> kKinds = {"Enter", "Exit", "Tail Exit", "Enter With Arg"};
  const auto record = file.log().load<FdrFunctionRecord>(at);
  char line[80];
  char* const end =
      fmt::format_to(line, FMT_COMPILE("<Function {}: #{} delta = +{}>\n"),
                     kKinds[std::to_underlying(record.kind())], record.function(), +record.delta);
  if (!prefix.empty()) out.write(prefix);
  out.write(std::string_view(line, end));
}

template <typename Visit>
void for_each_record(const FdrFile& file, const FdrBuffer& buffer, Notes& notes, Visit visit) {
  for (size_t at = buffer.begin, size = 0;
       at < buffer.end && (size = file.record_size(at, buffer, notes)) != 0; at += size)
    visit(at, size);
  file.log().release(buffer.begin, buffer.end);
}

// llvm-xray lists the zeros that fill a version 1 buffer as records.
void write_padding(const FdrFile& file, const FdrBuffer& buffer, std::string_view prefix, Output& out) {
  constexpr size_t kSize = sizeof(FdrFunctionRecord);
  if (file.version() != 1) return;
  for (size_t at = buffer.end; at + kSize <= file.log().size() && file.log().load<uint64_t>(at) == 0;
       at += kSize)
    write_record(prefix, file, at, kSize, out);
}

// Follows one block's records: checks their order, and says what goes before each.
class BlockLayout {
 public:
  // Nothing if the record is out of place.
  std::optional<std::string_view> prefix(const FdrFile& file, size_t at) {
    if (file.is_function(at)) return in_body(last_ == kMetadata ? "\n-  " : "-  ", kFunction);
    switch (file.tag(at)) {
      case FdrTag::kNewBuffer:
        return step(last_ == kNothing || last_ >= kMetadata, "\n[New Block]\nPreamble: \n", kNewBuffer);
      case FdrTag::kWallTime:
        return step(last_ == kNewBuffer, "", kWallTime);
      case FdrTag::kPid:
        return step(last_ == kWallTime, "", kPid);
      case FdrTag::kNewCpu:
        if (last_ == kWallTime || last_ == kPid) return step(true, "\nBody:\n ", kMetadata);
        return in_body(last_ == kFunction ? "\nMetadata:  " : " ", kMetadata);
      case FdrTag::kTscWrap:
        return in_body(last_ == kFunction ? "\nMetadata: " : " ", kMetadata);
      case FdrTag::kArgument:
        return step(last_ == kFunction || last_ == kArgument, " : ", kArgument);
      case FdrTag::kEndOfBuffer:
        return in_body(" *** ", kNothing);
      default:
        return in_body(last_ == kMetadata ? "\n*  " : "*  ", kEvent);
    }
  }

 private:
  enum Last : uint8_t { kNothing, kNewBuffer, kWallTime, kPid, kMetadata, kFunction, kArgument, kEvent };

  std::optional<std::string_view> step(bool allowed, std::string_view prefix, Last now) {
    last_ = now;
    return allowed ? std::optional(prefix) : std::nullopt;
  }
  std::optional<std::string_view> in_body(std::string_view prefix, Last now) {
    return step(last_ >= kMetadata, prefix, now);
  }

  Last last_ = kNothing;
};

}  // namespace

void write_fdr_records(const FdrFile& file, Output& out, Notes& notes) {
  size_t from = sizeof(FileHeader);
  while (const std::optional<FdrBuffer> buffer = file.next_buffer(from, notes)) {
    if (buffer->extents) out.print("<Buffer: size = {} bytes>\n", *buffer->extents);
    for_each_record(file, *buffer, notes,
                    [&](size_t at, size_t size) { write_record("", file, at, size, out); });
    write_padding(file, *buffer, "", out);
  }
}

void write_verified_fdr_blocks(const FdrFile& file, Output& out, Notes& notes) {
  std::vector<FdrBuffer> buffers;
  size_t from = sizeof(FileHeader);
  while (const std::optional<FdrBuffer> buffer = file.next_buffer(from, notes))
    if (buffer->end - buffer->begin >= kFdrMetadataSize) buffers.push_back(*buffer);
  std::ranges::stable_sort(
      buffers, {}, [&](const FdrBuffer& buffer) { return +file.log().load<FdrNewBuffer>(buffer.begin).tid; });

  for (const FdrBuffer& buffer : buffers) {
    BlockLayout layout;
    for_each_record(file, buffer, notes, [&](size_t at, size_t size) {
      const std::optional<std::string_view> prefix = layout.prefix(file, at);
      if (!prefix)
        throw Error(
            "'{}' fails verification: the record at byte {} is out of place in its block; dump it without "
            "--verify to see",
            file.log().name(), at);
      write_record(*prefix, file, at, size, out);
    });
    write_padding(file, buffer, "-  ", out);
  }
}

}  // namespace xraykit
