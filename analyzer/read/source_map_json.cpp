#include "read/source_map_json.h"

#include "formats/report.h"
#include "read/stored_json.h"

namespace xraykit {
namespace {

using Names = std::set<std::string>;

SourceMap::Definition read_definition(stored::element row) {
  const std::string_view flags = row.at(2);
  const auto has_flag = [&](char letter) { return flags.contains(letter); };
  SourceMap::Definition definition = {std::string(std::string_view(row.at(1))),
                                      {},
                                      has_flag('u'),
                                      has_flag('o'),
                                      has_flag('i'),
                                      has_flag('s')};
  for (const std::string_view host : stored::array(row.at(3))) definition.hosts.emplace(host);
  return definition;
}

SourceMap read_map(stored::element root) {
  SourceMap map = {stored::text(root, "revision"), stored::texts<Names>(root, "unsure"),
                   stored::member<bool>(root, "lto")};
  for (const stored::element module : stored::member<stored::array>(root, "modules"))
    map.files_by_module[stored::text(module, "name")] = stored::texts<Names>(module, "files");
  for (const stored::element file : stored::member<stored::array>(root, "files")) {
    auto& by_line = map.definitions[stored::text(file, "name")];
    stored::for_each(file, "definitions", [&](stored::element row) {
      by_line[static_cast<uint32_t>(uint64_t(row.at(0)))] = read_definition(row);
    });
  }
  return map;
}

}  // namespace

std::optional<SourceMap> read_source_map(const ReportFolder& report) {
  const std::filesystem::path path = report.path() / formats::report::kSourceMap;
  if (std::error_code absent; !exists(path, absent)) return std::nullopt;
  return stored::read_file(path, formats::report::kVersion, read_map);
}

}  // namespace xraykit
