#include "support/project_paths.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  std::error_code failure;
  const fs::path real = fs::weakly_canonical(path, failure);
  return failure ? path.lexically_normal() : real;
}

// Empty unless `path` lies inside `root`.
fs::path inside(const fs::path& root, const fs::path& path) {
  const fs::path relative = path.lexically_relative(root);
  return relative.empty() || *relative.begin() == ".." ? fs::path() : relative;
}

}  // namespace

ProjectPaths::ProjectPaths(const fs::path& root) {
  if (root.empty()) return;
  root_ = fs::absolute(root).lexically_normal();
  real_root_ = real_path(root_);
}

std::string ProjectPaths::tidy(const fs::path& path) const {
  if (!path.is_absolute()) return path.lexically_normal();
  if (const fs::path relative = inside(root_, path.lexically_normal()); !relative.empty()) return relative;
  // Links matter: "/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include" is /usr/include.
  const fs::path real = real_path(path);
  const fs::path relative = inside(real_root_, real);
  return relative.empty() ? real : relative;
}

const std::string& ProjectPaths::shorten(const std::string& path) {
  const auto [entry, added] = known_.try_emplace(path);
  if (added) entry->second = tidy(path);
  return entry->second;
}

}  // namespace xraykit
