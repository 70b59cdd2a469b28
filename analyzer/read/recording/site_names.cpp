#include "read/recording/site_names.h"

#include <fmt/format.h>

#include <algorithm>

namespace xraykit::recording {
namespace {

std::vector<uint64_t> distinct_sites(const Contents& contents) {
  std::vector<uint64_t> sites;
  for (const auto& [offset, lane] : contents.lanes)
    for (const PlacedNode& placed : lane.nodes)
      if (Site::module(placed.node.site) != Site::kTransparent) sites.push_back(placed.node.site);
  for (const auto& [index, function] : contents.counted) sites.push_back(function.site);
  std::ranges::sort(sites);
  sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
  return sites;
}

std::vector<const FunctionRef*> name_in_module(const ModuleId& module, std::span<const uint64_t> sites,
                                               bool at_start, Symbolizer& symbolizer, Notes& notes) {
  std::vector<uint64_t> addresses;
  addresses.reserve(sites.size());
  // A hook's return address is past the function's end if nothing follows that call.
  for (const uint64_t site : sites) addresses.push_back(Site::address(site) - (at_start ? 0 : 1));
  return symbolizer.resolve_recorded(module, addresses, notes);
}

}  // namespace

ModuleId module_in(const std::string& text, const Process& process) {
  const size_t space = std::min(text.find(' '), text.size());
  return module_as_run(text.substr(std::min(space + 1, text.size())), text.substr(0, space),
                       process.unix_start_ns + (process.end - process.start));
}

SiteNames name_sites(const Contents& contents, Symbolizer& symbolizer, Profile& profile) {
  const std::vector<uint64_t> sites = distinct_sites(contents);
  SiteNames names(sites.size() * 2);
  for (const TextContents& text : contents.texts) {
    if (text.kind == Block::Kind::kSpanName || text.kind == Block::Kind::kCaseName) {
      const auto kind =
          text.kind == Block::Kind::kCaseName ? Function::Kind::kTestCase : Function::Kind::kSpan;
      names[Site::pack(Site::kNamed, text.owner)] = profile.functions.intern(named_function(text.text, kind));
    } else if (text.kind == Block::Kind::kModule && text.owner < Site::kTransparent) {
      const std::span own(std::ranges::lower_bound(sites, Site::pack(text.owner, 0)),
                          std::ranges::lower_bound(sites, Site::pack(text.owner + 1, 0)));
      const ModuleId module = module_in(text.text, profile.processes.front());
      profile.modules.add(module.path.filename(), symbolizer.build_of(module));
      if (own.empty() || names.contains(own.front())) continue;
      const std::vector<const FunctionRef*> functions = name_in_module(
          module, own, (contents.header.flags & Header::kPortableHooks) != 0, symbolizer, profile.notes);
      for (size_t i = 0; i < own.size(); ++i) names[own[i]] = profile.functions.intern(*functions[i]);
    }
  }
  for (const uint64_t site : sites)
    if (!names.contains(site))
      names[site] = profile.functions.intern(
          named_function(fmt::format("(unknown module)+{:#x}", Site::address(site)), Function::Kind::kCode));
  return names;
}

}  // namespace xraykit::recording
