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

// Builds the text of a glstate::Selection, with one id for each setter.
class SelectionText {
 public:
  void add(const report::StateInfo& info, std::optional<std::uint32_t> index) {
    Term& term = terms_.try_emplace(info.setter, Term{info, {}, false}).first->second;
    if (index && info.range != IndexRange::none) {
      term.indices.insert(*index);
    } else {
      term.all_indices = true;
    }
  }

  [[nodiscard]] bool empty() const { return terms_.empty(); }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> parts;
    for (const auto& [setter, term] : terms_) add_parts(parts, term);
    return (parts.size() > 1 ? "\n    " : " ") + report::joined(parts, " |\n    ");
  }

 private:
  struct Term {
    report::StateInfo info;
    std::set<std::uint64_t> indices;
    bool all_indices;
  };

  static void add_parts(std::vector<std::string>& parts, const Term& term) {
    const std::string id = "glstate::Id::" + std::string(term.info.id);
    if (term.all_indices) {
      parts.push_back(id);
      return;
    }
    for (const std::uint64_t first : term.indices) {
      if (term.indices.contains(first - 1)) continue;
      std::uint64_t count = 1;
      while (term.indices.contains(first + count)) ++count;
      parts.push_back("glstate::Selection(" + id + ")." + method_for(term.info.range) + '(' +
                      std::to_string(first) + ", " + std::to_string(count) + ')');
    }
  }

  std::map<int, Term> terms_;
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
