#pragma once

#include <cstring>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "support/mapped_file.h"

namespace xraykit {

// The contents of a log: mapped, or in memory if it was compressed. Copies share them.
class LogBytes {
 public:
  explicit LogBytes(const std::filesystem::path& path);
  LogBytes(std::string name, std::string contents);

  const std::string& name() const { return name_; }  // Printable.
  std::string_view bytes() const { return bytes_; }
  size_t size() const { return bytes_.size(); }

  // The caller has checked that the record is all there.
  template <typename Record>
  Record load(size_t offset) const {
    static_assert(std::is_trivially_copyable_v<Record>);
    Record record;
    std::memcpy(&record, bytes_.data() + offset, sizeof record);
    return record;
  }

  // Says that these bytes have been read, so that a large log never becomes resident as a whole.
  void release(size_t begin, size_t end) const;

 private:
  std::string name_;
  std::shared_ptr<const MappedFile> file_;
  std::shared_ptr<const std::string> contents_;
  std::string_view bytes_;
};

}  // namespace xraykit
