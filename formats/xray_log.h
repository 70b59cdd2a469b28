// The layouts of LLVM XRay's three kinds of log. All integers are little-endian.
//
// LLVM's runtime leaves junk in padding, so readers ignore it. Ours zeroes it, and a process that was killed
// leaves holes: all-zero records in a basic log, and zero bytes between and after FDR buffers.
#pragma once

#include <cstdint>

namespace xraykit::formats::xray {

// Basic and FDR logs start with this. There is no magic number.
struct FileHeader {
  static constexpr uint32_t kConstantTsc = 1, kNonstopTsc = 2;

  uint16_t version;
  uint16_t type;  // kBasicLog or kFdrLog.
  uint32_t flags;
  uint64_t ticks_per_second;  // 0 if unknown.
  uint64_t fdr_buffer_size;
  uint64_t padding;
};
static_assert(sizeof(FileHeader) == 32);

inline constexpr uint16_t kBasicLog = 0, kFdrLog = 1;
inline constexpr uint16_t kBasicVersion = 3, kFdrVersion = 5;  // The newest, which we write.

// What a function record says, in both kinds of log.
enum class CallKind : uint8_t { kEnter, kExit, kTailExit, kEnterWithArgument };

// A function of a shared library has the id `object << kObjectShift | function`. The executable is object 0.
inline constexpr unsigned kObjectShift = 24;

// Basic mode: 32-byte records, in order within a thread but not between threads.

inline constexpr uint16_t kFunctionRecord = 0, kArgumentRecord = 1;
// Ours alone: the type of a record while it is being written, which a kill may leave. It is a hole too.
inline constexpr uint16_t kUnfinishedRecord = 0xffff;

struct BasicFunctionRecord {
  uint16_t type;  // kFunctionRecord.
  uint8_t cpu;
  CallKind kind;
  int32_t function;
  uint64_t tsc;
  uint32_t tid;
  uint32_t pid;  // From version 3.
  uint64_t padding;
};
static_assert(sizeof(BasicFunctionRecord) == 32);

// From version 2. It follows the function record that it belongs to.
struct BasicArgumentRecord {
  uint16_t type;  // kArgumentRecord.
  uint16_t padding;
  int32_t function;
  uint32_t tid;
  uint32_t pid;
  uint64_t argument;
  uint64_t more_padding;
};
static_assert(sizeof(BasicArgumentRecord) == 32);

// FDR mode: buffers of one thread each, in ring-slot order. A buffer is an extents record, then new buffer,
// wall time, pid and new CPU records, then any others. Bit 0 of a record's first byte is set for metadata.

struct FdrFunctionRecord {
  static constexpr unsigned kFunctionBits = 28;

  static constexpr FdrFunctionRecord of(CallKind kind, uint32_t function, uint32_t delta) {
    return {function << 4 | static_cast<uint32_t>(kind) << 1, delta};
  }
  constexpr CallKind kind() const { return static_cast<CallKind>(word >> 1 & 7); }
  constexpr uint32_t function() const { return word >> 4; }

  uint32_t word;
  uint32_t delta;  // Advances the running TSC.
};
static_assert(sizeof(FdrFunctionRecord) == 8);

// The first byte of a metadata record.
enum class FdrTag : uint8_t {
  kNewBuffer = 0x01,
  kEndOfBuffer = 0x03,  // Version 1 only.
  kNewCpu = 0x05,
  kTscWrap = 0x07,
  kWallTime = 0x09,
  kCustomEvent = 0x0b,
  kArgument = 0x0d,
  kExtents = 0x0f,  // From version 2.
  kTypedEvent = 0x11,
  kPid = 0x13,  // From version 3.
};

inline constexpr unsigned kFdrMetadataSize = 16;

#pragma pack(push, 1)
struct FdrExtents {
  FdrTag tag = FdrTag::kExtents;
  uint64_t size = 0;  // Of the buffer that follows, this record excluded.
  uint8_t padding[7] = {};
};

struct FdrNewBuffer {
  FdrTag tag = FdrTag::kNewBuffer;
  uint32_t tid = 0;
  uint8_t padding[11] = {};
};

struct FdrWallTime {
  FdrTag tag = FdrTag::kWallTime;
  uint64_t seconds = 0;  // CLOCK_MONOTONIC.
  uint32_t microseconds = 0;
  uint8_t padding[3] = {};
};

struct FdrPid {
  FdrTag tag = FdrTag::kPid;
  uint32_t pid = 0;
  uint8_t padding[11] = {};
};

// This and FdrTscWrap set the running TSC.
struct FdrNewCpu {
  FdrTag tag = FdrTag::kNewCpu;
  uint16_t cpu = 0;
  uint64_t tsc = 0;
  uint8_t padding[5] = {};
};

struct FdrTscWrap {
  FdrTag tag = FdrTag::kTscWrap;
  uint64_t tsc = 0;
  uint8_t padding[7] = {};
};

// Follows a function record, or another argument.
struct FdrArgument {
  FdrTag tag = FdrTag::kArgument;
  uint64_t value = 0;
  uint8_t padding[7] = {};
};

// An event's `size` bytes of payload follow it, unaligned. llvm-xray refuses a size below 1.
struct FdrCustomEvent {
  FdrTag tag = FdrTag::kCustomEvent;
  int32_t size = 0;
  int32_t delta = 0;
  uint8_t padding[7] = {};
};

// Before version 5. It leaves the running TSC alone.
struct FdrOldCustomEvent {
  FdrTag tag = FdrTag::kCustomEvent;
  int32_t size = 0;
  uint64_t tsc = 0;
  uint16_t cpu = 0;
  uint8_t padding[1] = {};
};

struct FdrTypedEvent {
  FdrTag tag = FdrTag::kTypedEvent;
  int32_t size = 0;
  int32_t delta = 0;
  uint16_t type = 0;
  uint8_t padding[5] = {};
};
#pragma pack(pop)

template <typename... Records>
inline constexpr bool kAreFdrMetadata = ((sizeof(Records) == kFdrMetadataSize) && ...);
static_assert(kAreFdrMetadata<FdrExtents, FdrNewBuffer, FdrWallTime, FdrPid, FdrNewCpu, FdrTscWrap,
                              FdrArgument, FdrCustomEvent, FdrOldCustomEvent, FdrTypedEvent>);

// Profiling mode: a header, then a block for each thread. A block holds paths, parents first: 32-bit function
// ids from leaf to root, a zero id, then ProfilePathData (unaligned).

struct ProfileHeader {
  static constexpr uint64_t kMagic = 0x7872617970726f66, kVersion = 0x20180424;

  uint64_t magic = kMagic;
  uint64_t version = kVersion;
  uint64_t unix_nanoseconds = 0;
  uint64_t pid = 0;
};
static_assert(sizeof(ProfileHeader) == 32);

struct ProfileBlockHeader {
  uint32_t size;  // This header included.
  uint32_t number;
  uint64_t tid;
};
static_assert(sizeof(ProfileBlockHeader) == 16);

struct ProfilePathData {
  uint64_t count;
  uint64_t ticks;  // Callees included. The file does not hold the clock's rate.
};

}  // namespace xraykit::formats::xray
