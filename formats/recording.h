// A recording: one process image's calls, kept in a shared file mapping so that it survives SIGKILL.
//
// The file is a Header, then Blocks up to Header::used. It is little-endian, and records refer to each other
// by file offset. Space is zero until written, and each record has one field that is stored last and marks
// it whole, so the file can be read at any instant. Times are clock ticks since Header::origin_ns.
//
// The header and each record may be longer than they are here, and there may be other kinds of block. A
// reader skips what it does not know. That is where the runtime keeps its working state, and how a later
// release adds to the format without a new version. docs/timing.md explains what the figures mean.
#pragma once

#include <cstdint>
#include <string_view>

namespace xraykit::formats::recording {

inline constexpr std::string_view kMagic = "XRAYKREC";
inline constexpr std::string_view kSuffix = ".xraykit";
inline constexpr uint32_t kVersion = 2;

// What the hooks add to one call, as measured in the traced process, in 1/256 ticks. Zero if not measured.
struct HookCosts {
  static constexpr uint32_t kScale = 256;
  uint32_t timed;
  uint32_t cheap;
  uint32_t bare;
  uint32_t plain;  // What a call of an empty function takes by itself.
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
    kCasesMixed = 64,       // For lack of room, some calls are booked to the wrong test case.
    kStackCut = 128,        // For lack of room, some calls were counted without a Frame.
    kChildLost = 256,       // A process that was started from this one could not make its recording.
    kModuleLost = 512,      // A library found no room among the modules, so its calls were not seen.
    kChildUntraced = 1024,  // An instrumented program was started from this one without its XRAYKIT_DIR.
  };

  char magic[8];
  uint32_t version;
  uint32_t used;
  uint32_t pid, parent_pid;
  Ending ending;
  uint32_t flags;
  uint32_t growth_error;  // The errno that stopped the file from growing, if any.
  uint32_t size;          // Where the first block begins.
  uint64_t origin_ns;     // CLOCK_MONOTONIC.
  uint64_t origin_unix_ns;
  uint64_t ticks_per_second;
  uint64_t start, end;
  uint64_t lost_calls;  // For which there was no room at all.
  uint64_t dropped_marks, dropped_waits;
  uint64_t test_case;  // The site of the case that is running, or zero.
  HookCosts costs;
  uint32_t test_pid;    // The test runner's child from which this process descends, or zero.
  uint32_t end_status;  // kHasEnded and the wait status, once the process or the watcher knows that.
};
inline constexpr uint32_t kHasEnded = 1 << 16;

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
    // What the counters of the lane at `owner` (or, for zero, the shared ones) gained during one test case.
    // The text is LEB128 numbers: the case's site or zero, then pairs of a step in the index and the calls.
    kTally,
    // More arrays of a lane.
    kWaits,
    kCounters,  // A lane that outgrows one gets another, and they add up.
    // An array of the process.
    kCountedFunctions,
    // A Text record: what the loader added to the addresses of module `owner`, in decimal.
    kModuleBias,
    kRecentCalls,  // An array of one RecentCalls, which belongs to the lane at `owner`.
    // More Text records.
    kIncident,       // `owner` is the tid. formats/incident.h has the text.
    kIncidentCalls,  // The RecentCalls of thread `owner`, as they were at its last incident.
    kCaseVerdict,    // `owner` is the number of the case's name. The text is "passed", "failed" or "skipped".
    kLast = kCaseVerdict,
  };

  Kind kind;
  uint32_t size;  // With this header.
  uint32_t owner;
  uint32_t record_size;  // In an array.
};

struct Text {
  uint64_t time;    // Stored last.
  uint64_t length;  // The bytes follow.
};

enum class WaitKind : uint32_t {
  kNone,
  kOther,
  kSleep,
  kLock,
  kCondition,
  kJoin,
  kChild,
  kIo,
  kVacant,  // No wait: the time between two threads of one lane.
};

// A thread's use of the processor so far, as seen from outside it.
struct Sighting {
  uint64_t at_ns;  // CLOCK_MONOTONIC.
  uint64_t cpu_ns;
  uint64_t queued_ns;  // Ready to run, and waiting for a processor.
  uint64_t tid;
};

// The state of one thread, or of several short ones in turn.
struct Lane {
  uint32_t tid;
  uint32_t threads;
  uint32_t outer;   // Non-zero for the calls of signal handlers that interrupted a hook in that lane.
  uint32_t frames;  // The Block that holds the open stack.
  char name[16];
  uint64_t last_activity;  // Nodes hold its time up to here.
  uint64_t shortest_span;  // Spans below it are dropped, and their slots are free.
  uint64_t dropped_bins;
  uint64_t test_case;           // The site of the case whose calls are not yet in a tally, or zero.
  uint64_t start, end;          // Its first thread's first call, and its latest thread's end or zero.
  uint64_t checked_at, cpu_ns;  // When the thread last read its own CPU clock, and what that said.
  uint64_t queued;  // How much of its time in the run queue is in nodes, as time off the processor.
  Sighting sighting;
  WaitKind blocking;  // The kind of blocking function that it has called since `last_activity`.
  // For that call: the low half of its return address, and what it waits for, if that is known:
  // the address of a lock, or the handle of the thread that it joins.
  uint32_t blocked_from;
  uint64_t awaited;
  uint64_t holder_tid;  // Of that lock, or zero.
  uint64_t handle;      // Its own pthread_t.
};

// A thread's latest calls, in two rings, so that a hot loop cannot push the rare calls out. Call number N of
// each kind lies at N modulo its ring's size.
struct RecentCalls {
  static constexpr uint32_t kCounted = 512, kTimed = 4096;
  struct Timed {
    static constexpr unsigned kNodeBits = 28;
    static constexpr Timed of(uint32_t node, uint64_t counted) { return {counted << kNodeBits | node / 8}; }
    constexpr uint32_t node() const { return static_cast<uint32_t>(word % (1 << kNodeBits) * 8); }
    // How many counted calls lie between this one and the moment when there had been `counted` in all.
    constexpr uint64_t counted_until(uint64_t counted) const {
      return ((counted << kNodeBits) - (word >> kNodeBits << kNodeBits)) >> kNodeBits;
    }
    uint64_t word;
  };

  uint64_t counted_calls, timed_calls;
  uint32_t counted[kCounted];  // Indexes of CountedFunctions. The standard library's may be left out.
  Timed timed[kTimed];         // The start of a test case counts as one.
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
  enum Flag : uint32_t {
    // Stands for all calls of its function from the function of `parent` that found no room in the tree.
    kPathless = 1,
  };
  // Most paths have one call. So above this many bits, `flags` has the bucket of one call that is in no Bin,
  // plus one.
  static constexpr unsigned kFlagBits = 16;

  uint64_t site;  // Stored last.
  uint32_t parent;
  uint32_t flags;
  uint64_t calls;     // Those that were timed. The others are in their function's counter.
  uint64_t self;      // Wall time without callees.
  uint64_t min, max;  // Of one call, with callees. `min` is the larger while no call has been measured.
  uint64_t samples, sampled_calls;  // Counted calls that were measured, and how many they stand for.
  // Parts of `self`: off the processor; of that, asleep or blocked; and the tracer's rare work.
  uint64_t off_cpu, waited, tracer;
  // Time in pathless callees. For a pathless node, its time with callees, outside other calls of its
  // function.
  int64_t pathless;
  uint64_t first_call, last_call;  // When the first and the last timed call began.
};

// A function whose calls may be counted without a path: at `index` in a lane's counters, or else here.
struct CountedFunction {
  enum Flag : uint32_t { kBare = 1 };  // Its calls take no frame, so their time is their caller's.

  uint64_t site;  // Stored last.
  uint32_t index;
  uint32_t flags;
  uint64_t shared_calls;
};

struct Counter {
  static constexpr unsigned kCallBits = 48;  // The rest is the writer's.

  constexpr uint64_t calls() const { return word & ((uint64_t{1} << kCallBits) - 1); }

  uint64_t word;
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

struct Wait {
  uint64_t start;
  uint64_t duration;  // Until the thread ran again. Stored last.
  uint64_t waited;    // Without its time in the run queue.
  uint32_t node;
  WaitKind kind;
};

// An open call. Frame 0 is the thread's base, and the stack ends at the first frame with no slot.
struct Frame {
  enum Flag : uint64_t {
    kPlaced = 1,   // It has a start, and `node` is valid. That is zero if the tree had no room.
    kTimed = 2,    // Its node has counted it.
    kResumed = 4,  // Began elsewhere (before a fork or a fiber switch): adds time, but is no new call.
  };
  static constexpr unsigned kFlagBits = 10;  // The others are the writer's.

  uint64_t slot;            // Where its return address lies. Stored last.
  uint32_t function;        // Without a node: the index of a CountedFunction.
  uint32_t return_address;  // The low half.
  uint64_t state;           // Start time << kFlagBits | flags.
  uint32_t node;
  uint32_t pool;  // The node that gets the time while this frame is on top: see docs/timing.md.

  constexpr uint64_t start() const { return state >> kFlagBits; }
  constexpr bool has(uint64_t flags) const { return (state & flags) != 0; }
};

static_assert(sizeof(Header) == 136 && sizeof(Block) == 16 && sizeof(Text) == 16 && sizeof(Lane) == 168);
static_assert(sizeof(Node) == 112 && sizeof(CountedFunction) == 24 && sizeof(Bin) == 16);
static_assert(sizeof(Span) == 24 && sizeof(Wait) == 32 && sizeof(Frame) == 32);

}  // namespace xraykit::formats::recording
