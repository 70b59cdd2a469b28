// The few lines that follow a test run.
#pragma once

#include <string>

#include "model/run.h"
#include "report/view.h"

namespace xraykit {

std::string summarise(const Run& run, const ViewOptions& view);

}  // namespace xraykit
