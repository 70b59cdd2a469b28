// A recording: one process image's call trees, kept in a shared file mapping so that it survives SIGKILL.
//
// The file is a Header, then Blocks up to Header::used. It is little-endian, and records refer to each other
// by file offset. Space is zero until written, and each record has one field that is stored last and marks
// it whole, so the file can be read at any instant. Times are clock ticks since Header::origin_ns.
#pragma once

#include <cstdint>
#include <string_view>

namespace xraykit::formats::recording {

inline constexpr std::string_view kMagic = "XRAYKREC";
inline constexpr std::string_view kSuffix = ".xraykit";
inline constexpr uint32_t kVersion = 1;

// What the hooks cost, in 1/256 ticks a call. "Inside" is the part that falls within the call's own time.
struct Calibration {
  static constexpr uint32_t kScale = 256;
  uint32_t untimed;
  uint32_t timed, timed_inside;
  uint32_t sampled, sampled_inside;  // Dearer than a run of timed calls: the branches to it mispredict.
  uint32_t untimed_among_many;       // With a thousand paths in use rather than one. Zero if not measured.
};

enum class Ending : uint32_t { kNone, kExit, kExec };

struct Header {
  enum Flag : uint32_t {
    kHasSleds = 1,
    kPatchFailed = 2,
    kFilterFailed = 4,
    kPaused = 8,      // The program paused recording at some point.
    kTakenOver = 16,  // The program drove the XRay interface itself, which ended this recording.
    kPortableHooks = 32,
  };
  static constexpr uint32_t kCalibrations = 32;

  char magic[8];
  uint32_t version;
  uint32_t used;
  uint32_t pid, parent_pid;
  Ending ending;
  uint32_t flags;
  uint32_t growth_error;       // The errno that stopped the file from growing, if any.
  uint32_t calibration_count;  // Ever taken; `calibrations` is a ring.
  uint64_t size_limit;
  uint64_t origin_ns;  // CLOCK_MONOTONIC.
  uint64_t origin_unix_ns;
  uint64_t ticks_per_second;
  uint64_t start, end;
  uint64_t lost_calls;  // For which there was no room at all.
  uint64_t dropped_marks;
  uint64_t reserved[3];
  Calibration calibrations[kCalibrations];
};

struct Block {
  enum class Kind : uint32_t {
    kLane = 1,
    // Arrays that belong to the lane at `owner`.
    kNodes,
    kBins,
    kSpans,
    kFrames,
    // A Text record.
    kProgram,
    kArguments,
    kFilter,
    kModule,      // `owner` is its number. The text is the build id in hex, a space, and the path.
    kSpanName,    // `owner` is its number.
    kCaseName,    // Likewise.
    kThreadName,  // `owner` is the tid of a finished thread whose lane was used again.
    kMark,        // `owner` is the tid.
  };

  Kind kind;
  uint32_t size;  // With this header; a multiple of kAlignment.
  uint32_t owner;
  uint32_t next;  // Links a lane's span blocks, for the writer.
  uint32_t reserved[4];

  static constexpr uint32_t kAlignment = 32;
};

struct Text {
  uint64_t time;    // Stored last.
  uint64_t length;  // The bytes follow.
};

// The state of one thread, or of several short ones in turn.
struct Lane {
  uint32_t tid;
  uint32_t threads;
  uint32_t outer;   // Non-zero for the calls of signal handlers that interrupted a hook in that lane.
  uint32_t frames;  // The Block that holds the open stack.
  char name[16];
  uint64_t last_activity;
  uint64_t shortest_span;  // Spans below it are dropped, and their slots are free.
  uint64_t dropped_bins;
  uint64_t is_calibration;
};

// Where code is: a module's number and a link-time address, or the number of a named span.
struct Site {
  static constexpr unsigned kModuleShift = 48;
  static constexpr uint64_t kNamed = 0x3fff, kUnknownModule = 0x3ffe, kTransparent = 0x3ffd;

  static constexpr uint64_t pack(uint64_t module, uint64_t address) {
    return module << kModuleShift | address;
  }
  static constexpr uint64_t module(uint64_t site) { return site >> kModuleShift; }
  static constexpr uint64_t address(uint64_t site) { return site & ((uint64_t{1} << kModuleShift) - 1); }
};

// One call path. A kTransparent node is no call: its children belong to its parent.
struct Node {
  enum Flag : uint16_t {
    // Stands for all calls of its function from the function of `parent` that found no room in the tree.
    kFolded = 1,
    kHot = 2,        // Has had enough calls to be sampled, if they are short.
    kSurprised = 4,  // Has had a sample far longer than the rest.
  };

  static constexpr uint64_t kOneCall = 256;

  constexpr uint64_t count() const { return calls / kOneCall; }
  constexpr uint64_t to_skip() const { return calls % kOneCall; }
  constexpr void skip(uint64_t untimed_calls) { calls += untimed_calls - to_skip(); }

  uint64_t calls;    // The count, over a low byte that says how many are to go before the next timed one.
  uint64_t context;  // For the writer: what it looks this node's callees up under.
  uint64_t site;     // Stored last.
  uint32_t parent;
  uint16_t period;  // One call in this many is timed.
  uint16_t flags;
  uint32_t recent_ticks;
  uint32_t short_bins;  // For the writer: a run of Bins, one for each of the lowest buckets.
  uint32_t sampled_calls;
  uint32_t long_time;  // For the writer: in calls that spanned a tick by their own doing, in 4,096s of ticks.
  uint64_t exact_calls, exact_ticks;       // Calls that stand for themselves alone.
  uint64_t sampled_weight, sampled_ticks;  // Sums of period, and of period times duration.
  uint64_t min, max;
  // Time in folded callees; for a folded node, time inside another call of its own function.
  uint64_t folded_ticks;
  uint64_t tracer_ticks;  // Of its self time, spent on the tracer's rare work, such as growing the file.
};

// One bucket (formats/histogram.h) of the latencies of the function of `node`, over all its paths.
struct Bin {
  uint32_t node;
  uint32_t bucket;
  uint64_t calls;
};

struct Span {
  uint64_t start;
  uint64_t duration;  // Stored last.
  uint32_t node;
  uint32_t tid;
};

// An open call. Frame 0 is the thread's base, and the stack ends at the first frame with no slot.
struct Frame {
  enum Flag : uint64_t {
    kTimed = 1,
    kSampled = 2,      // Timed on behalf of its node's period.
    kResumed = 4,      // Began elsewhere (before a fork or a fiber switch): adds time, but is no new call.
    kSeenTick = 8,     // The coarse clock moved while it was open.
    kCloseGuess = 16,  // Not timed, but its start is known to within microseconds.
    kDrawn = 32,       // It and all its callers have a start, so it may go on the timeline.
    kNamedSpan = 64,
    kSpanEnded = 128,
    kFirstOnStack = 256,  // The frame below is on another stack.
    kWatched = 512,       // Only forces its exit off the fast path.
  };
  static constexpr unsigned kFlagBits = 10;

  uint64_t slot;            // Where its return address lies. Stored last.
  uint32_t return_address;  // The low half; while the slot still holds it, the frame is taken to be alive.
  uint32_t tag;             // The low half of the function's address, for hooks that report no slot on exit.
  uint32_t node;
  uint32_t reserved;
  uint64_t context;
  uint64_t state;  // Start time << kFlagBits | flags. Zero for a call that needs only counting.

  constexpr uint64_t start() const { return state >> kFlagBits; }
  constexpr bool has(uint64_t flags) const { return (state & flags) != 0; }
  constexpr void set_start(uint64_t ticks) { state = ticks << kFlagBits | (state & ((1 << kFlagBits) - 1)); }
};

static_assert(sizeof(Header) == 896 && sizeof(Header) % Block::kAlignment == 0);
static_assert(sizeof(Block) == 32 && sizeof(Lane) == 64 && sizeof(Node) == 112 && sizeof(Bin) == 16);
static_assert(sizeof(Span) == 24 && sizeof(Frame) == 40 && sizeof(Text) == 16);

}  // namespace xraykit::formats::recording
