#include "analyses/proof/proof.hpp"

#include <memory>

#include "analyses/proof/host_draws.hpp"
#include "analyses/proof/last_clear.hpp"
#include "analyses/proof/suspects.hpp"
#include "analyses/proof/trial/hazards.hpp"
#include "analyses/proof/trial/trial.hpp"
#include "analyses/proof/trial/unprovable.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

using namespace proof;

struct Prover {
  Suspects suspects;
  HostDraws host;
  LastClear last_clear;
  std::unique_ptr<Trial> open_trial;  // From a glBegin to its glEnd.
  KeptCall begin;
};

void enter(Standing& standing, FindingCounter& counter, report::Proof proof, const SavedCall& call) {
  if (!standing.take(proof)) return;
  proof.call = call.describe();
  journal().amend(counter, [&](report::Finding& finding) {
    // Another leak may have kept the call from reading this one.
    if (!finding.used_by && proof.pixels > 0U) finding.used_by = proof.call;
    if (!finding.proof || weight_of(proof) > weight_of(*finding.proof)) finding.proof = std::move(proof);
  });
}

void enter_unproven(const Suspect& suspect, Call& call, std::string reason) {
  report::Proof proof;
  proof.meant = is_indispensable(call.context().gl(), suspect);
  proof.reason = proof.meant ? Indispensable().what() : std::move(reason);
  enter(*suspect.standing, *suspect.counter, std::move(proof), *call.record());
  if (is_beyond_proof(*suspect.row)) suspect.standing->give_up();
}

void count_as_drawn_with(Prover& prover, FindingCounter& counter) {
  prover.suspects.standing_of(counter).not_meant();
  journal().amend(counter, [](report::Finding& finding) {
    if (finding.proof) finding.proof->meant = false;
  });
}

// The host's shader samples a unit on which the host never had a texture.
bool is_result_of_sdk(const Prover& prover, const Case& leak, const table::Driver& driver) {
  return leak.setting().condition == table::Condition::sampled_target &&
         leak.should_be[leak.row->offset] == 0 && driver.integer(GL_CURRENT_PROGRAM) != 0 &&
         !prover.host.has_drawn_with(leak, leak.should_be);
}

void conclude(Prover& prover, Trial& trial, Call& call, const SavedCall& reader) {
  std::vector<Case>& cases = trial.finish(call);
  // A program that is not the host's own samples whatever it likes.
  const bool hosts_program =
      std::ranges::none_of(cases, [](const Case& each) { return each.is(Id::current_program); });
  for (Case& each : cases) {
    if (!each.wanted) continue;
    if (each.proof.pixels > 0U && !each.stale) {
      each.proof.meant = each.inherited
                             ? !prover.host.has_drawn_with(each, each.as_is)
                             : hosts_program && is_result_of_sdk(prover, each, call.context().gl());
      if (each.inherited && each.proof.meant) prover.host.await(*each.counter, each);
    }
    Standing& standing = prover.suspects.standing_of(*each.counter);
    standing.tried(call.context().suspect_draws, trial.pixels(), journal().frames, each.counter->total());
    if (is_beyond_proof(*each.row)) standing.give_up();
    if (each.proof.pixels > 0U && standing.may_be_harmless())
      prover.last_clear.note(call, each, *each.counter, standing);
    enter(standing, *each.counter, std::move(each.proof), reader);
  }
  prover.suspects.tidy();
}

void look_at_other_call(Prover& prover, Call& call) {
  bool changed = false;
  for (const Suspect& each : prover.suspects.all()) {
    if (!each.standing->is_open() || !each.standing->may_be_harmless() ||
        prover.suspects.read_by(call, each) != Read::yes)
      continue;
    const std::string name(call.function.name());
    enter_unproven(each, call,
                   paints(call.behaviour) ? name + " is called inside glBegin or glNewList"
                                          : "its reader " + name + " is no draw");
    changed = true;
  }
  if (prover.suspects.follow_writes(call) || changed) prover.suspects.tidy();
}

// Empty if no suspect is to be tried at this call.
std::vector<Case> cases_for(Prover& prover, Call& call, std::uint64_t reader) {
  std::vector<Suspect>& suspects = prover.suspects.all();
  const std::uint64_t now = call.context().suspect_draws;
  std::vector<Case> cases;
  std::vector<const Suspect*> not_due;
  const auto add = [&](const Suspect& each, bool wanted) {
    cases.push_back({static_cast<const Dispute&>(each), each.counter, each.heir != nullptr, wanted, {}});
  };
  for (const Suspect& each : suspects) {
    Standing& standing = *each.standing;
    // One finding may be about several objects.
    const bool is_new = standing.is_open() && standing.is_new_reader(mix(reader, each.place.object));
    if (!standing.is_open() || (!is_new && now < standing.due() && !each.awaits_proof())) {
      not_due.push_back(&each);
    } else if (prover.suspects.read_by(call, each) != Read::no) {
      add(each, true);
    }
  }
  for (const Suspect& each : suspects) {
    if (std::ranges::count(cases, each.counter, &Case::counter) == 0) each.standing->passed_over(now);
  }
  if (cases.empty()) return cases;
  for (const Suspect* each : not_due) {
    if (prover.suspects.read_by(call, *each) != Read::no) add(*each, false);
  }
  return cases;
}

// Counts the draw, if that is all that it needs.
bool passes(const Prover& prover, Context& context, std::uint64_t reader) {
  if (!prover.suspects.can_pass(context.suspect_draws + 1, reader)) return false;
  ++context.suspect_draws;
  return true;
}

void look_at_draw(Prover& prover, Call& call) {
  const std::uint64_t reader = prover.suspects.reader_of(call);
  if (passes(prover, call.context(), reader)) return;
  ++call.context().suspect_draws;
  prover.suspects.note_reader(reader);
  std::vector<Case> cases = cases_for(prover, call, reader);
  if (cases.empty()) return prover.suspects.tidy();
  auto trial = std::make_unique<Trial>(call, std::move(cases));
  if (call.behaviour.role != Role::begin || !trial->is_on())
    return conclude(prover, *trial, call, *call.record());
  trial->record(call);
  prover.open_trial = std::move(trial);
  prover.begin = KeptCall(*call.record());
}

// `ask` has made it.
Prover& prover_of(const Call& call) { return *call.context().attachments.find<Prover>(); }

bool needs_general_path(const Prover& prover, const Call& call) {
  return prover.open_trial || prover.last_clear.is_open() ||
         (call.party == Party::host && prover.host.wants_draws() && paints(call.behaviour));
}

const Needs& rendering_calls() {
  static const Needs kNeeds = [] {
    Needs needs;
    needs.add_where(paints);
    for (std::size_t number = 0; number < kBehaviourCount; ++number)
      needs.if_hooked[number] = paints(kBehaviours[number]);
    return needs;
  }();
  return kNeeds;
}

}  // namespace

std::uint64_t Proof::key_when_on(Thread& thread) {
  const auto& prover = data_of<Prover>(*thread.context);
  return prover.suspects.signature() + (prover.host.wants_draws() ? 1U : 2U) + (prover.open_trial ? 4U : 0U) +
         (prover.last_clear.is_open() ? 8U : 0U);
}

std::uint64_t Proof::open_findings(Thread& thread) {
  return data_of<Prover>(*thread.context).suspects.open_findings();
}

void Proof::tidy(Thread& thread) { data_of<Prover>(*thread.context).suspects.tidy(); }

void Proof::ask(Thread& thread, Needs& needs) {
  if (!is_on()) return;
  const auto& prover = data_of<Prover>(*thread.context);
  // The draw at which a value is found to be inherited must be among those asked for already.
  if (thread.run != nullptr) needs.if_hooked |= rendering_calls().if_hooked;
  if (thread.party() == Party::host && prover.host.wants_draws()) needs.add(rendering_calls());
  if (prover.open_trial) needs.add_every_gl_call();
  prover.last_clear.add_needs(needs);
  prover.suspects.add_needs(needs, thread.run != nullptr);
}

bool Proof::is_alert(const Call& call) { return prover_of(call).suspects.is_alert(); }

// Harm comes first, and finds no call settled that reads or ends an unread suspect.
[[gnu::noinline, gnu::flatten]] bool Proof::on(const SettledCall& event) {
  Call& call = event.call;
  Prover& prover = prover_of(call);
  Suspects& suspects = prover.suspects;
  if (needs_general_path(prover, call)) return false;
  if (suspects.signature() == 0) return true;
  if (!paints(call.behaviour)) {
    suspects.forget_steering();
    return !suspects.are_concerned_with(call);
  }
  if (!suspects.is_alert()) return true;
  const auto reader = call.context().readable() ? suspects.known_reader_of(call) : std::nullopt;
  return reader && passes(prover, call.context(), *reader);
}

// A trial is not routine.
[[gnu::noinline]] bool Proof::on(const RoutineCall& event) {
  Call& call = event.call;
  Prover& prover = prover_of(call);
  Suspects& suspects = prover.suspects;
  if (needs_general_path(prover, call) || suspects.has_new_use()) return false;
  const std::uint64_t signature = suspects.signature();
  if (signature == 0 || (paints(call.behaviour) && call.context().readable())) {
    ++call.calm_steps;
    return signature == 0 || passes(prover, call.context(), suspects.reader_of(call));
  }
  look_at_other_call(prover, call);
  if (suspects.signature() != signature) call.note_changed_needs();
  return true;
}

// A rerun's draw is the same reader again, so only time can make it due.
bool Proof::on(const ScriptedCall& event) {
  Call& call = event.call;
  const Suspects& suspects = prover_of(call).suspects;
  if (!suspects.is_alert()) return true;
  if (!paints(call.behaviour)) return !suspects.are_concerned_with(call);
  event.line.needs = Line::Needs::gates;
  event.line.repetition.require_first_argument(call.number(0));
  event.line.repetition.require_links(call.stack().links);
  Draft& draft = *call.thread.run->draft;
  ++draft.suspect_draws;
  draft.next_due = std::min(draft.next_due, suspects.next_due());
  return true;
}

[[gnu::noinline]] Follow Proof::on(const BeforeCall& event) {
  Call& call = event.call;
  const Context& context = call.context();
  auto& prover = data_of<Prover>(call.context());
  if (prover.open_trial) prover.open_trial->record(call);
  if (prover.suspects.has_new_use()) prover.suspects.tidy();
  if (prover.last_clear.is_open() && prover.last_clear.follow(call)) prover.suspects.tidy();
  // No glEnd need follow a glBegin that GL rejects.
  const bool is_begin = call.behaviour.role == Role::begin;
  if (is_begin && (!context.gl().compatibility || call.number(0) > GL_PATCHES)) return Follow::no;
  const bool draws = paints(call.behaviour) && context.readable();
  if (draws && call.party == Party::host && prover.host.wants_draws()) {
    for (FindingCounter* counter : prover.host.note(call)) count_as_drawn_with(prover, *counter);
  }
  if (prover.suspects.signature() != 0)
    draws && !prover.open_trial ? look_at_draw(prover, call) : look_at_other_call(prover, call);
  return prover.open_trial && !is_begin &&
                 (call.behaviour.role == Role::end || calls_lists(call.behaviour.role))
             ? Follow::yes
             : Follow::no;
}

void Proof::on(const AfterCall& event) {
  auto& prover = data_of<Prover>(event.call.context());
  if (!prover.open_trial || event.call.context().inside_begin()) return;
  const std::unique_ptr<Trial> trial = std::move(prover.open_trial);
  conclude(prover, *trial, event.call, std::exchange(prover.begin, {}));
}

void Proof::on(const ContextSwitched& /*event*/) {
  if (options().prove) proving = true;
}

void Proof::on(const Forked& event) {
  if (is_on() && event.thread.context) data_of<Prover>(*event.thread.context) = {};
}

void Proof::suspect(const LeakLeft& event) {
  // Another thread may have the context by now. The leak then gets no proof.
  Context& context = event.context;
  if (event.thread.context.get() != &context) return;
  Suspects& suspects = data_of<Prover>(context).suspects;
  Suspect leak{{&event.subject.row, event.subject.place},
               &event.counter,
               &suspects.standing_of(event.counter),
               event.object,
               &event.region,
               nullptr,
               ++context.epoch};
  std::copy_n(event.words, leak.setting().words, leak.as_is.begin());
  std::copy_n(event.before, leak.setting().words, leak.should_be.begin());
  suspects.add(leak);
}

void Proof::suspect(const StateInherited& event) {
  Context& context = event.call.context();
  auto& prover = data_of<Prover>(context);
  const table::Row& row = event.subject.row;
  Standing& standing = prover.suspects.standing_of(event.counter);
  Suspect value{{&row, event.subject.place}, &event.counter, &standing, {}, event.run.region, &event.run};
  std::copy_n(event.words, value.setting().words, value.as_is.begin());
  value.should_be = value.as_is;
  const bool has_default = value.is(Id::viewport) || value.is(Id::scissor_box)
                               ? encode(row, glstate::Value(context.first_viewport), value.should_be.data())
                               : put_default(context.gl(), row, value.place.index, value.should_be.data());
  if (standing.is_visible() && standing.is_meant()) {
    if (prover.host.has_drawn_with(value, value.as_is)) {
      count_as_drawn_with(prover, event.counter);
    } else if (standing.has_doubled(event.counter.total())) {
      prover.host.await(event.counter, value);
    }
  }
  if (!has_default) return enter_unproven(value, event.call, "it has no default to compare with");
  if (!paints(event.call.behaviour) && standing.may_be_harmless())
    enter_unproven(value, event.call,
                   "its reader " + std::string(event.call.function.name()) + " is no draw");
  prover.suspects.add(value);
  prover.suspects.tidy();
}

void Proof::suspect(const StateStale& event) {
  Suspects& suspects = data_of<Prover>(event.call.context()).suspects;
  Standing& standing = suspects.standing_of(event.counter);
  Suspect value{
      {&event.subject.row, event.subject.place}, &event.counter, &standing, {}, event.run.region, &event.run};
  value.stale = true;
  std::copy_n(event.words, value.setting().words, value.as_is.begin());
  std::copy_n(event.left, value.setting().words, value.should_be.begin());
  if (!paints(event.call.behaviour) && standing.may_be_harmless())
    enter_unproven(value, event.call,
                   "its reader " + std::string(event.call.function.name()) + " is no draw");
  suspects.add(value);
  suspects.tidy();
}

void Proof::start_afresh(Thread& thread, const Run& run) {
  if (!run.home || thread.context != run.home) return;
  Suspects& suspects = data_of<Prover>(*run.home).suspects;
  suspects.forget_inherited_by(run);
  suspects.tidy();
}

}  // namespace glstatewatch
