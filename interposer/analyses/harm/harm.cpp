#include "analyses/harm/harm.hpp"

#include <algorithm>

#include "analyses/harm/accepted_writes.hpp"
#include "analyses/harm/fate.hpp"
#include "findings/upkeep.hpp"
#include "recording/errors.hpp"

namespace glstatewatch {
namespace {

[[gnu::noinline]] void follow_leaks(Call& call, LiveLeaks& leaks, bool cannot_fail) {
  table::Units units(call.context().gl());
  Gates gates(call, units);
  bool changed = false;
  for (LiveLeak& leak : leaks.all()) {
    Fate fate = fate_of(leak, call, units, gates);
    if (cannot_fail && leak.being_set) fate = Fate::overwritten;
    if (fate == Fate::used) {
      const report::Call used_by = call.record()->describe();
      leak.for_each_row(~0U, [&](std::size_t row) { journal().add_use(*leak.counters[row], used_by); });
    }
    if (fate == Fate::used || fate == Fate::overwritten) leak.drop_rows(~0U);
    changed = changed || fate != Fate::unchanged;
  }
  if (changed) {
    leaks.tidy();
    keep_report_fresh();
  }
}

}  // namespace

void Harm::ask(Thread& thread, Needs& needs) {
  for (const LiveLeak& leak : data_of<LiveLeaks>(*thread.context).all()) add_needs_of(leak, needs);
}

[[gnu::noinline, gnu::flatten]] bool Harm::on(const SettledCall& event) {
  const Call& call = event.call;
  return std::ranges::all_of(call.context().attachments.find<LiveLeaks>()->all(),
                             [&](const LiveLeak& leak) { return is_plainly_unchanged_by(leak, call); });
}

// Only the host's write of a leaked value is followed, and not even that if it cannot fail.
[[gnu::noinline]] bool Harm::on(const RoutineCall& event) {
  Call& call = event.call;
  auto& leaks = data_of<LiveLeaks>(call.context());
  bool may_end_any = false;
  for (const LiveLeak& leak : leaks.all()) {
    if (call.thread.run != nullptr || leak.saved || !may_be_set_by(leak, call)) continue;
    const table::Setting& setting = table::kSettings[leak.setting];
    if (setting.owner != Owner::context || setting.paired) return false;
    may_end_any = true;
  }
  if (may_end_any && !data_of<AcceptedWrites>(call.context()).has(call)) return false;
  const std::uint64_t signature = leaks.signature();
  follow_leaks(call, leaks, true);
  if (leaks.signature() != signature) call.note_changed_needs();
  return true;
}

// Unless a rerun leaks, what was known of each leak before it still holds.
bool Harm::on(const ScriptedCall& event) {
  return std::ranges::all_of(data_of<LiveLeaks>(event.call.context()).all(), [&](const LiveLeak& leak) {
    return add_to_script(leak, event.call, event.line);
  });
}

// It may have opened a gate, or selected a leak's unit.
void Harm::on(const LineFollowed& event) {
  auto& leaks = data_of<LiveLeaks>(*event.run.home);
  if (leaks.all().empty()) return;
  for (LiveLeak& leak : leaks.all()) leak.wake_on_any_unit();
  leaks.tidy();
}

[[gnu::noinline]] Follow Harm::on(const BeforeCall& event) {
  Call& call = event.call;
  auto& leaks = data_of<LiveLeaks>(call.context());
  follow_leaks(call, leaks, false);
  if (std::ranges::none_of(leaks.all(), &LiveLeak::being_set)) return Follow::no;
  // A call that GL rejects leaves the leak in place, so its error must be told from earlier ones.
  collect_errors(call.thread);
  return Follow::yes;
}

void Harm::on(const AfterCall& event) {
  Context& context = event.call.context();
  auto& leaks = data_of<LiveLeaks>(context);
  std::optional<bool> rejected;
  table::Units units(context.gl());
  for (LiveLeak& leak : leaks.all()) {
    if (!leak.being_set) continue;
    const bool unchanged = context.readable() && leak.rows_held(context, units) == leak.rows;
    if (unchanged && !rejected) rejected = collect_errors(event.call.thread);
    if (!unchanged || !*rejected) leak.drop_rows(~0U);
    if (leak.rows == 0) data_of<AcceptedWrites>(context).add(event.call);
    leak.being_set = false;
  }
  leaks.tidy();
  keep_report_fresh();
}

// Drops the leaks whose value the run has replaced.
void Harm::on(const RunEnded& event) {
  Run& run = event.run;
  if (event.thread.context != run.home) return;
  auto& leaks = data_of<LiveLeaks>(*run.home);
  leaks.uncover();
  for (LiveLeak& leak : leaks.all()) {
    // A repair passes no hook.
    if (run.restores) {
      leak.away = false;
      leak.unread_under.clear();
      continue;
    }
    const std::uint32_t index = leak.place.index == kEveryIndex ? 0 : leak.place.index;
    const Record* record = run.log.find(leak.setting, {index, leak.place.object, leak.place.target});
    if (record == nullptr || !record->read) continue;
    leak.wake();
    const Word* latest = run.log.latest(*record) + (record->count == 1 ? 0 : index * record->words);
    if (!leak.saved) leak.drop_rows(~leak.rows_in(latest));
  }
}

void Harm::on(const LeakLeft& event) {
  Context& context = event.context;
  auto& leaks = data_of<LiveLeaks>(context);
  if (event.thread.context.get() != &context) return leaks.hand_over(event);
  // It may be a gate of theirs, and a rerun's writes have not been seen.
  for (LiveLeak& leak : leaks.all()) leak.wake_on_any_unit();
  leaks.add(context, event.counter, event.subject, event.object, event.words);
}

void Harm::on(const RerunChanged& event) {
  for (LiveLeak& leak : data_of<LiveLeaks>(*event.thread.context).all()) {
    if (leak.setting == event.setting && !leak.saved &&
        (leak.place.index == kEveryIndex || leak.place.index == event.unit))
      leak.drop_rows(~leak.rows_in(event.words));
  }
}

void Harm::on(const RunJudged& event) {
  if (event.thread.context != event.run.home) return;
  if (auto& leaks = data_of<LiveLeaks>(*event.run.home); !leaks.all().empty()) leaks.tidy();
}

void Harm::uncover(Thread& thread) {
  if (!thread.context) return;
  auto& leaks = data_of<LiveLeaks>(*thread.context);
  leaks.uncover();
  leaks.tidy();
}

void Harm::on(const ObjectDeleted& event) {
  auto& leaks = data_of<LiveLeaks>(event.call.context());
  if (auto* accepted = event.call.context().attachments.find<AcceptedWrites>()) accepted->note_deletion();
  bool any = false;
  for (LiveLeak& leak : leaks.all()) {
    if (leak.object != event.object.key) continue;
    leak.drop_rows(~0U);
    any = true;
  }
  if (!any) return;
  leaks.tidy();
  event.call.note_changed_needs();
}

void Harm::on(const ContextSwitched& event) {
  if (Context* context = event.thread.context.get()) data_of<LiveLeaks>(*context).adopt(*context);
}

void Harm::on(const Forked& event) {
  if (event.thread.context) data_of<LiveLeaks>(*event.thread.context).forget();
}

}  // namespace glstatewatch
