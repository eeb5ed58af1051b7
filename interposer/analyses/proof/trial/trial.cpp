#include "analyses/proof/trial/trial.hpp"

#include <algorithm>

#include "access.hpp"
#include "analyses/proof/trial/hazards.hpp"
#include "analyses/proof/trial/unprovable.hpp"
#include "recording/errors.hpp"
#include "trials.hpp"

namespace glstatewatch::proof {
namespace {

bool is_vertex_input(const Dispute& dispute) {
  return dispute.setting().owner == Owner::vertex_array || dispute.is(Id::vertex_array_binding);
}

bool chooses_images(const Dispute& dispute) {
  return dispute.is(Id::draw_framebuffer_binding) ||
         (dispute.setting().owner == Owner::framebuffer && dispute.setting().holds_names);
}

// A range means nothing without its buffer.
bool go_together(const Case& one, const Case& other) {
  if (one.inherited != other.inherited) return false;
  return (is_vertex_input(one) && is_vertex_input(other)) ||
         (one.setting().holds_names && one.shares_instance_with(other));
}

// One region's leak may be what another inherits.
bool overlap(const std::vector<Case*>& some, const std::vector<Case*>& others) {
  return std::ranges::any_of(some, [&](const Case* one) {
    return std::ranges::any_of(others, [&](const Case* other) {
      return one->row == other->row && one->shares_instance_with(*other);
    });
  });
}

bool is_about_samples(const Case* each) {
  const std::string_view token = each->row->token.view();
  return token.find("SAMPLE") != std::string_view::npos && token.find("SAMPLER") == std::string_view::npos;
}

report::Proof unproven(std::string reason, bool meant = false) {
  report::Proof proof;
  proof.reason = std::move(reason);
  proof.meant = meant;
  return proof;
}

bool is_decided(const report::Proof& proof) { return proof.pixels || !proof.reason.empty(); }

void keep_weightier(report::Proof& proof, report::Proof other) {
  if (!is_decided(proof) || weight_of(other) > weight_of(proof)) proof = std::move(other);
}

}  // namespace

template <class Work>
void Trial::unnoticed(Call& call, Work work) {
  collect_errors(call.thread);
  const table::Silence silence(driver_);
  try {
    work();
  } catch (const Unprovable& problem) {
    obstacle_ = problem.what();
  } catch (const std::bad_alloc&) {
    obstacle_ = "there is not enough memory to copy the target";
  }
  discard_own_errors(call.context());
}

Trial::Trial(Call& call, std::vector<Case> cases)
    : driver_(call.context().gl()),
      cases_(std::move(cases)),
      stage_(driver_),
      obstacle_(obstacle_to_repeating(call)),
      named_target_(named_target(call)),
      is_primitive_(call.behaviour.role == Role::begin),
      is_draw_(call.behaviour.renders && !call.function.name().starts_with("glClear")) {
  sort_into_units();
  if (is_on()) unnoticed(call, [&] { prepare(call); });
}

std::vector<Case>& Trial::finish(Call& call) {
  if (is_on()) obstacle_ = primitive_.obstacle();
  if (is_on()) unnoticed(call, [&] { run(call); });
  unnoticed(call, [&] { stage_.take_down(); });
  units_.push_back(retargeting_);
  for (Unit& unit : units_) {
    if (!is_on() && unit.healable) keep_weightier(unit.proof, unproven(obstacle_));
    for (Case* each : unit.cases) each->proof = unit.proof;
  }
  return cases_;
}

void Trial::sort_into_units() {
  for (Case& each : cases_) {
    const auto found = std::ranges::find_if(
        units_, [&](const Unit& unit) { return go_together(*unit.cases.front(), each); });
    Unit& unit = chooses_images(each) ? retargeting_ : found != units_.end() ? *found : units_.emplace_back();
    unit.cases.push_back(&each);
    unit.wanted = unit.wanted || each.wanted;
  }
}

// Binds the framebuffer that the call should draw into.
void Trial::aim(Override& changes) {
  if (named_target_) {
    if (*named_target_ != 0 && !exists(driver_, ObjectType::framebuffer, *named_target_))
      throw Unprovable("the call names no framebuffer");
    changes.heal({&table::row_of(Id::draw_framebuffer_binding),
                  {},
                  {{bound_object(driver_, Owner::framebuffer)}},
                  {{*named_target_}}});
  }
  for (const Case* each : retargeting_.cases) changes.heal(*each);
}

void Trial::prepare(Call& call) {
  require_quiet_context(call.context());
  if (is_draw_) require_pure_shaders(driver_);
  if (draws_arrays(call)) vertices_as_drawn_ = vertex_source(driver_);
  if (is_primitive_) values_at_begin_ = read_current_values(driver_);
  if (!retargeting_.cases.empty() &&
      driver_.gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
    drawn_into_ = bound_planes(driver_);
  Override changes(driver_);
  aim(changes);
  stage_.set_up();
}

void Trial::run(Call& call) {
  Override changes(driver_);
  aim(changes);
  heal_each_alone(call);
  leak_each_alone(call);
}

void Trial::heal(Override& changes, const Units& healed, const Call& call) {
  changes.keep_current_values();
  changes.set_current_values(values_at_begin_);
  for (const Unit* unit : healed) {
    for (const Case* each : unit->cases) {
      require_healable(driver_, *each);
      // Without a stencil buffer these do nothing, and the reference reads as 0 and would be lost.
      const SettingNumber setting = each->row->setting;
      if (stage_.target().has_stencil() || (setting != table::setting_of(Id::stencil_ref) &&
                                            setting != table::setting_of(Id::stencil_back_ref)))
        changes.heal(*each);
    }
  }
  if (healed.empty()) return;
  if (is_draw_) require_pure_shaders(driver_);
  if (draws_arrays(call)) require_readable(call, vertex_source(driver_), vertices_as_drawn_);
}

Picture Trial::draw(const Units& healed, const Call& call) {
  rejected(driver_);
  Override changes(driver_);
  heal(changes, healed, call);
  Picture picture = stage_.after(
      [&](GLuint scratch) { is_primitive_ ? primitive_.repeat() : repeat(call, driver_, scratch); });
  for (std::size_t number = 0; number < picture.planes.size(); ++number) {
    const Plane& plane = stage_.target().planes[number];
    if (!picture.planes[number].empty()) continue;
    const GLenum test = plane.bit == GL_DEPTH_BUFFER_BIT ? GL_DEPTH_TEST : GL_STENCIL_TEST;
    picture.incomplete =
        picture.incomplete || plane.is_colour() || !is_draw_ || driver_.gl.IsEnabled(test) != GL_FALSE;
  }
  return picture;
}

report::Proof Trial::judge(const Unit& unit, const Picture& drawn, const Picture& expected) const {
  if (expected.raised_error && !drawn.raised_error) {
    const bool unbinds = std::ranges::any_of(unit.cases, [](const Case* each) {
      return each->row->type == glstate::Type::object_name && each->should_be[each->row->offset] == 0;
    });
    return unbinds ? unproven(Indispensable().what(), true)
                   : unproven("with the value as it should be, the call is an error");
  }
  report::Proof proof = compare(stage_.target(), drawn, expected);
  if (proof.pixels != 0U) return proof;
  if (drawn.raised_error) return unproven("the call is an error");
  if (drawn.incomplete || expected.incomplete)
    return unproven("this context cannot read back all that the call writes");
  if (stage_.lacks_samples() && std::ranges::any_of(unit.cases, is_about_samples))
    return unproven("ES cannot copy a target's samples");
  return proof;
}

void Trial::heal_each_alone(const Call& call) {
  const Picture as_drawn = draw({}, call);
  if (retargeting_.wanted) judge_target(as_drawn);
  for (Unit& unit : units_) {
    try {
      if (unit.wanted) {
        const Picture healed = draw({&unit}, call);
        unit.proof = judge(unit, as_drawn, healed);
        unit.healable = as_drawn.raised_error || !healed.raised_error;
      } else {
        rejected(driver_);
        Override changes(driver_);
        heal(changes, {&unit}, call);
      }
    } catch (const Unprovable& problem) {
      unit.proof = unproven(problem.what(), dynamic_cast<const Indispensable*>(&problem) != nullptr);
      unit.healable = false;
    }
  }
}

// Another leak may hide one: with all the others healed, it shows.
void Trial::leak_each_alone(const Call& call) {
  Units all;
  for (Unit& unit : units_) {
    if (unit.healable) all.push_back(&unit);
  }
  const auto is_open = [](const Unit* unit) { return unit->wanted && unit->proof.pixels.value_or(0) == 0; };
  const bool for_target = is_open(&retargeting_) && !all.empty();
  if (!for_target && (all.size() < 2 || std::ranges::none_of(all, is_open))) return;
  const Picture expected = draw(all, call);
  if (for_target) judge_target(expected);
  for (Unit* unit : all) {
    if (!is_open(unit)) continue;
    Units others = all;
    std::erase_if(others, [&](const Unit* other) { return overlap(unit->cases, other->cases); });
    try {
      keep_weightier(unit->proof, judge(*unit, draw(others, call), expected));
    } catch (const Unprovable& problem) {
      keep_weightier(unit->proof, unproven(problem.what()));
    }
  }
}

// As drawn, the call leaves alone those of the right images that it does not draw into.
void Trial::judge_target(const Picture& expected) {
  Picture untouched = stage_.after([](GLuint) {});
  for (std::size_t number = 0; number < untouched.planes.size(); ++number) {
    if (std::ranges::count(drawn_into_, stage_.target().planes[number].image, &Plane::image) != 0)
      untouched.planes[number] = expected.planes[number];
  }
  report::Proof proof = compare(stage_.target(), untouched, expected);
  keep_weightier(retargeting_.proof, proof.pixels != 0U
                                         ? std::move(proof)
                                         : unproven("the call draws into other images than it should"));
}

}  // namespace glstatewatch::proof
