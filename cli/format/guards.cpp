// The output of `fix`.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

#include "cli/format/formats.hpp"
#include "cli/format/guard_plan.hpp"
#include "report/wording.hpp"

namespace glstatewatch::cli {
namespace {

using report::Finding;
using report::IndexRange;

const char* method_for(IndexRange range) {
  if (range == IndexRange::units) return "units";
  return range == IndexRange::attributes ? "attributes" : "binding_points";
}

// Builds the text of a glstate::Selection, which has one id for each setter and one span for each range.
class SelectionText {
 public:
  void add(const report::StateInfo& info, std::optional<std::uint32_t> index) {
    Part& part = parts_[info.range];
    part.id_by_setter.try_emplace(info.setter, "glstate::Id::" + std::string(info.id));
    if (index && info.range != IndexRange::none) {
      part.indices.insert(*index);
    } else {
      part.all_indices = true;
    }
  }

  [[nodiscard]] bool empty() const { return parts_.empty(); }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> terms;
    for (const IndexRange range :
         {IndexRange::none, IndexRange::units, IndexRange::attributes, IndexRange::binding_points}) {
      if (!parts_.contains(range)) continue;
      const Part& part = parts_.at(range);
      std::vector<std::string> ids;
      ids.reserve(part.id_by_setter.size());
      for (const auto& [setter, id] : part.id_by_setter) ids.push_back(id);
      if (part.all_indices) {
        terms.insert(terms.end(), ids.begin(), ids.end());
        continue;
      }
      const std::uint64_t first = *part.indices.begin();
      const std::uint64_t count = *part.indices.rbegin() - first + 1;
      terms.push_back(fmt::format("glstate::Selection({}).{}({}, {})",
                                  report::joined(ids, " |\n                       "), method_for(range),
                                  first, count));
    }
    const std::string joined = report::joined(terms, " |\n    ");
    return (joined.find('\n') == std::string::npos ? " " : "\n    ") + joined;
  }

 private:
  struct Part {
    std::map<int, std::string> id_by_setter;
    std::set<std::uint32_t> indices;
    bool all_indices = false;
  };

  std::map<IndexRange, Part> parts_;
};

constexpr std::string_view kIntroduction =
    "// Needs <glstate/glstate.hpp>, and a glstate::Context named gl. Paste each part at the top of a block\n"
    "// that holds the SDK's calls and no others. A guard undoes all that they leave, so take out any state\n"
    "// that the SDK is called in order to set.\n"
    "//\n"
    "// To confirm the fix, the region must hold the guard: put GLSTATEWATCH_SCOPE(\"name\"); from\n"
    "// <glstatewatch.h> on the line before it, and run without --library and --function. Those end the\n"
    "// region before the guard acts, and so still report the leak.\n";

// Code that is right only if the user knows more than the report does.
struct Offer {
  Step step;
  std::string_view doubt;
  std::string_view condition;
};

constexpr Offer kOffers[]{
    {Step::maybe_cached, "Not guarded, since the SDK may cache this state and count on finding it again:",
     "If it does not, or can be told to drop its cache before each call, enable:"},
    {Step::maybe_result, "Not guarded, since the host may call the SDK in order to get this bound:",
     "If the host does not want it, enable:"},
    {Step::maybe_meant, "Not reset, since the host may set this for the SDK on purpose:",
     "If the SDK's picture is wrong, enable this, less what the host does set for it:"}};

std::string commented_out(std::string_view code) {
  std::string text;
  for (const char character : code) {
    if (text.empty() || text.back() == '\n') text += "//   ";
    text += character;
  }
  return text;
}

SelectionText selection_of(const std::vector<Planned>& items, std::initializer_list<Step> steps) {
  SelectionText selection;
  for (const Planned& item : items) {
    if (std::ranges::find(steps, item.step) != steps.end()) selection.add(item.state, item.finding->index);
  }
  return selection;
}

std::string listed(const std::vector<Planned>& items, Step step) {
  std::set<std::string> subjects;
  std::string text;
  for (const Planned& item : items) {
    if (item.step == step && subjects.insert(report::subject_of(*item.finding)).second)
      text += report::worded("// - {subject} ({change})\n", *item.finding);
  }
  return text;
}

std::string remarks_on(const std::vector<Planned>& items) {
  std::set<std::string> remarks;
  for (const Planned& item : items) {
    const Finding& finding = *item.finding;
    const report::KindInfo& kind = report::info_of(finding.kind);
    if (item.step == Step::by_hand) {
      remarks.insert("// No guard can mend this: " + report::worded(kind.remedy, finding) + '\n');
    } else if (item.step == Step::guard && kind.leak && finding.object) {
      remarks.insert(report::worded(
          "// The state of {object} is guarded only if that object is bound here.\n", finding));
    }
  }
  return report::joined({remarks.begin(), remarks.end()}, "");
}

class CodeWriter {
 public:
  std::string part_for(const std::vector<Planned>& items) {
    std::string text = remarks_on(items);
    text += guard(selection_of(items, {Step::guard, Step::reset}));
    if (const SelectionText defaults = selection_of(items, {Step::reset}); !defaults.empty())
      text += "// The SDK is documented to expect default state.\n" + reset(defaults);
    for (const Offer& offer : kOffers) {
      const SelectionText selection = selection_of(items, {offer.step});
      if (selection.empty()) continue;
      const std::string code = guard(selection) + (offer.step == Step::maybe_meant ? reset(selection) : "");
      text += fmt::format("// {}\n{}// {}\n{}", offer.doubt, listed(items, offer.step), offer.condition,
                          commented_out(code));
    }
    if (const std::string inputs = listed(items, Step::handed_over); !inputs.empty()) {
      text += "// Left alone, since the SDK works with this and a default cannot stand in for it:\n" + inputs;
      text += "// If that is not meant, the SDK has to set it itself.\n";
    }
    return text;
  }

 private:
  std::string guard(const SelectionText& selection) {
    if (selection.empty()) return {};
    const std::string suffix = ++guards_ == 1 ? "" : fmt::format("_{}", guards_);
    return fmt::format("glstate::Guard guard{}(gl,{});\n", suffix, selection.text());
  }

  static std::string reset(const SelectionText& selection) {
    return fmt::format("glstate::reset_to_defaults(gl,{});\n", selection.text());
  }

  int guards_ = 0;
};

}  // namespace

std::string as_guards(const report::Report& report) {
  const auto regions = plan_guards(report);
  if (regions.empty()) return "// Nothing to fix.\n";
  std::string text(kIntroduction);
  CodeWriter writer;
  for (const auto& [name, items] : regions)
    text += fmt::format("\n// Region {}\n{}", report::in_quotes(name), writer.part_for(items));
  return text;
}

std::string as_guards_for_visible(report::Report report) {
  const auto is_read = [](const Finding& each) { return report::is_state_leak(each.kind) && each.used_by; };
  if (!report::has_proofs(report) && std::ranges::any_of(report.findings, is_read))
    throw std::runtime_error("the report has no proofs, which --visible needs; make it with run --prove");
  std::string left_out;
  for (Finding& finding : report.findings) {
    if (finding.suppressed || report::is_visible(finding)) continue;
    finding.suppressed = true;
    const std::string subject = report::subject_of(finding);
    const std::string why = finding.proof ? report::proof_text(finding)
                            : report::is_state_leak(finding.kind) && !finding.used_by
                                ? "no later call read it"
                                : "not tried";
    // The bracket keeps a backslash from joining the next line to the comment.
    left_out += fmt::format("// - {}{} ({})\n", report::headline_of(finding),
                            subject.empty() ? "" : ": " + subject, why);
  }
  return as_guards(report) +
         (left_out.empty() ? "" : "\n// Left out, since not shown to change the picture:\n" + left_out);
}

}  // namespace glstatewatch::cli
