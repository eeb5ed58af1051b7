// The output of `fix`.
#include <fmt/core.h>

#include <map>
#include <set>

#include "cli/format/formats.hpp"
#include "report/state_info.hpp"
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

struct Remedy {
  SelectionText guarded;
  SelectionText reset;
  std::set<std::string> comments;

  void add(const Finding& finding) {
    const report::KindInfo& kind = report::info_of(finding.kind);
    const bool inherited = kind.mend == report::Mend::reset;
    const bool about_state = kind.mend != report::Mend::by_hand;
    const std::optional<report::StateInfo> info = about_state ? report::state_info(finding) : std::nullopt;
    if (!info || !info->guardable || (inherited && !info->resettable)) {
      comments.insert("// No guard can mend this: " + report::worded(kind.remedy, finding) + '\n');
      return;
    }
    guarded.add(*info, finding.index);
    if (inherited) reset.add(*info, finding.index);
    if (kind.leak && finding.object) {
      comments.insert("// " + report::subject_of(finding) +
                      " is guarded only if that object is bound here.\n");
    }
  }
};

}  // namespace

std::string as_guards(const report::Report& report) {
  std::map<std::string, Remedy> remedies;
  for (const Finding& finding : report.findings) {
    if (!finding.suppressed) remedies[finding.region].add(finding);
  }
  if (remedies.empty()) return "// Nothing to fix.\n";

  std::string text =
      "// Needs <glstate/glstate.hpp>, and a glstate::Context named gl. Paste each part inside its region,\n"
      "// at the top of a block that ends after the SDK's last call.\n";
  int guards = 0;
  for (const auto& [region, remedy] : remedies) {
    text += "\n// Region " + report::in_quotes(region) + '\n';
    for (const std::string& comment : remedy.comments) text += comment;
    if (!remedy.guarded.empty()) {
      const std::string name = ++guards == 1 ? "guard" : fmt::format("guard_{}", guards);
      text += "glstate::Guard " + name + "(gl," + remedy.guarded.text() + ");\n";
    }
    if (!remedy.reset.empty()) text += "glstate::reset_to_defaults(gl," + remedy.reset.text() + ");\n";
  }
  return text;
}

}  // namespace glstatewatch::cli
