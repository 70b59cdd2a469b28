// The file of the running XRay mode, and its companion (formats/log_companion.h).
#pragma once

#include "formats/xray_log.h"
#include "runtime/base/growing_file.h"
#include "runtime/xray/function_ids.h"

namespace xraykit::runtime {

class LogFile {
 public:
  // Names and creates the log as LLVM would, in `file`. With `in_memory` there is no file and no companion.
  bool create(GrowingFile& file, uint64_t limit, bool in_memory);
  void forget() { has_companion_ = false; }

  // Adds the modules and ids that are new since the last call.
  void describe_new_functions();
  void name_thread(uint32_t tid, std::string_view name);
  void note_incomplete(std::string_view reason);
  void note_no_room(const GrowingFile& file);
  // Ends the companion. `ending` is "exit", "exec", or empty if the process goes on.
  void close(std::string_view ending);

  // Closes `file` and puts what `write` writes in its place. If that fails, it stays as it is.
  static void replace_with(GrowingFile& file, bool (*write)(const File& output));

 private:
  template <typename... Fields>
  void add_line(std::string_view keyword, std::string_view text, Fields... fields);
  void add_clock_line();

  GrowingFile companion_;
  bool has_companion_ = false;
  uint64_t size_ = 0;
  uint32_t modules_written_ = 0;
  const ExtraId* last_id_written_ = nullptr;
};

formats::xray::FileHeader make_log_header(uint16_t type, uint16_t version);

// Where the thread last ran, if libc knows that without being asked; else zero.
uint32_t current_cpu();

}  // namespace xraykit::runtime
