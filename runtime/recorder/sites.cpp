#include "runtime/recorder/sites.h"

#include "runtime/core/modules.h"
#include "runtime/core/spans.h"

namespace xraykit::runtime {
namespace {

uint64_t find_site(uint64_t key) {
  if (key == kExcludedKey) return kTransparentSite;
  if (SpanName::is_key(key)) return Site::pack(Site::kNamed, SpanName::of(key).number);
  const Module* module = module_at(key);
  if (module == nullptr) return Site::pack(Site::kUnknownModule, Site::address(key));
  return module->excludes(key) ? kTransparentSite : Site::pack(module->number, key - module->bias);
}

}  // namespace

uint64_t site_of(uint64_t key) {
  const uint64_t site = find_site(key);
  store_name_of(site);
  return site;
}

void store_name_of(uint64_t site) {
  if (Site::module(site) == Site::kNamed) {
    SpanName& name = SpanName::of(key_of_site(site));
    write_once(name, [&] {
      return g_store.add_text(name.is_case ? Block::Kind::kCaseName : Block::Kind::kSpanName, name.number,
                              name.text);
    });
  } else if (Site::module(site) < Modules::kMost) {
    Module& module = *g_modules.all[Site::module(site)];
    write_once(module, [&] {
      Text<260> build_id;
      Text<24> bias;
      g_store.add_text(Block::Kind::kModuleBias, module.number, bias << module.bias);
      return g_store.add_text(Block::Kind::kModule, module.number, build_id << module.build_id << ' ',
                              module.path);
    });
  }
}

uint64_t key_of_site(uint64_t site) {
  switch (Site::module(site)) {
    case Site::kTransparent:
      return kExcludedKey;
    case Site::kNamed:
      return SpanName::kKeyTag | Site::address(site);
    case Site::kUnknownModule:
      return Site::address(site);
    default:
      return g_modules.all[Site::module(site)]->bias + Site::address(site);
  }
}

}  // namespace xraykit::runtime
