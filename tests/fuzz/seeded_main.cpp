// The quick, repeatable run of a fuzz target, with no need of a sanitizer build.
// Usage: xraykit_seeded_fuzz TARGET ROUNDS SEED_FILE...   Prints how many inputs were accepted and refused.
#include <fmt/format.h>

#include <array>
#include <random>
#include <string>

#include "support/mapped_file.h"
#include "targets.h"

namespace {

// Cuts it short, or plants a random byte or an extreme number. Most places are near a byte that is not zero.
void mutate(std::string& bytes, std::mt19937_64& random) {
  constexpr std::array<uint64_t, 6> kExtremes = {0, 1, INT32_MAX, UINT32_MAX, INT64_MAX, UINT64_MAX};
  if (bytes.empty()) return;
  size_t at = random() % bytes.size();
  at = std::min(bytes.find_first_not_of('\0', at), bytes.size() - 1);
  const uint64_t extreme = kExtremes[random() % kExtremes.size()];
  const uint64_t choice = random() % 8;
  if (choice == 0)
    bytes.resize(at);
  else if (choice < 4)
    bytes.replace(at, 4U << choice % 2, reinterpret_cast<const char*>(&extreme), 4U << choice % 2);
  else
    bytes[at] = static_cast<char>(random());
}

}  // namespace

int main(int argc, char** argv) {
  const xraykit::fuzz::Target target = xraykit::fuzz::find_target(argc > 3 ? argv[1] : "");
  std::mt19937_64 random(1);
  const int rounds = std::stoi(argv[2]);
  int accepted = 0;
  for (int round = 0; round < rounds; ++round) {
    std::string bytes(xraykit::MappedFile(argv[3 + round % (argc - 3)]).bytes());
    for (uint64_t changes = 1 + random() % 4; changes > 0; --changes) mutate(bytes, random);
    accepted += xraykit::fuzz::run_target(target, bytes) ? 1 : 0;
  }
  fmt::print("{} {}\n", accepted, rounds - accepted);
}
