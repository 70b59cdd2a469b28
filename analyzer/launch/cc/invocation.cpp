#include "launch/cc/invocation.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>

#include "support/response_files.h"

namespace xraykit {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::contains(choices, word);
}

bool is_launcher(const std::filesystem::path& program) {
  return is_one_of(program.filename().native(), {"ccache", "sccache", "buildcache", "distcc", "icecc"});
}

bool takes_next_word(std::string_view option) {
  return is_one_of(option, {"-o",
                            "-x",
                            "-D",
                            "-U",
                            "-I",
                            "-L",
                            "-l",
                            "-B",
                            "-T",
                            "-u",
                            "-e",
                            "-z",
                            "-MF",
                            "-MT",
                            "-MQ",
                            "-MJ",
                            "-include",
                            "-include-pch",
                            "-imacros",
                            "-isystem",
                            "-iquote",
                            "-idirafter",
                            "-isysroot",
                            "-iprefix",
                            "-iwithprefix",
                            "-iwithprefixbefore",
                            "-Xlinker",
                            "-Xassembler",
                            "-Xpreprocessor",
                            "-Xclang",
                            "-mllvm",
                            "-target",
                            "-rpath",
                            "-aux-info",
                            "-dumpbase",
                            "-dumpbase-ext",
                            "-dumpdir",
                            "--sysroot",
                            "--param",
                            "--config",
                            "--output"});
}

bool chooses_target(std::string_view option) {
  if (option.starts_with("-U__")) return true;  // The target is told by the compiler's own macros.
  return is_one_of(option.substr(0, option.find('=')), {"-target", "--target", "--sysroot", "--gcc-toolchain",
                                                        "--gcc-install-dir", "-m32", "-mx32", "-m64"});
}

bool stops_before_linking(std::string_view option) {
  // -r links, but into an object: the runtime joins at the final link.
  return is_one_of(option, {"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "--precompile", "--analyze",
                            "--compile", "--assemble", "--preprocess", "-Wl,-r", "-Wl,--relocatable",
                            "--version", "--help"}) ||
         option.starts_with("-print-") || option.starts_with("--print-");
}

bool names_linker_input(std::string_view option) {
  return std::ranges::any_of(split_words(option, ","), [](const std::string& part) {
    return part.starts_with("-l") ||
           (!part.starts_with('-') && (part.ends_with(".a") || part.ends_with(".o")));
  });
}

enum class InputKind : uint8_t { kSource, kHeader, kOther };

// `language` is the -x in force.
InputKind input_kind(const std::filesystem::path& file, std::string_view language) {
  if (language != "none") {
    if (language.ends_with("-header")) return InputKind::kHeader;
    const bool is_c_family =
        language == "c" || language.starts_with("c++") || language == "cpp-output" || language == "pcm";
    return is_c_family ? InputKind::kSource : InputKind::kOther;
  }
  const std::string extension = file.extension();
  if (is_one_of(extension, {".h", ".hh", ".hpp", ".hxx", ".h++", ".H", ".tcc"})) return InputKind::kHeader;
  const bool is_source =
      file == "-" || is_one_of(extension, {".c", ".i", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP",
                                           ".ii", ".cppm", ".ccm", ".cxxm", ".c++m", ".iim", ".pcm"});
  return is_source ? InputKind::kSource : InputKind::kOther;
}

// Gathers facts word by word; what they mean is known only at the end.
class Scanner {
 public:
  explicit Scanner(Invocation& invocation) : invocation_(invocation) {}

  void scan(const Words& words) {
    for (size_t index = 0; index < words.size(); ++index) {
      const std::string& word = words[index];
      if (word == "-" || !word.starts_with('-')) {
        see_input(word);
      } else if (takes_next_word(word) && index + 1 < words.size()) {
        const std::string& value = words[++index];
        if (chooses_target(word)) invocation_.target_flags += {word, value};
        if (word == "-x" || word == "-l") see_option(word + value);
        if (word == "-Xlinker") see_option("-Wl," + value);
      } else {
        if (chooses_target(word)) invocation_.target_flags.push_back(word);
        see_option(word);
      }
    }
    conclude();
  }

 private:
  void see_input(const std::string& file) {
    const InputKind kind = input_kind(file, language_);
    invocation_.compiles |= kind != InputKind::kOther;
    invocation_.compiles_pcm |= language_ == "none" ? file.ends_with(".pcm") : language_ == "pcm";
    has_linkable_input_ |= kind != InputKind::kHeader;
    const std::string extension = std::filesystem::path(file).extension();
    if (language_ == "none" ? is_one_of(extension, {".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP"})
                            : language_ == "c++")
      invocation_.cxx_sources.push_back(file);
  }

  void see_option(const std::string& option) {
    if (option.starts_with("-x")) language_ = option.substr(2);
    if (is_one_of(option, {"-fxray-instrument", "-fno-xray-instrument"}))
      invocation_.opts_out = option.starts_with("-fno-");
    if (is_one_of(option, {"-nostdlib", "-nodefaultlibs", "-nolibc"})) invocation_.default_libc = false;
    // Meson and libtool name whole archives inside -Wl.
    has_linkable_input_ |=
        option.starts_with("-l") || (option.starts_with("-Wl,") && names_linker_input(option));
    names_libc_ |= option == "-lc";
    is_shared_ |= is_one_of(option, {"-shared", "--shared", "-Wl,-shared", "-Wl,--shared"});
    makes_no_code_ |= is_one_of(option, {"-E", "-M", "-MM", "-fsyntax-only", "--analyze", "--preprocess"});
    stops_early_ |= stops_before_linking(option);
  }

  void conclude() {
    invocation_.freestanding = !invocation_.default_libc && !names_libc_;
    if (makes_no_code_) invocation_.cxx_sources.clear();
    if (has_linkable_input_ && !stops_early_)
      invocation_.link = is_shared_ ? Invocation::Link::kSharedLibrary : Invocation::Link::kExecutable;
  }

  Invocation& invocation_;
  std::string language_ = "none";
  bool has_linkable_input_ = false;
  bool names_libc_ = false;
  bool is_shared_ = false;
  bool stops_early_ = false;
  bool makes_no_code_ = false;
};

}  // namespace

Invocation parse_invocation(const Words& command) {
  const auto compiler = std::find_if_not(command.begin(), command.end() - 1, is_launcher);
  Invocation invocation{.launchers = {command.begin(), compiler},
                        .compiler = *compiler,
                        .arguments = {compiler + 1, command.end()}};
  Scanner(invocation).scan(expand_response_files(invocation.arguments));
  return invocation;
}

}  // namespace xraykit
