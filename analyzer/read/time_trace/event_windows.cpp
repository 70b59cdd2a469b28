#include "read/time_trace/event_windows.h"

#include "read/time_trace.h"
#include "support/error.h"
#include "support/gzip.h"
#include "support/mapped_file.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace dom = simdjson::dom;

constexpr size_t kWindowSize = size_t{128} << 10;  // With the parser's tables, it stays in the cache.
constexpr size_t kLargestWindow = size_t{32} << 20;
constexpr size_t kSniffed = size_t{64} << 10;
constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::string_view kEventsKey = "traceEvents";

std::string_view from_first_token(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

// The position of the first comma at or after `from` that stands between '}' and '{', or the text's size.
size_t next_cut(std::string_view text, size_t from) {
  for (size_t comma = from; (comma = text.find(',', comma)) != text.npos; ++comma) {
    const size_t before = text.find_last_not_of(kBlanks, comma - 1);
    const size_t after = text.find_first_not_of(kBlanks, comma + 1);
    if (before != text.npos && after != text.npos && text[before] == '}' && text[after] == '{') return comma;
  }
  return text.size();
}

bool ends_in_events(dom::element root) {
  if (root.is_array()) return true;
  std::string_view last;
  for (const dom::key_value_pair field : dom::object(root)) last = field.key;
  return last == kEventsKey;
}

}  // namespace

bool is_time_trace(std::string_view bytes) {
  const std::string unzipped = is_gzip(bytes) ? gunzip_head(bytes, kSniffed) : std::string();
  const std::string_view text = from_first_token(is_gzip(bytes) ? unzipped : bytes.substr(0, kSniffed));
  if (text.starts_with('[')) return text.contains("\"ph\"");
  return text.starts_with('{') && text.contains("\"traceEvents\"");
}

simdjson::simdjson_result<dom::element> EventWindows::parse(std::string_view opening, std::string_view text,
                                                            std::string_view closing) {
  window_.assign(opening).append(text).append(closing);
  window_.reserve(window_.size() + simdjson::SIMDJSON_PADDING);
  const auto root = parser_.parse(window_);
  if (root.error() != simdjson::UTF8_ERROR) return root;
  window_ = valid_utf8(window_);
  return parser_.parse(window_);
}

void EventWindows::read(const std::filesystem::path& path, const Visitor& visit) {
  const MappedFile file(path);
  const std::string unzipped = is_gzip(file.bytes()) ? gunzip(file.bytes(), path.native()) : std::string();
  std::string_view rest = from_first_token(is_gzip(file.bytes()) ? unzipped : file.bytes());
  const bool bare = rest.starts_with('[');
  std::string_view opening;
  for (size_t size = kWindowSize;;) {
    const size_t cut = next_cut(rest, size);
    const bool last = cut == rest.size();
    if (cut > 2 * kLargestWindow)
      throw Error("'{}' has over {} MB without an event; it is damaged or no time trace", path.native(),
                  kLargestWindow >> 19);
    dom::element root;
    const auto failure = parse(opening, rest.substr(0, cut), last ? "" : bare ? "]" : "]}").get(root);
    if (!last && size < kLargestWindow && (failure || !ends_in_events(root))) {
      size = 2 * cut;
      continue;
    }
    if (failure)
      throw Error("'{}' is damaged or cut-off JSON ({}); make the trace again", path.native(),
                  simdjson::error_message(failure));
    dom::array events;
    if (bare ? root.get(events) : root[kEventsKey].get(events))
      throw Error("'{}' has no \"traceEvents\" list, so it is no time trace", path.native());
    visit(events, root);
    if (last) return;
    if (unzipped.empty()) file.release(rest.substr(0, cut));
    rest.remove_prefix(cut + 1);
    opening = bare ? "[" : R"({"traceEvents":[)";
    size = kWindowSize;
  }
}

}  // namespace xraykit
