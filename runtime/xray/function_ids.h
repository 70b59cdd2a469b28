// The id under which a function appears in XRay's logs and handlers.
//
// A function with sleds has LLVM's id. Any other (GCC's, a named span, one in a module whose number does not
// fit an FDR record) gets the next free id of the executable's range, and the log's companion explains it.
#pragma once

#include "formats/xray_log.h"
#include "runtime/core/patcher.h"
#include "runtime/core/sink.h"

namespace xraykit::runtime {

inline constexpr uint32_t kLoggableIds = uint32_t{1} << formats::xray::FdrFunctionRecord::kFunctionBits;

struct ExtraId {
  uint32_t id;
  const Module* module;  // Null for a span.
  uint64_t address;      // Link-time; or the span's key.
  ExtraId* next;
};

void start_function_ids();
const ExtraId* first_extra_id();

// Zero for a function that the name filter leaves out, or if ids have run out.
uint32_t id_of_key(uint64_t key);
uint32_t id_of_site(const Module& module, uint64_t address);

}  // namespace xraykit::runtime
