#include "build_trace/write/writers.h"
#include "write/json_parts.h"

namespace xraykit {
namespace {

using File = BuildSummary::File;

void write_file(const File& file, JsonWriter& json) {
  json.begin_object();
  json.members("name", file.name, "object", file.object, "total_ns", file.total);
  if (file.traced) json.members("frontend_ns", file.frontend, "backend_ns", file.backend);
  json.end_object();
}

void write_header(const BuildSummary::Header& header, JsonWriter& json) {
  const auto chain_json = [](const BuildSummary::Chain& chain) {
    return json_object("count", chain.count, "total_ns", chain.total, "via",
                       json_array(chain.via, std::identity()));
  };
  json.object("name", header.cost.name, "count", header.cost.count, "total_ns", header.cost.total_ns,
              "more_chains", header.more_chains, "chains", json_array(header.chains, chain_json));
}

}  // namespace

void write_build_summary_json(const BuildSummary& summary, Output& out) {
  JsonWriter json(out);
  const auto write_row = [&](const NameTotal& row) {
    json.object("name", row.name, "count", row.count, "total_ns", row.total_ns);
  };
  json.begin_object();
  json.members("version", 1, "total_ns", summary.sum(&File::total), "frontend_ns",
               summary.sum(&File::frontend));
  json.members("backend_ns", summary.sum(&File::backend), "notes", notes_json(summary.notes));
  json.key("files").array(summary.files, [&](const File& file) { write_file(file, json); });
  json.key("other_steps").array(summary.other_steps, write_row);
  json.key("templates").array(summary.templates, write_row);
  json.key("template_families").array(summary.template_families, write_row);
  json.key("functions").array(summary.functions, [&](const BuildSummary::Function& function) {
    json.object("name", function.name, "file", function.file, "total_ns", function.total);
  });
  json.key("function_families").array(summary.function_families, write_row);
  json.key("headers").array(summary.headers,
                            [&](const BuildSummary::Header& header) { write_header(header, json); });
  json.key("passes").array(summary.passes, write_row);
  json.key("totals").array(summary.totals, write_row);
  json.end_object();
  json.finish();
}

}  // namespace xraykit
