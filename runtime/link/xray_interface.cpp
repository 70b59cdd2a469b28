// Each module's own __xray_ functions, which pass the call to the owner, starting the runtime if need be.
#include "runtime/link/services.h"
#include "runtime/xray/interface.h"

namespace xraykit::runtime {

#define XRAYKIT_FORWARD(result, name, parameters, arguments)          \
  extern "C" result __xray_##name parameters {                        \
    using Result = result;                                            \
    const Services* owner = join_runtime();                           \
    return owner != nullptr ? owner->xray->name arguments : Result(); \
  }
XRAYKIT_XRAY_INTERFACE(XRAYKIT_FORWARD)

}  // namespace xraykit::runtime
