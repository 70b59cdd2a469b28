#include "launch/cc/toolchain.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "launch/cc/cache.h"
#include "launch/installation.h"
#include "support/error.h"
#include "support/mapped_file.h"
#include "support/output.h"
#include "support/parallel.h"
#include "support/subprocess.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

#if defined(__x86_64__)
constexpr std::string_view kNativeProcessor = "x86_64";
#elif defined(__aarch64__)
constexpr std::string_view kNativeProcessor = "aarch64";
#else
constexpr std::string_view kNativeProcessor = "other";
#endif

fs::path find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  const bool is_path = name.contains('/');
  for (const fs::path directory :
       is_path ? Words{"."} : split_words(path != nullptr ? path : "/usr/bin:/bin", ":")) {
    if (access((directory / name).c_str(), X_OK) == 0 && is_regular_file(directory / name))
      return canonical(directory / name);
  }
  throw Error("cannot find the compiler '{}'; install it, or give its path", name);
}

// A wrapper such as mpicc can start another compiler each time, so its answer is not kept.
bool is_compiler_itself(const fs::path& program) {
  const std::string name = program.filename();
  const auto mentions = [&](const char* word) { return name.contains(word); };
  return std::ranges::any_of(std::array{"gcc", "g++", "clang"}, mentions) &&
         !MappedFile(program).bytes().starts_with("#!");
}

Target parse_identity(std::string_view output) {
  const Words words = split_words(output);
  const auto marker = std::ranges::find(words, "xraykit_target");
  if (words.end() - marker < 4) return {"other", "other"};
  return {marker[1], marker[2], std::atoi(marker[3].c_str())};
}

void write_file(const fs::path& path, std::string_view text) {
  Output output(path, Output::Placement::kDirect);
  output.write(text);
  output.commit();
}

Words flags_in(const std::string& file) {
  return split_words(MappedFile(runtime_source_directory() / file).bytes());
}

std::string c_string_literal(std::string_view text) {
  std::string literal;
  for (const unsigned char byte : text) literal += fmt::format("\\{:03o}", byte);
  return '"' + literal + '"';
}

}  // namespace

Toolchain::Toolchain(const Invocation& invocation)
    : command_(Words{invocation.compiler} + invocation.target_flags) {
  const fs::path program = find_program(command_.front());
  const fs::path probe = runtime_source_directory() / "identify_compiler.txt";
  const auto identify = [&] { return output_of(command_ + Words{"-E", "-P", "-x", "c", probe}); };
  // Clang takes its target from the name that it is called by.
  cache_key_ = Words{fs::path(invocation.compiler).filename(), file_stamp(program), file_stamp(probe)} +
               invocation.target_flags;
  if (is_compiler_itself(program)) {
    const auto make = [&](const fs::path& file) { write_file(file, identify()); };
    target_ = parse_identity(MappedFile(cached_file(cache_key_, "identity", make)).bytes());
  } else {
    target_ = parse_identity(identify());
  }
}

Words Toolchain::instrument_flags(const FlagTable& table) const {
  Words flags = table.flags("instrument", target_);
  if (flags.empty() || (target_.compiler == "clang" && target_.major_version < 14))
    throw Error(
        "cannot instrument with '{}': that takes GCC, or clang 14 or later, compiling for 64-bit Linux on "
        "x86-64 or AArch64. Choose one of those with CC and CXX in a fresh build directory, or set "
        "SANITIZER=off.",
        fmt::join(command_, " "));
  return flags;
}

void Toolchain::build_empty_program(const Words& command, const Words& flags) const {
  cached_file(cache_key_ + command + flags, "it-builds", [&](const fs::path& mark) {
    const fs::path source = mark.parent_path() / "main.c";
    write_file(source, "int main(void) { return 0; }\n");
    output_of(command + Words{source, "-x", "none"} + flags + Words{"-o", mark.parent_path() / "main.out"});
    write_file(mark, "");
  });
}

Words Toolchain::processor_flags() const { return flags_in("compile_flags_" + target_.processor + ".txt"); }

fs::path Toolchain::runtime_archive() const {
  if (target_.processor == kNativeProcessor) return native_runtime_archive();
  // The native archive changes whenever the sources do.
  return cached_file(cache_key_ + Words{target_.processor, file_stamp(native_runtime_archive())},
                     "libxraykit_runtime.a", [&](const fs::path& archive) { build_runtime(archive); });
}

void Toolchain::build_runtime(const fs::path& archive) const {
  const fs::path directory = runtime_source_directory();
  Words sources, objects;
  for (const fs::path& file : fs::recursive_directory_iterator(directory)) {
    if (file.extension() != ".cpp") continue;
    sources.push_back(file);
    objects.push_back(archive.parent_path() / fmt::format("{}-{}.o", objects.size(), file.stem().string()));
  }
  const Words compile = command_ + flags_in("compile_flags.txt") + processor_flags() +
                        Words{"-I", directory.parent_path(), "-c"};
  try {
    parallel_for(sources.size(), [&](size_t index, unsigned) {
      output_of(compile + Words{sources[index], "-o", objects[index]});
    });
  } catch (const Error& error) {
    throw Error(
        "cannot build the runtime for {}, which takes that target's C++20 compiler and headers "
        "(Debian: g++-{}-linux-gnu); {}",
        target_.processor, target_.processor == "x86_64" ? "x86-64" : target_.processor, error.what());
  }
  const Words archiver = split_words(output_of(command_ + Words{"-print-prog-name=ar"}), "\n");
  output_of(Words{archiver.back(), "rcs", archive} + objects);
}

fs::path Toolchain::analyzer_path_object() const {
  const std::string analyzer = analyzer_executable();
  return cached_file(Words{analyzer} + processor_flags(), "analyzer_path.o", [&](const fs::path& object) {
    const fs::path source = object.parent_path() / "analyzer_path.c";
    write_file(source, fmt::format("__attribute__((weak, visibility(\"hidden\"))) "
                                   "const char xraykit_analyzer_path[] = {};\n",
                                   c_string_literal(analyzer)));
    output_of(command_ + processor_flags() + Words{"-fPIC", "-c", "-x", "c", source, "-o", object});
  });
}

}  // namespace xraykit
