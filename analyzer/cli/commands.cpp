#include "cli/commands.h"

namespace xraykit {

// Each is defined in the file of its name under commands/.

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands = {
      // Building and running.

      // Reports.

      // Traces.

      // The compiler's time.

      // Run by our own hooks.
  };
  return commands;
}

}  // namespace xraykit
