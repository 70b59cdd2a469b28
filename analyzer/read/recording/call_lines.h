// Finds the line from which each open call made the next one.
//
// A frame holds the low half of its return address, which lies just past that call. It is believed only if it
// lies inside the caller. It does not where uninstrumented code came in between, as with a callback from
// qsort.
#pragma once

#include <map>

#include "read/recording/site_names.h"

namespace xraykit::recording {

class CallLines {
 public:
  // For a profile that has its one process. One that ended in the usual way gets no lines.
  CallLines(const Contents& contents, const SiteNames& names, const Profile& profile, Symbolizer& symbolizer);

  // Zero if it is not known.
  uint32_t find(FunctionId caller, uint32_t return_address) const;

  // The variable of one of the process's modules that lies at `address`, or else that address.
  std::string variable_at(uint64_t address) const;

 private:
  struct Module {
    ModuleId id;
    uint64_t bias = 0;
  };

  const FunctionTable& functions_;
  Symbolizer& symbolizer_;
  std::map<uint32_t, Module> modules_;         // By number.
  std::multimap<FunctionId, uint32_t> homes_;  // An inline function can be in several modules.
};

}  // namespace xraykit::recording
