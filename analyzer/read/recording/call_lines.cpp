#include "read/recording/call_lines.h"

#include <fmt/format.h>

#include <cstdlib>

namespace xraykit::recording {

CallLines::CallLines(const Contents& contents, const SiteNames& names, const Profile& profile,
                     Symbolizer& symbolizer)
    : functions_(profile.functions), symbolizer_(symbolizer) {
  const Process& process = profile.processes.front();
  if (!process.was_stopped()) return;
  for (const TextContents& text : contents.texts) {
    if (text.kind == Block::Kind::kModuleBias)
      modules_[text.owner].bias = std::strtoull(text.text.c_str(), nullptr, 10);
    // The bias comes first, and 0.1.0 wrote none.
    if (text.kind == Block::Kind::kModule && modules_.contains(text.owner))
      modules_[text.owner].id = module_in(text.text, process);
  }
  for (const auto& [site, function] : names)
    if (const auto number = static_cast<uint32_t>(Site::module(site)); modules_.contains(number))
      homes_.emplace(function, number);
}

std::string CallLines::variable_at(uint64_t address) const {
  for (const auto& [number, module] : modules_)
    if (address > module.bias && address - module.bias < UINT32_MAX)
      if (std::string name = symbolizer_.variable_at(module.id, address - module.bias); !name.empty())
        return name;
  return fmt::format("{:#x}", address);
}

uint32_t CallLines::find(FunctionId caller, uint32_t return_address) const {
  for (auto [home, end] = homes_.equal_range(caller); home != end && return_address != 0; ++home) {
    const Module& module = modules_.at(home->second);
    if (const uint32_t line = symbolizer_.line_in(module.id, functions_[caller],
                                                  static_cast<uint32_t>(return_address - module.bias - 1)))
      return line;
  }
  return 0;
}

}  // namespace xraykit::recording
