#include "read/xray/companion.h"

#include <charconv>

#include "formats/log_companion.h"
#include "support/error.h"
#include "support/mapped_file.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace keys = formats::companion;

// The fields of one line, taken from left to right.
class Fields {
 public:
  Fields(std::string_view line, std::string_view file) : line_(line), rest_(line), file_(file) {}

  std::string_view word() {
    const std::string_view word = rest_.substr(0, rest_.find(' '));
    rest_.remove_prefix(std::min(rest_.size(), word.size() + 1));
    return word;
  }

  template <typename Integer>
  Integer number(int base = 10) {
    std::string_view digits = word();
    if (base == 16 && digits.starts_with("0x")) digits.remove_prefix(2);
    Integer value = 0;
    const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value, base);
    if (failure != std::errc() || end != digits.end())
      throw Error("'{}' is damaged at \"{}\"; remove it, and name the binary with --instr_map", file_,
                  printable(line_.substr(0, 80)));
    return value;
  }

  int32_t id() { return static_cast<int32_t>(number<int64_t>()); }

  std::string rest() const {
    std::string text;
    for (size_t at = 0; at < rest_.size(); ++at) {
      const bool escaped = rest_[at] == '\\' && at + 1 < rest_.size();
      if (escaped) ++at;
      text += escaped && rest_[at] == 'n' ? '\n' : rest_[at];
    }
    return text;
  }

 private:
  std::string_view line_, rest_, file_;
};

void read_clock(Fields& fields, LogContext& context) {
  context.ticks_per_second = fields.number<uint64_t>();
  context.anchor_ticks = fields.number<uint64_t>();
  context.anchor_nanoseconds = fields.number<uint64_t>();
}

void read_line(Fields fields, Companion& companion) {
  Process& process = companion.context.process;
  const std::string_view key = fields.word();
  if (key == keys::kProcess) {
    process.pid = fields.number<uint32_t>();
    process.parent_pid = fields.number<uint32_t>();
    process.name = fields.rest();
  } else if (key == keys::kClock) {
    read_clock(fields, companion.context);
  } else if (key == keys::kModule) {
    ModuleId& module = companion.modules[fields.number<uint32_t>()];
    const std::string_view build_id = fields.word();
    module = {fields.rest(), std::string(build_id == "-" ? "" : build_id)};
  } else if (key == keys::kFunction) {
    Companion::Address& address = companion.addresses[fields.id()];
    address = {fields.number<uint32_t>(), fields.number<uint64_t>(16)};
  } else if (key == keys::kSpan || key == keys::kCase) {
    FunctionRef& span = companion.spans[fields.id()];
    span =
        named_function(fields.rest(), key == keys::kSpan ? Function::Kind::kSpan : Function::Kind::kTestCase);
  } else if (key == keys::kThread) {
    std::string& name = companion.context.thread_names[fields.number<uint32_t>()];
    name = fields.rest();
  } else if (key == keys::kIncomplete) {
    companion.notes.add({"incomplete_log", "counts are lower bounds: " + fields.rest(), 0, true});
  } else if (key == keys::kEnded) {
    const std::string_view how = fields.word();
    process.ending = how == "exec"   ? Process::Ending::kExec
                     : how == "exit" ? Process::Ending::kExit
                                     : Process::Ending::kAbrupt;
  }
}

}  // namespace

Companion parse_companion(std::string_view text, std::string_view name) {
  Companion companion;
  companion.context.process.ending = Process::Ending::kAbrupt;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    std::string_view line = text.substr(0, end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (std::exchange(companion.context.known, true))
      read_line({line, name}, companion);
    else if (!line.ends_with(keys::kFirstLine))
      throw Error("'{}' does not start with \"{}\"; use the xraykit that wrote it, or remove it", name,
                  keys::kFirstLine);
  }
  return companion.context.known ? companion : Companion{};
}

std::filesystem::path companion_path(std::filesystem::path log) {
  if (log.extension() == ".gz") log.replace_extension();
  const std::filesystem::path path =
      log.parent_path() / (std::string(keys::kPrefix) + log.filename().native());
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent) ? path : log += keys::kSuffixOf010;
}

Companion read_companion_of(const std::filesystem::path& log) {
  const std::filesystem::path path = companion_path(log);
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return {};
  Companion companion = parse_companion(MappedFile(path).bytes(), printable(path.native()));
  for (auto& [object, module] : companion.modules)
    module = module_as_run(module.path, module.build_id, unix_write_time(path));
  return companion;
}

}  // namespace xraykit
