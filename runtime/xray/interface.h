// XRay's C interface, as the owning copy of the runtime implements it.
#pragma once

#include "runtime/xray/abi.h"

namespace xraykit::runtime {

namespace interface {
#define XRAYKIT_DECLARE(result, name, parameters, arguments) result name parameters;
XRAYKIT_XRAY_INTERFACE(XRAYKIT_DECLARE)
#undef XRAYKIT_DECLARE
}  // namespace interface

struct XRayServices {
#define XRAYKIT_POINTER(result, name, parameters, arguments) result(*name) parameters = interface::name;
  XRAYKIT_XRAY_INTERFACE(XRAYKIT_POINTER)
#undef XRAYKIT_POINTER
};

}  // namespace xraykit::runtime
