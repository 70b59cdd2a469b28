#include "read/xray/sled_map.h"

#include <array>

#include "formats/xray_yaml.h"
#include "read/xray/yaml_reader.h"

namespace xraykit {
namespace {

Sled read_sled(YamlReader& yaml) {
  enum Key : uint8_t { kId, kAddress, kFunction, kKind, kAlways, kName, kVersion };
  static constexpr std::array<std::string_view, 7> kKeys = {
      "id", "address", "function", "kind", "always-instrument", "function-name", "version"};
  Sled sled;
  yaml.mapping(kKeys, kAlways + 1, [&yaml, &sled](size_t key) {
    if (key == kId) sled.id = yaml.integer<int32_t>();
    if (key == kAddress) sled.address = yaml.integer<uint64_t>();
    if (key == kFunction) sled.function = yaml.integer<uint64_t>();
    if (key == kKind)
      sled.kind = static_cast<formats::xray::SledKind>(yaml.choice(formats::xray::kYamlSledKinds));
    if (key == kAlways) sled.always_instrument = yaml.boolean();
    if (key == kName) sled.symbol = yaml.bytes();
    if (key == kVersion) sled.version = yaml.integer<uint8_t>();
  });
  return sled;
}

}  // namespace

bool is_elf(const std::filesystem::path& path) { return MappedFile(path).bytes().starts_with("\177ELF"); }

SledMap read_sled_map(const std::filesystem::path& path) {
  return is_elf(path) ? read_elf_sleds(ElfFile(path)) : read_yaml_sleds(LogBytes(path));
}

SledMap read_yaml_sleds(const LogBytes& file) {
  YamlReader yaml(file, "an ELF file or an instrumentation map in YAML");
  SledMap map = {SledMap::Source::kYaml};
  yaml.document([&] { yaml.sequence([&] { map.sleds.push_back(read_sled(yaml)); }); });
  return map;
}

}  // namespace xraykit
