#pragma once

#include "support/git.h"

namespace xraykit {

// The untracked files that someone wrote, as against what builds and test runs leave behind.
Words new_files(const Git& git);

}  // namespace xraykit
