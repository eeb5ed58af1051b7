#include "analyses/inheritance/gate_states.hpp"

#include "recording/bindings_in_run.hpp"

namespace glstatewatch {
namespace {

constexpr std::uint32_t kCallsWithoutState = 2;
constexpr std::uint32_t kMostStates = 256;

std::uint64_t mix_inputs(std::uint64_t state, const Gates::Inputs& inputs) {
  for (const Gates::Sampled& each : inputs.sampled) state = mix(mix(state, each.unit), each.binding);
  for (const std::uint32_t binding : inputs.block_bindings) state = mix(state, binding);
  return state;
}

}  // namespace

// Only the gates in the run's log can have changed.
std::uint64_t GateStates::now(Call& call, Gates::Inputs& inputs) {
  Context& context = call.context();
  if (std::exchange(stretch_, context.changes.stretch()) != context.changes.stretch()) {
    calls_ = added_ = 0;
    searched_.clear();
  }
  if (++calls_ <= kCallsWithoutState || added_ == kMostStates) return 0;
  table::Units units(context.gl());
  Gates gates(call, units, inputs);
  TouchLog& log = call.thread.run->log;
  std::uint64_t state = mix(1, call.behaviour_number);
  for (const Record& record : log.records()) {
    if (!record.read || !is_gate(record.setting)) continue;
    const Owner owner = record.about().owner;
    if (owner != Owner::context && bound_in_run(context, owner) != record.place.object) continue;
    state = mix(state, record.position);
    for (std::uint32_t at = 0; at < record.count; ++at) {
      const Word value = record.unsettled ? *gates.value_of(record.setting, record.place.index + at)
                                          : log.latest(record)[std::size_t{at} * record.words];
      state = mix(state, value);
    }
  }
  return edited_in_ == stretch_ ? mix_inputs(mix(state, context.share->links), gates.inputs()) : state;
}

void GateStates::add(std::uint64_t state) {
  searched_.insert(state, 0);
  ++added_;
}

}  // namespace glstatewatch
