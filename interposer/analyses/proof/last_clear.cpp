#include "analyses/proof/last_clear.hpp"

#include <algorithm>

#include "analyses/proof/trial/repeat.hpp"
#include "calls/uses.hpp"
#include "findings/journal.hpp"

namespace glstatewatch::proof {
namespace {

bool may_read_target(const Behaviour& behaviour) {
  const bool uses_images = (behaviour.traits & (kUsesContents | kSetsUniforms)) == kUsesContents;
  return paints(behaviour) || behaviour.role == Role::swap || is_switch(behaviour.role) ||
         (uses_images && (behaviour.traits & kReplacesContents) == 0);
}

// The buffers of which the glClear replaces every pixel.
GLbitfield buffers_replaced_by(const Call& call) {
  const table::Driver& driver = call.context().gl();
  if (driver.gl.IsEnabled(GL_SCISSOR_TEST) != GL_FALSE) return 0;
  std::array<GLboolean, 4> channels{};
  driver.gl.GetBooleanv(GL_COLOR_WRITEMASK, channels.data());
  const bool colour = std::ranges::count(channels, GL_FALSE) == 0;
  const bool depth = driver.integer(GL_DEPTH_WRITEMASK) != 0;
  return call.number(0) & ((colour ? GL_COLOR_BUFFER_BIT : 0U) | (depth ? GL_DEPTH_BUFFER_BIT : 0U));
}

}  // namespace

void LastClear::note(const Call& call, const Dispute& dispute, FindingCounter& counter, Standing& standing) {
  const GLbitfield buffer = dispute.is(Id::color_clear_value)   ? GL_COLOR_BUFFER_BIT
                            : dispute.is(Id::depth_clear_value) ? GL_DEPTH_BUFFER_BIT
                                                                : 0;
  if (buffer == 0 || call.party != Party::host || call.function.name() != "glClear") return;
  framebuffer_ = bound_object(call.context().gl(), Owner::framebuffer);
  proofs_.push_back({&counter, &standing, buffer});
}

void LastClear::add_needs(Needs& needs) const {
  if (is_open()) needs.add_where(may_read_target);
}

bool LastClear::follow(const Call& call) {
  const bool stays =
      is_switch(call.behaviour.role) && asked_for_by(call).context == call.thread.current.context;
  if (stays || !may_read_target(call.behaviour)) return false;
  const Context& context = call.context();
  const bool clears_again = call.function.name() == "glClear" && context.readable() &&
                            bound_object(context.gl(), Owner::framebuffer) == framebuffer_;
  // The host's clear would only use the same value.
  if (clears_again && call.party == Party::host) return false;
  const GLbitfield replaced = clears_again ? buffers_replaced_by(call) : 0;
  for (const Visible& each : std::exchange(proofs_, {})) {
    if ((replaced & each.buffer) == 0) continue;
    each.standing->retract();
    journal().amend(*each.counter, [](report::Finding& finding) {
      if (finding.proof) *finding.proof = {0, finding.proof->of, finding.proof->call, {}, false, {}};
    });
  }
  return replaced != 0;
}

}  // namespace glstatewatch::proof
