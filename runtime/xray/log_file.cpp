#include "runtime/xray/log_file.h"

#include "formats/log_companion.h"
#include "runtime/base/clock.h"
#include "runtime/base/table.h"
#include "runtime/core/options.h"
#include "runtime/core/process.h"
#include "runtime/core/spans.h"
#include "runtime/xray/xray_options.h"

// glibc 2.35 and later register each thread's restartable-sequences area, in which the kernel keeps the CPU.
extern "C" [[gnu::weak, gnu::visibility("default")]] const ptrdiff_t __rseq_offset;

namespace xraykit::runtime {
namespace {

namespace companion = formats::companion;

void name_log(Path& name) {
  const std::string_view base =
      g_xray_options.logfile_base.empty() ? "xray-log." : g_xray_options.logfile_base.view();
  name.clear();
  if (g_options.directory.empty())
    name << base;
  else
    name << g_options.directory.view() << '/' << after_last(base, '/');
  name << g_process.name << '.';
  constexpr std::string_view kLetters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  uint64_t random = mix(g_clock.raw() + (uint64_t{g_process.pid} << 40));
  for (int i = 0; i < 6; ++i, random /= kLetters.size()) name << kLetters[random % kLetters.size()];
}

// `path`, with `prefix` before the file's own name.
Path& with_prefix(Path& result, std::string_view prefix, std::string_view path) {
  const std::string_view name = after_last(path, '/');
  return result.clear() << first(path, path.size() - name.size()) << prefix << name;
}

}  // namespace

template <typename... Fields>
void LogFile::add_line(std::string_view keyword, std::string_view text, Fields... fields) {
  static Text<2 * PATH_MAX + 512> line;
  const Locked locked;
  if (!has_companion_) return;
  line.clear() << keyword;
  ((line << ' ' << fields), ...);
  if (!text.empty()) line << ' ';
  for (const char c : text) {
    if (c == '\\' || c == '\n') line << '\\';
    line << (c == '\n' ? 'n' : c);
  }
  line << '\n';
  if (!companion_.reserve(size_ + line.view().size())) return;
  __builtin_memcpy(companion_.base() + size_, line.c_str(), line.view().size());
  size_ += line.view().size();
}

bool LogFile::create(GrowingFile& file, uint64_t limit, bool in_memory) {
  static Path name, path;
  has_companion_ = false;
  if (in_memory) return file.create_in_memory(limit) == 0;
  long error = EEXIST;
  while (error == EEXIST) {
    name_log(name);
    error = file.create(set_absolute(path, name), limit);
  }
  if (g_xray_options.verbosity != 0) {
    static Text<PATH_MAX + 64> message;
    message.clear() << "==" << g_process.pid
                    << "==XRay: " << (error == 0 ? "Log file in '" : "Failed opening '") << name.view()
                    << "'\n";
    write_to_stderr(message);
  }
  if (error != 0) return false;

  constexpr uint64_t kLargestCompanion = 64 << 20;
  has_companion_ = companion_.create(with_prefix(name, companion::kPrefix, path), kLargestCompanion) == 0;
  size_ = modules_written_ = 0;
  last_id_written_ = nullptr;
  add_line(companion::kFirstLine, "");
  add_line(companion::kProcess, g_process.name, g_process.pid, static_cast<uint32_t>(sys(SYS_getppid)));
  add_clock_line();
  describe_new_functions();
  return true;
}

void LogFile::add_clock_line() {
  add_line(companion::kClock, "", g_clock.ticks_per_second(), g_clock.origin(), g_clock.origin_nanoseconds());
}

void LogFile::describe_new_functions() {
  const Locked locked;
  for (; modules_written_ < g_modules.count; ++modules_written_)
    if (const Module* module = g_modules.all[modules_written_])
      add_line(companion::kModule, module->path, module->number,
               module->build_id.empty() ? "-" : module->build_id);
  for (const ExtraId* extra = last_id_written_ != nullptr ? last_id_written_->next : first_extra_id();
       extra != nullptr; extra = extra->next) {
    last_id_written_ = extra;
    if (extra->module != nullptr) {
      add_line(companion::kFunction, "", extra->id, extra->module->number, Hex{extra->address});
    } else {
      const SpanName& name = SpanName::of(extra->address);
      add_line(name.is_case ? companion::kCase : companion::kSpan, name.text, extra->id);
    }
  }
}

void LogFile::name_thread(uint32_t tid, std::string_view name) { add_line(companion::kThread, name, tid); }

void LogFile::note_incomplete(std::string_view reason) { add_line(companion::kIncomplete, reason); }

void LogFile::note_no_room(const GrowingFile& file) {
  note_incomplete(file.error() == 0 ? "the log reached its size limit (max_log_size in XRAYKIT_OPTIONS)"
                                    : "the log was cut short by a full disk or a file size limit");
}

void LogFile::close(std::string_view ending) {
  const Locked locked;
  if (!has_companion_) return;
  describe_new_functions();
  add_clock_line();
  if (!ending.empty()) add_line(companion::kEnded, ending);
  companion_.close(size_);
  has_companion_ = false;
}

void LogFile::replace_with(GrowingFile& file, bool (*write)(const File& output)) {
  static Path staged;
  if (file.path().empty()) return file.close();
  // Hidden, so that nothing takes it for a second log.
  with_prefix(staged, ".", file.path());
  const File output(staged.c_str(), O_WRONLY | O_CREAT | O_EXCL);
  const bool written = output && write(output);
  file.close();
  if (!written || !rename_file(staged.c_str(), file.path().c_str())) remove_file(staged.c_str());
}

formats::xray::FileHeader make_log_header(uint16_t type, uint16_t version) {
  using formats::xray::FileHeader;
  return {.version = version,
          .type = type,
          .flags = FileHeader::kConstantTsc | FileHeader::kNonstopTsc,
          .ticks_per_second = g_clock.ticks_per_second()};
}

uint32_t current_cpu() {
  if (&__rseq_offset == nullptr) return 0;
  return *reinterpret_cast<const volatile uint32_t*>(thread_pointer() +
                                                     static_cast<uintptr_t>(__rseq_offset));
}

}  // namespace xraykit::runtime
