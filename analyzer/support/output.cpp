#include "support/output.h"

#include <fcntl.h>

#include <atomic>
#include <cerrno>
#include <cstdio>

#include "support/error.h"
#include "support/gzip.h"

namespace xraykit {

namespace fs = std::filesystem;

void OutputPiece::start(const Output& destination) {
  bytes_.clear();
  if (destination.is_compressed() && !deflater_)
    deflater_ = std::make_unique<Deflater>([this](std::string_view bytes) { bytes_ += bytes; });
}

void OutputPiece::write(std::string_view bytes) {
  if (deflater_)
    deflater_->write(bytes);
  else
    bytes_ += bytes;
}

void OutputPiece::finish() {
  if (deflater_) summary_ = deflater_->end_stretch();
}

Output::Output(const fs::path& path, Placement placement) : path_(path) {
  constexpr int kFlags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
  std::error_code ignored;
  if (path == "-") {
    file_ = Descriptor(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  } else if (placement == Placement::kDirect ||
             (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored))) {
    file_ = Descriptor(::open(path.c_str(), kFlags, 0666));  // Devices and pipes cannot be renamed over.
  } else {
    static std::atomic<unsigned> serial;
    if (fs::is_symlink(path, ignored)) path_ = fs::weakly_canonical(path);
    staged_ = path_.parent_path() / fmt::format(".xraykit-{}-{}.tmp", ::getpid(), serial++);
    file_ = Descriptor(::open(staged_.c_str(), kFlags | O_NOFOLLOW, 0666));
  }
  if (!file_) throw file_error("write", path);
  if (path.extension() == ".gz")
    gzip_ = std::make_unique<GzipEncoder>([this](std::string_view bytes) { store(bytes); });
}

Output::~Output() {
  if (!staged_.empty()) ::unlink(staged_.c_str());
}

void Output::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() >= kBufferSize) drain();
  if (bytes.size() >= kBufferSize)
    encode(bytes, false);
  else
    buffer_ += bytes;
}

void Output::write(const OutputPiece& piece) {
  drain();
  if (gzip_)
    gzip_->write_deflated(piece.bytes_, piece.summary_);
  else
    store(piece.bytes_);
}

void Output::commit() {
  encode(buffer_, true);
  buffer_.clear();
  if (!staged_.empty() && std::rename(staged_.c_str(), path_.c_str()) != 0) throw file_error("write", path_);
  staged_.clear();
}

void Output::drain() {
  encode(buffer_, false);
  buffer_.clear();
}

void Output::encode(std::string_view bytes, bool last) {
  if (gzip_)
    gzip_->write(bytes, last);
  else
    store(bytes);
}

void Output::store(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw file_error("write", path_);
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
}

}  // namespace xraykit
