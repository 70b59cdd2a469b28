#include "read/xray/log_bytes.h"

#include <algorithm>

#include "support/gzip.h"
#include "support/text.h"

namespace xraykit {

LogBytes::LogBytes(const std::filesystem::path& path)
    : name_(printable(path.native())), file_(std::make_shared<MappedFile>(path)), bytes_(file_->bytes()) {
  if (is_gzip(bytes_)) *this = LogBytes(name_, gunzip(bytes_, name_));
}

LogBytes::LogBytes(std::string name, std::string contents)
    : name_(std::move(name)),
      contents_(std::make_shared<std::string>(std::move(contents))),
      bytes_(*contents_) {}

void LogBytes::release(size_t begin, size_t end) const {
  constexpr size_t kWorthReleasing = size_t{4} << 20;
  constexpr size_t kFaultAround = size_t{64} << 10;  // A fault maps this much around the byte that was read.
  if (!file_ || size() <= kWorthReleasing) return;
  begin -= std::min(begin, kFaultAround);
  file_->release(bytes_.substr(begin, end + kFaultAround - begin));
}

}  // namespace xraykit
