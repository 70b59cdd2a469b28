#include "support/text.h"
#include "write/build_summary.h"
#include "write/json_parts.h"

namespace xraykit {
namespace {

using File = BuildSummary::File;

std::string members(const NameTotal& row) {
  return fmt::format(R"("name":{},"count":{},"total_ns":{})", json_string(row.name), row.count, row.total_ns);
}

void write_file(const File& file, Output& out) {
  out.print(R"({{"name":{},"object":{},"total_ns":{})", json_string(file.name), json_string(file.object),
            file.total);
  if (file.traced) out.print(R"(,"frontend_ns":{},"backend_ns":{})", file.frontend, file.backend);
  out.write("}");
}

void write_header(const BuildSummary::Header& header, Output& out) {
  out.print(R"({{{},"more_chains":{},"chains":)", members(header.cost), header.more_chains);
  const auto write_chain = [&](const BuildSummary::Chain& chain) {
    out.print(R"({{"count":{},"total_ns":{},"via":)", chain.count, chain.total);
    write_array(out, chain.via, [&](const std::string& path) { out.write(json_string(path)); }, ",");
    out.write("}");
  };
  write_array(out, header.chains, write_chain, ",");
  out.write("}");
}

}  // namespace

void write_build_summary_json(const BuildSummary& summary, Output& out) {
  const auto list = [&](std::string_view key, const auto& items, auto write_item) {
    out.print(",\n\"{}\":", key);
    write_array(out, items, write_item);
  };
  const auto write_row = [&](const NameTotal& row) { out.print("{{{}}}", members(row)); };

  out.print(R"({{"version":1,"total_ns":{},"frontend_ns":{},"backend_ns":{},"notes":{})",
            summary.sum(&File::total), summary.sum(&File::frontend), summary.sum(&File::backend),
            notes_json(summary.notes));
  list("files", summary.files, [&](const File& file) { write_file(file, out); });
  list("other_steps", summary.other_steps, write_row);
  list("templates", summary.templates, write_row);
  list("template_families", summary.template_families, write_row);
  list("functions", summary.functions, [&](const BuildSummary::Function& function) {
    out.print(R"({{"name":{},"file":{},"total_ns":{}}})", json_string(function.name),
              json_string(function.file), function.total);
  });
  list("function_families", summary.function_families, write_row);
  list("headers", summary.headers, [&](const BuildSummary::Header& header) { write_header(header, out); });
  list("passes", summary.passes, write_row);
  list("totals", summary.totals, write_row);
  out.write("}\n");
}

}  // namespace xraykit
