// xray-profiling: the call tree, with every call timed. While the program runs, and after a kill, the log is
// one of our recordings; a flush turns it into LLVM's format.
#include <algorithm>
#include <ctime>

#include "runtime/core/options.h"
#include "runtime/core/process.h"
#include "runtime/recorder/recorder.h"
#include "runtime/recorder/sites.h"
#include "runtime/xray/handlers.h"
#include "runtime/xray/log_file.h"
#include "runtime/xray/mode.h"
#include "runtime/xray/modes.h"

namespace xraykit::runtime {
namespace {

namespace xray = formats::xray;

// Each path is written out whole, so the size of a deep tree is quadratic.
constexpr uint64_t kLargestProfile = 256 << 20;

template <typename Visit>
void for_each_block(Block::Kind kind, Visit visit) {
  for (uint32_t offset = sizeof(Header); offset < g_store.header().used;
       offset += g_store.at<Block>(offset).size)
    if (const Block& block = g_store.at<Block>(offset); block.kind == kind)
      visit(block, static_cast<uint32_t>(offset + sizeof block));
}

bool has_counted_calls() {
  bool found = false;
  for_each_block(Block::Kind::kCountedFunctions, [&](const Block&, uint32_t first) {
    found |= g_store.at<formats::recording::CountedFunction>(first).site != 0;
  });
  return found;
}

// Lays a recording out as a header and one block for each thread.
class ProfileWriter {
 public:
  explicit ProfileWriter(char* memory) : begin_(memory), next_(memory) {}

  // False if the format cannot hold all of it.
  bool write() {
    timespec now = {};
    sys(SYS_clock_gettime, CLOCK_REALTIME, &now);
    put(xray::ProfileHeader{
        .unix_nanoseconds = static_cast<uint64_t>(now.tv_sec * 1'000'000'000 + now.tv_nsec),
        .pid = g_process.pid});
    if (g_store.is_open())
      for_each_block(Block::Kind::kLane, [this](const Block&, uint32_t lane) { put_lane(lane); });
    ids_.clear();
    // Calls that found no room were counted by function, which the format cannot say.
    return whole_ && (!g_store.is_open() || !has_counted_calls());
  }

  uint64_t size() const { return static_cast<uint64_t>(next_ - begin_); }

 private:
  template <typename Record>
  void put(const Record& record) {
    full_ |= size() + sizeof record > kLargestProfile;
    if (full_) return;
    __builtin_memcpy(next_, &record, sizeof record);
    next_ += sizeof record;
  }

  uint32_t id_of(uint64_t site) {
    if (const uint32_t* known = ids_.find(site)) return *known;
    const uint32_t id = Site::module(site) < Modules::kMost
                            ? id_of_site(*g_modules.all[Site::module(site)], Site::address(site))
                            : id_of_key(key_of_site(site));
    ids_.put(site, id);
    return id;
  }

  template <typename Visit>
  static void for_each_node(uint32_t lane, Visit visit) {
    for_each_block(Block::Kind::kNodes, [&](const Block& block, uint32_t nodes) {
      for (uint32_t at = 0; block.owner == lane && sizeof block + at + sizeof(Node) <= block.size;
           at += sizeof(Node))
        if (node_at(nodes + at).site != 0) visit(nodes + at);
    });
  }

  // The format wants each path's time with its callees. A call that is still open counts with its time so
  // far.
  void add_up_times(uint32_t offset) {
    const Lane& lane = g_store.at<Lane>(offset);
    uint32_t innermost = 0;
    if (lane.frames != 0)
      for (const Frame* frame = &g_store.at<Frame>(lane.frames); frame->slot != 0; ++frame)
        if (frame->has(Frame::kTimed | Frame::kResumed)) innermost = frame->node;
    const uint64_t unbooked = std::max(g_store.header().end, lane.last_activity) - lane.last_activity;
    size_t count = 0;
    for_each_node(offset, [&](uint32_t) { ++count; });
    auto* const order = allocate<uint32_t>(count);
    whole_ &= order != nullptr;
    if (order == nullptr) return;
    size_t listed = 0;
    for_each_node(offset, [&](uint32_t node) {
      if (listed < count) order[listed++] = node;
    });
    // Callees were added after their callers.
    while (listed-- > 0) {
      const Node& node = node_at(order[listed]);
      add_time(order[listed], node.self + (order[listed] == innermost ? unbooked : 0));
      if (node.parent != 0) add_time(node.parent, time_of(order[listed]));
    }
    release(order, count);
  }

  uint64_t time_of(uint32_t node) const {
    const uint64_t* time = times_.find(node);
    return time != nullptr ? *time : 0;
  }
  void add_time(uint32_t node, uint64_t ticks) { whole_ &= times_.put(node, time_of(node) + ticks); }

  void put_path(uint32_t offset) {
    const Node& node = node_at(offset);
    if (is_transparent(node) || full_) return;
    whole_ &= (node.flags & Node::kPathless) == 0;
    char* const start = next_;
    for (uint32_t at = offset; at != 0 && !full_; at = node_at(at).parent)
      if (const uint32_t id = is_transparent(node_at(at)) ? 0 : id_of(node_at(at).site)) put(id);
    put(uint32_t{0});
    put(xray::ProfilePathData{node.calls, time_of(offset)});
    if (full_) next_ = start;
    whole_ &= !full_;
  }

  void put_lane(uint32_t offset) {
    const Lane& lane = g_store.at<Lane>(offset);
    char* const start = next_;
    put(xray::ProfileBlockHeader{});
    add_up_times(offset);
    for_each_node(offset, [this](uint32_t node) { put_path(node); });
    times_.clear();
    const xray::ProfileBlockHeader header = {static_cast<uint32_t>(next_ - start), blocks_, lane.tid};
    if (header.size <= sizeof header) {
      next_ = start;
      return;
    }
    __builtin_memcpy(start, &header, sizeof header);
    ++blocks_;
  }

  char *begin_, *next_;
  uint32_t blocks_ = 0;
  bool full_ = false, whole_ = true;
  Table<uint32_t> ids_ = {};
  Table<uint64_t> times_ = {};
};

class ProfilingMode final : public Recorder, public Mode {
  ModeOptions read_options(std::string_view overrides) const override {
    return read_mode_options("XRAY_PROFILING_OPTIONS", {}, overrides);
  }

  void begin(const ModeOptions& options) override {
    in_memory_ = options.in_memory;
    log_.forget();
    start();
  }

  void enter(Thread& thread, const Call& call) override {
    if (thread.outer == nullptr) pass_argument_to_handler(call);
    Recorder::enter(thread, call);
  }

  Settings settings() const override { return {.time_all = true}; }
  bool create_file(GrowingFile& file) override { return log_.create(file, g_options.max_size, in_memory_); }
  void event(Thread&, const Event& event) override { pass_to_handler(event); }
  void forked() override { modes_forked(); }
  void process_ending(formats::recording::Ending ending) override { modes_process_ending(ending); }

  void forget_log() override {
    Recorder::forked();
    log_.forget();
  }

  void finalize() override {
    Recorder::process_ending(formats::recording::Ending::kExit);
    profile_ = allocate<char>(kLargestProfile);
    if (profile_ == nullptr) return;
    ProfileWriter writer(profile_);
    whole_ = writer.write();
    size_ = writer.size();
  }

  Buffer next_buffer(Buffer previous) override {
    if (profile_ == nullptr) return {};
    if (previous.data == nullptr) return {profile_, sizeof(xray::ProfileHeader)};
    const char* block = static_cast<const char*>(previous.data) + previous.size;
    if (block == profile_ + size_) return {};
    xray::ProfileBlockHeader header;
    __builtin_memcpy(&header, block, sizeof header);
    return {block, header.size};
  }

  void flush(std::string_view ending) override {
    if (g_store.is_open()) {
      for_each_block(Block::Kind::kLane, [this](const Block&, uint32_t offset) {
        const Lane& lane = g_store.at<Lane>(offset);
        if (lane.outer == 0) log_.name_thread(lane.tid, lane.name);
      });
      if (g_store.header().lost_calls != 0) log_.note_no_room(g_store.file);
      g_store.forget();
      // What LLVM's format cannot hold stays a recording, which loses nothing.
      if (profile_ != nullptr && whole_)
        LogFile::replace_with(g_store.file,
                              [](const File& output) { return output.write({profile_, size_}); });
      else
        g_store.file.close();
      log_.close(ending);
    }
    release(profile_, kLargestProfile);
    profile_ = nullptr;
  }

  LogFile log_;
  static inline char* profile_ = nullptr;
  static inline uint64_t size_ = 0;
  bool in_memory_ = false, whole_ = false;
};

constinit ProfilingMode g_mode;

}  // namespace

Mode& profiling_mode() { return g_mode; }

}  // namespace xraykit::runtime
