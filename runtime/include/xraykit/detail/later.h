/* Lets a listener come before its framework's header, as it does when the build adds it with -include.
 *
 * Compilers instantiate function templates at the end of a file. So a template can ask then whether the file
 * turned out to use a framework, and see that framework exactly as the file has configured it.
 */
#if !defined(XRAYKIT_DETAIL_LATER_H) && defined(__cplusplus) && __cplusplus >= 201103L
#define XRAYKIT_DETAIL_LATER_H
#pragma GCC system_header

#include "../xraykit.h"

namespace xraykit_detail {
namespace {

struct ThisFile;

// `T`, but looked at only when a template is instantiated with some `File`.
template <typename T, typename File>
struct Later {
  typedef T Type;
};

// Of two overloads, that with Preferred is taken where it compiles.
struct Otherwise {};
struct Preferred : Otherwise {};

XRAYKIT_NEVER_TRACE inline bool is_first_listener(const void* framework, bool is_automatic) {
  return &xraykit_runtime_claim_listener != nullptr &&
         xraykit_runtime_claim_listener(framework, is_automatic) != 0;
}

}  // namespace
}  // namespace xraykit_detail

#endif
