#include "write/sled_map.h"

#include <utility>

#include "formats/xray_yaml.h"
#include "support/yaml_text.h"

namespace xraykit {

void write_sled_map(std::span<const Sled> sleds, Output& out) {
  out.write(sleds.empty() ? "---\n[]\n" : "---\n");
  for (const Sled& sled : sleds) {
    out.print(
        "- {{ id: {}, address: 0x{:X}, function: 0x{:X}, kind: {}, always-instrument: {}, function-name: {}",
        sled.id, sled.address, sled.function, formats::xray::kYamlSledKinds[std::to_underlying(sled.kind)],
        sled.always_instrument, yaml_scalar(sled.symbol));
    if (sled.version != 0) out.print(", version: {}", sled.version);
    out.write(" }\n");
  }
  out.write("...\n");
}

}  // namespace xraykit
