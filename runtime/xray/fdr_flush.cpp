#include "runtime/xray/fdr_flush.h"

#include "formats/xray_log.h"

namespace xraykit::runtime {
namespace {

namespace xray = formats::xray;

// A buffer that continues another keeps only the last record of its preamble, which sets the CPU and the
// time.
constexpr size_t kNotRepeated = sizeof(xray::FdrNewBuffer) + sizeof(xray::FdrWallTime) + sizeof(xray::FdrPid);

struct Piece {
  std::string_view bytes;
  Piece* next;
  uint64_t thread_size;  // Of all its thread's pieces, in the first of them; zero in the rest.
};

struct Ends {
  Piece *first, *last;
};

std::string_view bytes_of(Buffer buffer) { return {static_cast<const char*>(buffer.data), buffer.size}; }

bool write_thread(const Piece& first, const File& output) {
  const xray::FdrExtents extents = {.size = first.thread_size};
  bool written = output.write(bytes_of({&extents, sizeof extents}));
  for (const Piece* piece = &first; written && piece != nullptr; piece = piece->next)
    written = output.write(piece->bytes);
  return written;
}

}  // namespace

bool write_fdr_log(Mode& ring, const File& output) {
  size_t count = 0;
  for (Buffer buffer = ring.next_buffer({}); buffer.data != nullptr; buffer = ring.next_buffer(buffer))
    ++count;
  Piece* const pieces = allocate<Piece>(count);
  Buffer buffer = ring.next_buffer({});
  bool written = pieces != nullptr && output.write(bytes_of(buffer));

  Table<Ends> threads = {};
  for (Piece* piece = pieces; written && (buffer = ring.next_buffer(buffer)).data != nullptr; ++piece) {
    piece->bytes = after(bytes_of(buffer), sizeof(xray::FdrExtents));
    const uint32_t tid = reinterpret_cast<const xray::FdrNewBuffer*>(piece->bytes.data())->tid;
    Ends ends = {piece, piece};
    if (const Ends* known = threads.find(tid)) {
      piece->bytes.remove_prefix(kNotRepeated);
      known->last->next = piece;
      ends.first = known->first;
    }
    ends.first->thread_size += piece->bytes.size();
    written = threads.put(tid, ends);
  }
  for (size_t i = 0; written && i < count; ++i)
    written = pieces[i].thread_size == 0 || write_thread(pieces[i], output);
  threads.clear();
  release(pieces, count);
  return written;
}

}  // namespace xraykit::runtime
