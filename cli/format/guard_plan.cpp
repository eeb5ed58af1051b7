#include "cli/format/guard_plan.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "report/wording.hpp"

namespace glstatewatch::cli {
namespace {

using report::Finding;
using report::Mend;
using Region = std::vector<Planned>;

bool is_leak(const Planned& item) { return report::is_state_leak(item.finding->kind); }
bool is_inherited(const Planned& item) { return report::info_of(item.finding->kind).mend == Mend::reset; }
bool is_known(const Planned& item) { return !item.state.id.empty(); }
bool is_zero(const report::Value& value) { return report::value_text(value) == "0"; }

// libmpv's render_gl.h asks for default state at every call, and promises to leave it so.
bool expects_defaults(const Finding& finding) {
  if (report::module_of(finding).starts_with("libmpv.so")) return true;
  const report::Call* call = report::blamed_call(finding);
  return call != nullptr && std::ranges::any_of(call->stack, [](const report::Frame& frame) {
           return frame.function.starts_with("mpv_render_") ||
                  (frame.symbol.starts_with("mpv_render_") && !frame.symbol_is_nearest);
         });
}

// That header's one exception: it turns dithering off once, at its start.
bool is_kept_by_libmpv(const Finding& finding) { return finding.state == "GL_DITHER"; }

bool can_inherit(const report::Call& call) {
  constexpr std::string_view kPrefixes[]{"glDraw",        "glMultiDraw",  "glClear", "glTexImage",
                                         "glTexSubImage", "glReadPixels", "glBegin"};
  return std::ranges::any_of(kPrefixes,
                             [&](std::string_view prefix) { return call.call.starts_with(prefix); });
}

// What holds for the report as a whole.
struct Evidence {
  using Values = std::set<std::array<std::string, 3>>;

  static Values::value_type key(const Finding& finding, const report::Value& value) {
    return {std::string(report::module_of(finding)), report::subject_of(finding), report::value_text(value)};
  }

  std::map<std::string, std::uint64_t> runs;
  std::uint64_t processes = 1;
  bool has_fixed_function = false;
  Values inherited;
  Values leaked;
  std::set<std::string> stale;
};

class RegionPlanner {
 public:
  RegionPlanner(Region& items, const Evidence& evidence, std::uint64_t runs)
      : items_(items), evidence_(evidence), runs_(runs) {
    for (const Planned& item : items_) {
      if (!is_known(item)) continue;
      if (is_inherited(item)) {
        inherited_setters_.insert(item.state.setter);
        all_readers_expect_defaults_ = all_readers_expect_defaults_ && expects_defaults(*item.finding);
      }
      if (!is_inherited(item) && !is_leak(item)) latent_setters_.insert(item.state.setter);
      const bool binds = item.state.binding || item.state.selector || item.finding->object;
      only_binds_ = only_binds_ && binds && !is_inherited(item);
    }
    // With both of these it has all that it needs to draw by itself.
    const auto sets = [this](std::string_view state) {
      return std::ranges::any_of(items_, [&](const Planned& item) { return item.finding->state == state; });
    };
    if (sets("GL_CURRENT_PROGRAM") && sets("GL_VERTEX_ARRAY_BINDING")) only_binds_ = false;
  }

  void plan() {
    // A guard covers all values of a setter, so one doubt holds for them all.
    std::map<int, Step> doubts;
    const bool has_result =
        std::ranges::any_of(items_, [this](const Planned& item) { return is_result(item); });
    for (const Planned& item : items_) {
      if (!is_known(item) || !is_leak(item)) continue;
      const bool goes_with_result =
          has_result && item.finding->used_by && (only_binds_ || item.state.selector);
      if (is_cached(item)) {
        doubts.emplace(item.state.setter, Step::maybe_cached);
      } else if (is_result(item) || goes_with_result) {
        doubts.emplace(item.state.setter, Step::maybe_result);
      }
    }
    for (Planned& item : items_) {
      if (!item.state.guardable) continue;
      if (const auto doubt = doubts.find(item.state.setter); doubt != doubts.end()) {
        item.step = doubt->second;
      } else {
        item.step = is_inherited(item) ? step_for_inherited(item) : Step::guard;
      }
    }
  }

 private:
  [[nodiscard]] bool is_cached(const Planned& leak) const {
    const Finding& finding = *leak.finding;
    if (expects_defaults(finding)) return is_kept_by_libmpv(finding);
    // A cache would not set the same value again.
    if (finding.relied_on && !latent_setters_.contains(leak.state.setter)) return true;
    if (evidence_.stale.contains(report::subject_of(finding))) return true;
    if (evidence_.inherited.contains(Evidence::key(finding, finding.after))) return true;
    if (!finding.used_by) return false;
    if (finding.count < runs_ && inherited_setters_.contains(leak.state.setter)) return true;
    // What is left are values whose later use by the SDK would give no `inherited`.
    if (!finding.after_is_default && leak.state.inheritable && can_inherit(*finding.used_by)) return false;
    const bool set_once =
        finding.count <= evidence_.processes && !latent_setters_.contains(leak.state.setter);
    return set_once && (runs_ > finding.count || is_read_by_its_own_library(finding));
  }

  static bool is_read_by_its_own_library(const Finding& leak) {
    const std::string_view setter = report::module_of(leak);
    return setter.find(".so") != std::string_view::npos && !leak.used_by->stack.empty() &&
           leak.used_by->stack.front().module == setter;
  }

  // An object is left bound and then used, and either the host had none to use instead, or the region shows
  // no sign of doing anything else.
  [[nodiscard]] bool is_result(const Planned& item) const {
    const Finding& finding = *item.finding;
    if (!is_leak(item) || !item.state.binding || !finding.used_by || is_zero(finding.after)) return false;
    const bool can_do_without = evidence_.has_fixed_function && finding.state == "GL_CURRENT_PROGRAM";
    return only_binds_ || (item.state.draw_input && is_zero(finding.before) && !can_do_without);
  }

  [[nodiscard]] Step step_for_inherited(const Planned& item) const {
    const Finding& finding = *item.finding;
    if (!item.state.resettable) return Step::by_hand;
    if (expects_defaults(finding)) {
      if (is_kept_by_libmpv(finding)) return Step::left_by_sdk;
      if (all_readers_expect_defaults_) return Step::reset;
    }
    if (evidence_.leaked.contains(Evidence::key(finding, finding.before))) return Step::left_by_sdk;
    return item.state.draw_input ? Step::handed_over : Step::maybe_meant;
  }

  Region& items_;
  const Evidence& evidence_;
  std::uint64_t runs_;
  std::set<int> inherited_setters_;
  std::set<int> latent_setters_;
  bool only_binds_ = true;
  bool all_readers_expect_defaults_ = true;
};

Evidence evidence_in(const report::Report& report) {
  Evidence evidence;
  for (const report::Region& region : report.regions) evidence.runs[region.name] = region.runs;
  evidence.processes = std::max<std::uint64_t>(report.processes.size(), 1);
  for (const report::Process& process : report.processes) {
    for (const report::ContextInfo& context : process.contexts) {
      if (context.version.find("Core") == std::string::npos && !context.version.starts_with("OpenGL ES"))
        evidence.has_fixed_function = true;
    }
  }
  for (const Finding& finding : report.findings) {
    const report::KindInfo& kind = report::info_of(finding.kind);
    if (finding.kind == report::Kind::stale) evidence.stale.insert(report::subject_of(finding));
    if (kind.leak) evidence.leaked.insert(Evidence::key(finding, finding.after));
    if (kind.mend == Mend::reset) evidence.inherited.insert(Evidence::key(finding, finding.before));
  }
  return evidence;
}

}  // namespace

std::map<std::string, Region> plan_guards(const report::Report& report) {
  std::map<std::string, Region> regions;
  for (const Finding& finding : report.findings) {
    const bool about_state = report::info_of(finding.kind).mend != Mend::by_hand;
    const auto state = about_state ? report::state_info(finding) : std::nullopt;
    regions[finding.region].push_back({&finding, state.value_or(report::StateInfo{}), Step::by_hand});
  }
  Evidence evidence = evidence_in(report);
  for (auto& [name, items] : regions) {
    RegionPlanner(items, evidence, evidence.runs[name]).plan();
    // Only now, since they are evidence too.
    std::erase_if(items, [](const Planned& item) { return item.finding->suppressed; });
  }
  std::erase_if(regions, [](const auto& region) { return region.second.empty(); });
  return regions;
}

}  // namespace glstatewatch::cli
