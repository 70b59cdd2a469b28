// Turns XRay's function ids into functions.
#pragma once

#include <filesystem>
#include <vector>

#include "model/trace.h"
#include "read/xray/companion.h"
#include "symbols/symbolizer.h"

namespace xraykit {

// Uses the companion where there is one. Of `maps`, the libraries built with -fxray-shared stand for objects
// 1, 2 and so on, and the last of the others for the executable. Without a companion, names are llvm-xray's:
// "#12" for an id in no map, and "@(245a0)" for an address with no symbol. `symbolizer` outlives the result.
FunctionNamer function_namer(Companion companion, const std::vector<std::filesystem::path>& maps,
                             Symbolizer& symbolizer);

// The same for one module's map, whatever it is.
FunctionNamer function_namer(const std::filesystem::path& map, Symbolizer& symbolizer);

}  // namespace xraykit
