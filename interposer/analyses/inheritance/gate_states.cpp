#include "analyses/inheritance/gate_states.hpp"

#include "analyses/reading/gates.hpp"

namespace glstatewatch {
namespace {

constexpr std::uint32_t kMostStates = 256;

// A list or a pop may change a value without making it the run's own, and then bring the host's back.
bool may_come_back(TouchLog& log, const Record& record) {
  const Mark& mark = log.marks(record)[0];
  return !mark.written && (record.unsettled || mark.blamed) && record.about().inheritable;
}

// 0 if they do not decide. Only the gates in the run's log can have changed. It leaves no value cached, since
// the stubs may repeat writes.
std::uint64_t state_of_gates(Call& call, std::uint64_t state) {
  const table::Driver& driver = call.context().gl();
  table::Units units(driver);
  Gates gates(call, units);
  TouchLog& log = call.thread.run->log;
  for (const Record& record : log.records()) {
    if (!record.read) continue;
    if (may_come_back(log, record)) return 0;
    if (!is_gate(record.setting)) continue;
    const Owner owner = record.about().owner;
    if (owner != Owner::context && bound_object(driver, owner) != record.place.object) continue;
    state = mix(state, record.position);
    for (std::uint32_t at = 0; at < record.count; ++at) {
      const Word value = record.unsettled ? *gates.value_of(record.setting, record.place.index + at)
                                          : log.latest(record)[std::size_t{at} * record.words];
      const bool is_chosen_array =
          record.setting == kVertexArrayBinding && log.marks(record)[0].written && value != 0;
      state = mix(state, is_chosen_array ? UINT64_MAX : value);
    }
  }
  return state;
}

}  // namespace

[[gnu::noinline, gnu::flatten]] bool GateStates::is_searched(Call& call) {
  const std::uint64_t stretch = call.context().changes.stretch();
  if (std::exchange(stretch_, stretch) != stretch) {
    searches_ = added_ = passed_ = 0;
    searched_.clear();
  }
  // Most runs have too few to be worth the getters.
  constexpr std::uint32_t kSearchesWithoutState = 2;
  state_ = 0;
  if (searches_ < kSearchesWithoutState || added_ == kMostStates) return false;
  state_ = state_of_gates(call, mix(mix(1, edits_), call.behaviour_number));
  if (state_ == 0 || searched_.find(state_) == FlatIndex::kAbsent) return false;
  // Only a search lets the calls settle again, should the gates have come to rest.
  constexpr std::uint32_t kMostInARow = 64;
  state_ = 0;
  return ++passed_ % kMostInARow != 0;
}

void GateStates::note_mode(Call& call) {
  Run& run = *call.thread.run;
  Context& context = *run.home;
  for (Record& record : run.log.records()) {
    // A write of any other is an upset.
    if (record.merges_in == context.changes.stretch() && is_gate(record.setting) &&
        !context.changes.is_watched_only_for_zero(record.setting) && !run.modes.enlist(context, record))
      return;
  }
  const std::uint64_t key = key_of(call);
  modes_[key % modes_.size()] = key;
}

void GateStates::note_search(bool has_asked_gates) {
  const std::uint64_t state = std::exchange(state_, 0);
  if (!has_asked_gates) return;
  ++searches_;
  if (state == 0) return;
  searched_.insert(state, 0);
  ++added_;
}

}  // namespace glstatewatch
