#include <fmt/core.h>

#include <kainjow/mustache.hpp>

#include "cli/format/formats.hpp"
#include "page_template.hpp"
#include "report/wording.hpp"

namespace glstatewatch::cli {
namespace {

using Data = kainjow::mustache::data;
using report::Finding;

// The template engine takes an empty string for true.
void set_optional(Data& data, const std::string& name, const std::string& text) {
  data.set(name, text.empty() ? Data(false) : Data(text));
}

template <typename Items, typename Convert>
Data list_of(const Items& items, const Convert& convert) {
  Data list(Data::type::list);
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Data lines_of(const std::vector<std::string>& lines) {
  return list_of(lines, [](const std::string& line) { return Data(line); });
}

Data value_row(const Finding& finding) {
  Data row;
  row.set("subject", report::subject_of(finding));
  row.set("before", report::value_text(finding.before, finding.before_label));
  row.set("after", report::value_text(finding.after, finding.after_label));
  row.set("id", report::printable(finding.id));
  return row;
}

void add_call(Data& calls, const std::string& role, const std::optional<report::Call>& call) {
  if (!call) return;
  Data data;
  data.set("role", role);
  data.set("call", report::printable(call->call));
  set_optional(data, "place", call->stack.empty() ? "" : report::place_of(call->stack.front()));
  data.set("stack", list_of(call->stack, [](const report::Frame& frame) {
             return Data(report::place_of(frame) + (frame.inlined ? " (inlined)" : ""));
           }));
  calls.push_back(data);
}

// A report may come from anywhere, and must not make the page load anything.
bool is_embedded_png(std::string_view url) {
  constexpr std::string_view kBase64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
  return url.starts_with(report::kImagePrefix) &&
         url.find_first_not_of(kBase64, report::kImagePrefix.size()) == std::string_view::npos;
}

Data pictures_of(const Finding& finding) {
  Data pictures(Data::type::list);
  const auto add = [&](const char* caption, const std::string& url) {
    if (!is_embedded_png(url)) return;
    Data picture;
    picture.set("caption", caption);
    picture.set("url", url);
    pictures.push_back(picture);
  };
  add("As drawn", finding.proof->images.drawn);
  add("As it should be", finding.proof->images.expected);
  add("Difference", finding.proof->images.difference);
  return pictures;
}

// The lead's pictures are shown, and those of the block's other visible findings are a click away.
Data proofs_of(const Block& block) {
  Data proofs(Data::type::list);
  const auto add = [&](const Finding& finding) {
    if (!report::is_visible(finding)) return;
    Data proof;
    proof.set("open", Data(&finding == &block.lead()));
    proof.set("title", report::subject_of(finding) + ' ' + report::proof_text(finding));
    proof.set("pictures", pictures_of(finding));
    proofs.push_back(proof);
  };
  add(block.lead());
  for (const Finding& finding : block.findings) {
    if (&finding != &block.lead()) add(finding);
  }
  return proofs;
}

Data block_data(const Block& block, std::size_t region_number, const View& view) {
  const Finding& lead = block.lead();
  Data data;
  data.set("region_number", fmt::format("{}", region_number));
  data.set("label", label_of(lead));
  data.set("kind", std::string(report::name_of(lead.kind)));
  data.set("used", lead.used_by || lead.live ? "yes" : "no");
  data.set("headline", report::headline_of(lead));
  data.set("frequency", frequency_of(block));
  data.set("values", list_of(block.findings, value_row));
  data.set("has_values", Data(!lead.state.empty() || !report::change_of(lead).empty()));
  Data calls(Data::type::list);
  add_call(calls, "set by", lead.set_by);
  add_call(calls, "used by", lead.used_by);
  add_call(calls, "tried at", other_call_of_proof(lead));
  data.set("calls", calls);
  data.set("proofs", proofs_of(block));
  data.set("folded", Data(is_folded_as_harmless(block, view)));
  set_optional(data, "proof", report::is_visible(lead) ? "" : report::proof_text(lead));
  set_optional(data, "unused", why_unused(lead));
  data.set("effect", report::effect_of(lead));
  set_optional(data, "hint", report::printable(lead.hint));
  return data;
}

Data region_data(const RegionView& region, std::size_t number, const View& view) {
  Data data;
  data.set("number", fmt::format("{}", number));
  data.set("name", report::printable(region.region.name));
  data.set("result", result_of(region, view));
  data.set("runs", fmt::format("{}", region.region.runs));
  data.set("errors", fmt::format("{}", region.errors));
  data.set("warnings", fmt::format("{}", region.warnings));
  data.set("suppressed", fmt::format("{}", region.suppressed));
  return data;
}

Data process_data(const report::Process& process) {
  const char* otherwise = process.complete ? "exited" : "did not exit cleanly";
  Data data;
  data.set("command", report::shell_command(process.command));
  data.set("details", fmt::format("pid {}, {}, {}", process.pid, report::counted(process.frames, "frame"),
                                  process.stopped ? "stopped" : otherwise));
  data.set("contexts", list_of(process.contexts, [](const report::ContextInfo& context) {
             return Data(report::printable(context.version + " on " + context.renderer));
           }));
  return data;
}

const char* class_of(report::Verdict verdict) {
  if (verdict == report::Verdict::none) return "undecided";
  return verdict == report::Verdict::pass ? "passed" : "failed";
}

}  // namespace

std::string as_html(const View& view) {
  Data regions(Data::type::list);
  std::vector<std::size_t> region_of_block(view.blocks.size());
  for (std::size_t number = 0; number < view.regions.size(); ++number) {
    regions.push_back(region_data(view.regions[number], number, view));
    for (const std::size_t position : view.regions[number].blocks) region_of_block[position] = number;
  }
  Data blocks(Data::type::list);
  for (std::size_t position = 0; position < view.blocks.size(); ++position) {
    blocks.push_back(block_data(view.blocks[position], region_of_block[position], view));
  }

  Data page;
  page.set("verdict", class_of(view.verdict));
  page.set("summary", lines_of(view.summary));
  page.set("notes", lines_of(view.notes));
  page.set("has_regions", Data(!view.regions.empty()));
  page.set("regions", regions);
  page.set("has_blocks", Data(!view.blocks.empty()));
  page.set("blocks", blocks);
  set_optional(page, "harmless", harmless_line(view));
  page.set("kinds", list_of(report::all_kinds(),
                            [](const report::KindInfo& kind) { return Data(std::string(kind.name)); }));
  page.set("has_processes", Data(!view.processes.empty()));
  page.set("processes", list_of(view.processes, process_data));
  return kainjow::mustache::mustache(kPageTemplate).render(page);
}

}  // namespace glstatewatch::cli
