#pragma once

#include <simdjson.h>

#include <filesystem>
#include <functional>
#include <string>

namespace xraykit {

// Parses a trace's JSON a window at a time, so that memory does not follow the size of the file.
//
// A window is cut where one event seems to end and the next to begin, and is closed with the brackets that
// would then be open. If it parses, the guess was right; if not, the window grows.
class EventWindows {
 public:
  // Gets each window's events, and the object around them (if there is one) with the keys in that window.
  using Visitor = std::function<void(simdjson::dom::array events, simdjson::dom::element root)>;

  // Throws if the file is not JSON, or holds no list of events.
  void read(const std::filesystem::path& path, const Visitor& visit);

 private:
  // Parses `text` between `opening` and `closing`.
  simdjson::simdjson_result<simdjson::dom::element> parse(std::string_view opening, std::string_view text,
                                                          std::string_view closing);

  simdjson::dom::parser parser_;
  std::string window_;
};

}  // namespace xraykit
