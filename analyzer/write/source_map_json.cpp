#include "write/source_map_json.h"

#include "formats/report.h"
#include "support/json_writer.h"

namespace xraykit {
namespace {

JsonText names_json(const std::set<std::string>& names) { return json_array(names, std::identity()); }

void write_definition(uint32_t line, const SourceMap::Definition& definition, JsonWriter& json) {
  json.begin_array();
  json.value(line);
  json.value(definition.name);
  json.value(fmt::format("{}{}{}{}", definition.is_untraced ? "u" : "", definition.is_optimised ? "o" : "",
                         definition.is_inlined ? "i" : "", definition.has_static_variable ? "s" : ""));
  json.value(names_json(definition.hosts));
  json.end_array();
}

}  // namespace

void write_source_map_json(const SourceMap& map, Output& out) {
  JsonWriter json(out);
  json.begin_object();
  json.members("version", formats::report::kVersion, "revision", map.revision, "lto", map.has_lto, "unsure",
               names_json(map.unsure));
  json.key("modules").array(map.files_by_module, [&](const auto& module) {
    json.object("name", module.first, "files", names_json(module.second));
  });
  json.key("files").array(map.definitions, [&](const auto& file) {
    json.begin_object();
    json.members("name", file.first);
    json.key("definitions").array(file.second, [&](const auto& each) {
      write_definition(each.first, each.second, json);
    });
    json.end_object();
  });
  json.end_object();
  json.finish();
}

}  // namespace xraykit
