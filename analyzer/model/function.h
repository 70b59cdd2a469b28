#pragma once

#include <tsl/robin_map.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xraykit {

using FunctionId = uint32_t;  // An index into a FunctionTable.

struct Function {
  enum class Kind : uint8_t {
    kCode,
    kSpan,      // Named by the program, or by a compiler's time trace.
    kTestCase,  // The span that a test framework's listener puts around one case.
    kPathless,  // Stands in a tree for the calls listed in Thread::pathless.
  };

  std::string symbol;  // Mangled. With `file`, the function's identity.
  std::string name;    // Demangled, whole.
  std::string file;    // Relative to the project when it lies inside it; empty if unknown.
  uint32_t line = 0;
  uint32_t column = 0;
  bool local = false;
  Kind kind = Kind::kCode;
  int32_t xray_id = 0;  // Its id in an XRay log, if it came from one.

  // Thousands of tests share a Function, and each asks for these. A copy may be changed, so it starts afresh.
  struct Remembered {
    Remembered() = default;
    Remembered(const Remembered&) {}
    Remembered& operator=(const Remembered&) { return value = 0, *this; }  // NOLINT(cert-oop54-cpp)
    mutable std::atomic<size_t> value = 0;
  };
  Remembered identity_hash, origin;  // The latter is what origin_of() found, plus one.
};

// As reports spell it: "test_case".
std::string_view kind_name(Function::Kind kind);

// Its symbol if that is a C++ one, else its name.
const std::string& mangled_name(const Function& function);

// Shared, because a run names each function once and thousands of tests then refer to it.
using FunctionRef = std::shared_ptr<const Function>;

// A function that is only a name.
FunctionRef named_function(std::string name, Function::Kind kind);

// The one function of Kind::kPathless.
const FunctionRef& pathless_function();

class FunctionTable {
 public:
  // The id of the function with this identity, added if it is new.
  FunctionId intern(const FunctionRef& function);
  std::optional<FunctionId> find(const Function& function) const;
  void reserve(size_t count);

  // Interns all of `other`; the result maps its ids to ours.
  std::vector<FunctionId> intern_all(const FunctionTable& other);

  // Puts another description in the place of a function. No two functions become one.
  void describe(FunctionId id, const FunctionRef& function);

  const Function& operator[](FunctionId id) const { return *functions_[id]; }
  const FunctionRef& ref(FunctionId id) const { return functions_[id]; }
  const std::vector<FunctionRef>& all() const { return functions_; }
  size_t size() const { return functions_.size(); }

 private:
  struct IdentityHash {
    size_t operator()(const Function* function) const;
  };
  struct SameIdentity {
    bool operator()(const Function* a, const Function* b) const;
  };

  std::vector<FunctionRef> functions_;
  tsl::robin_map<const Function*, FunctionId, IdentityHash, SameIdentity,
                 std::allocator<std::pair<const Function*, FunctionId>>, /*StoreHash=*/true>
      ids_;
};

}  // namespace xraykit
