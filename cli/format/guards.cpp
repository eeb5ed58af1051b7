// The output of `fix`.
#include <map>
#include <set>

#include "cli/format/formats.hpp"
#include "report/state_info.hpp"
#include "report/wording.hpp"

namespace glstatewatch::cli {
namespace {

using report::Finding;
using report::IndexRange;
using report::Kind;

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
    for (const auto& [range, part] : parts_) {
      std::vector<std::string> ids;
      ids.reserve(part.id_by_setter.size());
      for (const auto& [setter, id] : part.id_by_setter) ids.push_back(id);
      if (part.all_indices) {
        terms.insert(terms.end(), ids.begin(), ids.end());
        continue;
      }
      const std::uint64_t first = *part.indices.begin();
      const std::uint64_t count = *part.indices.rbegin() - first + 1;
      terms.push_back("glstate::Selection(" + report::joined(ids, " |\n                       ") + ")." +
                      method_for(range) + '(' + std::to_string(first) + ", " + std::to_string(count) + ')');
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

std::string advice_for(const Finding& finding) {
  const std::string subject = report::subject_of(finding);
  switch (finding.kind) {
    case Kind::object_deleted:
      return "the host's " + subject + " is deleted. Delete only what the region created, and only once.";
    case Kind::object_leak:
      return subject + " keep growing. Create them once, or delete them in the same run.";
    case Kind::gl_error:
      return report::value_text(finding.after) + " is left pending. Correct the call that raises it.";
    case Kind::context:
      return "another context or surface is left current. Make the host's current again before returning.";
    case Kind::unbalanced:
      return "the markers do not pair up. GLSTATEWATCH_SCOPE ends a region on every path.";
    case Kind::inherited:
      return subject + " is inherited from the host. Set it before it is used, and put it back after.";
    case Kind::object_state:
      return subject + " is changed. Use an object of the region's own, or put the value back by hand.";
    case Kind::state:
    case Kind::latent:
      break;
  }
  return subject + " is not put back. Undo that in the region itself.";
}

struct Remedy {
  SelectionText guarded;
  SelectionText reset;
  std::set<std::string> comments;

  void add(const Finding& finding) {
    const bool inherited = finding.kind == Kind::inherited;
    const bool about_state = report::is_state_leak(finding.kind) || !report::is_error(finding.kind);
    const std::optional<report::StateInfo> info = about_state ? report::state_info(finding) : std::nullopt;
    if (!info || !info->guardable || (inherited && !info->resettable)) {
      comments.insert("// No guard can mend this: " + advice_for(finding) + '\n');
      return;
    }
    guarded.add(*info, finding.index);
    if (inherited) reset.add(*info, finding.index);
    if (finding.kind == Kind::object_state) {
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
      const std::string name = ++guards == 1 ? "guard" : "guard_" + std::to_string(guards);
      text += "glstate::Guard " + name + "(gl," + remedy.guarded.text() + ");\n";
    }
    if (!remedy.reset.empty()) text += "glstate::reset_to_defaults(gl," + remedy.reset.text() + ");\n";
  }
  return text;
}

}  // namespace glstatewatch::cli
