#include "affected/impact.h"

#include <fmt/format.h>

#include <algorithm>

#include "affected/changed_files.h"
#include "affected/generators.h"
#include "affected/hidden_callers.h"
#include "names/name_glob.h"

namespace xraykit {
namespace {

using Definition = SourceMap::Definition;

bool has_any_word(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return has_word(text, word); });
}

// Whether the linker acts on something in it, even if it never runs.
bool places_data(const SourceText& text, const Body& body, const Hunk& hunk) {
  const auto places = [](std::string_view line) {
    return has_word(line, "__section__") || line.contains(".pushsection") ||
           (has_word(line, "section") && has_any_word(line, {"__attribute__", "gnu"}));
  };
  for (uint32_t line = body.opens; line <= body.closes; ++line)
    if (places(text.code(line))) return true;
  return std::ranges::any_of(hunk.added, places);
}

class ImpactFinder {
 public:
  ImpactFinder(const Git& git, const SourceMap& map)
      : git_(git), map_(map), old_(git, map.revision), generators_(old_) {
    for (const auto& [module, files] : map.files_by_module)
      for (const std::string& file : files) modules_by_file_[file].insert(module);
  }

  void add_change(const std::string& file, const Words& revisions) {
    if (!impact_.on_everything.empty()) return;
    if (!is_code(file) || map_.unsure.contains(file) || old_.is_embedded(file))
      return add_whole_file(file, "changed");
    const std::vector<Hunk> hunks = parse_hunks(git_.hunks(revisions, file));
    if (hunks.empty()) add_whole_file(file, "changed");
    add_build_steps(file);
    for (const Hunk& hunk : old_.text(file).changes_of_code(hunks)) add_hunk(file, hunk);
    for (const Hunk& hunk : hunks) add_renumbered(file, hunk);
  }

  // A macro, a type, a table or an initialiser in it may have changed.
  void add_whole_file(const std::string& file, const std::string& how) {
    if (!impact_.on_everything.empty()) return;
    add_build_steps(file);
    std::set<std::string> modules;
    for (const std::string& includer : is_code(file) ? old_.includers_of(file) : std::set<std::string>())
      if (const auto built = modules_by_file_.find(includer); built != modules_by_file_.end())
        modules.insert_range(built->second);
    if (modules.empty() || old_.is_embedded(file) || (is_header(file) && old_.forces_includes()))
      impact_.on_everything = fmt::format("may depend on {}, which {}", file, how);
    for (const std::string& module : modules)
      impact_.on_modules.emplace(module, fmt::format("loads code from {}, which {}", file, how));
    add_unknown_modules();
  }

  // C libraries run a routine once with no instrumented call between, so the text must say who asks for that.
  Impact finish() && {
    for (const char* call :
         {"pthread_once", "call_once", "g_once_init_enter", "uv_once", "CRYPTO_THREAD_run_once"})
      for (const std::string& file :
           impact_.on_functions.empty() ? std::set<std::string>() : old_.files_with_word(call))
        for (const auto& [line, body] : functions_.bodies_in(file))
          for (uint32_t at = body.opens; at <= body.closes; ++at)
            if (const auto& hosts = map_.definitions.at(file).at(line).hosts;
                has_word(old_.text(file).code(at), call))
              impact_.run_code_once.insert_range(hosts);
    return std::move(impact_);
  }

 private:
  bool is_code(const std::string& file) const { return modules_by_file_.contains(file) || is_c_header(file); }

  // Whether a change to this function may alter a program that never calls it.
  bool may_act_unrun(const SourceText& text, uint32_t line, const Body& body, const Hunk& hunk) {
    return text.is_seen_by_compiler(line, body, old_.constexpr_macros()) || old_.has_implicit_constexpr() ||
           places_data(text, body, hunk);
  }

  void add_build_steps(const std::string& file) {
    if (const std::string program = generators_.built_from(file, is_header(file)); !program.empty())
      impact_.on_everything =
          fmt::format("may use what the build makes with {}, which may be built from {}", program, file);
  }

  // Code below a change may spell out its own line, or count the uses above it.
  void add_renumbered(const std::string& file, const Hunk& hunk) {
    const auto counts = [](const std::string& line) { return has_word(line, "__COUNTER__"); };
    if (std::ranges::any_of(hunk.removed, counts) || std::ranges::any_of(hunk.added, counts))
      return add_whole_file(file, "changed in its uses of __COUNTER__");
    const SourceText& text = old_.text(file);
    for (uint32_t line = hunk.first; hunk.added.size() != hunk.removed.size() && line <= text.size(); ++line)
      if (text.directive_of(line) == 0 &&
          has_any_word(text.code(line), {"__LINE__", "__builtin_LINE", "source_location"}))
        add_hunk(file, {line, {std::string(text.code(line))}, {std::string(text.code(line))}});
  }

  void add_unknown_modules() {
    for (const auto& [module, files] : map_.files_by_module)
      if (files.empty())
        impact_.on_modules.emplace(module, fmt::format("loads {}, whose sources are not known", module));
  }

  void add_hunk(const std::string& file, const Hunk& hunk) {
    const SourceText& text = old_.text(file);
    const std::string place = fmt::format("{}:{}", file, hunk.first);
    const auto end = static_cast<uint32_t>(hunk.first + std::max<size_t>(hunk.removed.size(), 1));
    const auto& bodies = functions_.bodies_in(file);
    if (std::ranges::none_of(bodies, [&](const auto& each) { return text.is_within(hunk, each.second); }))
      return add_outside_known_bodies(file, hunk, place);
    // A lambda or a local class in that body may run long after it.
    for (const auto& [line, body] : bodies) {
      if (line >= end || hunk.first > body.closes) continue;
      // A lambda is constexpr without saying so.
      if (may_act_unrun(text, line, body, hunk) ||
          (functions_.is_lambda(file, line) && !functions_.is_inside_body(file, line)))
        return add_whole_file(file,
                              fmt::format("changed at line {}, on which the build may depend", hunk.first));
      add_function(file, line, "for the change at " + place);
      add_found(callers_.find(file, line, place), place);
    }
    for (const auto& [line, definition] : map_.definitions.at(file))
      if (!bodies.contains(line) && std::ranges::any_of(bodies, [&](const auto& each) {
            return each.second.opens <= line && line < end && text.is_within(hunk, each.second);
          }))
        add_function(file, line, "for the change at " + place);
    add_unknown_modules();
  }

  // A small function may have been optimised away wherever it is used, and then is in no debug information.
  void add_outside_known_bodies(const std::string& file, const Hunk& hunk, const std::string& place) {
    constexpr uint32_t kLongestSmallFunction = 20;
    const SourceText& text = old_.text(file);
    for (uint32_t line = hunk.first; line > 0 && line + kLongestSmallFunction > hunk.first; --line) {
      const std::string name = text.function_begun_at(line);
      if (name.empty()) continue;
      const std::optional<Body> body = text.body_at(line);
      if (!body || !text.is_within(hunk, *body) || may_act_unrun(text, line, *body, hunk) ||
          functions_.has_one_within(file, line, body->closes))
        break;
      add_unknown_modules();
      return add_found(callers_.find_of_vanished(file, name, place), place);
    }
    add_whole_file(file, fmt::format("changed outside a function's body at line {}", hunk.first));
  }

  // `how` reads on from the function's name.
  void add_function(const std::string& file, uint32_t line, const std::string& how) {
    const Definition& definition = map_.definitions.at(file).at(line);
    const std::string name =
        definition.name.empty() ? fmt::format("the code at {}:{}", file, line) : definition.name;
    if (definition.is_untraced)
      return add_whole_file(file, fmt::format("changed in {}, where calls are not traced", name));
    for (const std::string& host : definition.hosts) {
      impact_.on_functions.emplace(host, fmt::format("reaches {}, {}", name, how));
      if (const auto built = modules_by_file_.find(file); built != modules_by_file_.end())
        impact_.homes[host].insert_range(built->second);
    }
  }

  void add_found(const HiddenCallers::Found& found, const std::string& place) {
    for (const auto& [home, start] : found.functions)
      add_function(home, start, "where the optimiser may have used the code at " + place);
    for (const auto& [whole, how] : found.whole_files) add_whole_file(whole, how);
  }

  const Git& git_;
  const SourceMap& map_;
  OldTree old_;
  OldFunctions functions_{old_, map_};
  HiddenCallers callers_{old_, functions_, map_};
  Generators generators_;
  std::map<std::string, std::set<std::string>> modules_by_file_;
  Impact impact_;
};

}  // namespace

Impact find_impact(const Git& git, const SourceMap& map, const std::string& since, const Words& ignored) {
  const auto matters = [&](const std::string& file) {
    return std::ranges::none_of(ignored, [&](const std::string& glob) { return matches_glob(glob, file); });
  };
  ImpactFinder finder(git, map);
  // Both differences have the map's revision on their old side, whose lines are the ones that it knows.
  for (const Words& revisions : {Words{map.revision}, Words{map.revision, since}})
    for (const std::string& file : git.changed_files(revisions))
      if (matters(file)) finder.add_change(file, revisions);
  for (const std::string& file : new_files(git))
    if (matters(file)) finder.add_whole_file(file, "is not in git");
  for (const std::string& file : map.unsure)
    if (matters(file) && git.ask({"cat-file", "-e", map.revision + ":" + file}))
      finder.add_whole_file(file, "was not as committed when the report was made");
  return std::move(finder).finish();
}

}  // namespace xraykit
