#include "analyses/proof/host_draws.hpp"

#include <algorithm>

#include "analyses/proof/standing.hpp"

namespace glstatewatch::proof {
namespace {

constexpr int kDrawsToAwait = 16'384;
constexpr std::size_t kMostValues = 65'536;

bool can_be_inherited(SettingNumber number) {
  const table::Setting& setting = table::kSettings[number];
  return setting.inheritable && !setting.paired && setting.condition != table::Condition::doubtful &&
         (setting.owner == Owner::context || setting.owner == Owner::vertex_array);
}

std::uint64_t key_of(const table::Row& row, table::Place place, const Word* words) {
  std::uint64_t key =
      mix(mix(mix(1, number_of(row)), place.index == kEveryIndex ? 0 : place.index), place.object);
  for (std::size_t at = 0; at < row.words(); ++at) key = mix(key, words[row.offset + at]);
  return key;
}

}  // namespace

void HostDraws::note_values(const Effect& effect, const Context& context, Gates& gates) {
  const table::Driver& driver = context.gl();
  const SettingNumber number = effect.setting;
  const table::Setting& setting = table::kSettings[number];
  table::Place place{driver.placements[number].first};
  if (setting.owner == Owner::vertex_array) {
    if (lacks_vertex_array(driver)) return;
    place.object = bound_object(driver, Owner::vertex_array);
  }
  const bool alike = setting.spread == table::Spread::fan_out && !context.share->indices_may_differ;
  for (const std::uint32_t end = alike ? 1 : gates.end_of_read_indices(number); place.index < end;
       ++place.index) {
    if (effect.action == Action::consume &&
        (!gates.is_enabled(number, place.index) || gates.condition_holds(number, place) == Answer::no))
      continue;
    const Word* words = gates.value_of(number, place.index);
    for (const table::Row& row : setting.rows()) {
      if (driver.has_row(number_of(row))) values_.insert(key_of(row, place, words));
    }
  }
}

std::vector<FindingCounter*> HostDraws::note(Call& call) {
  const Context& context = call.context();
  table::Units units(context.gl());
  Gates gates(call, units);
  if (values_.size() > kMostValues) values_.clear();
  const auto note_if_read = [&](const Effect& effect) {
    if (is_consumption(effect.action) && can_be_inherited(effect.setting) &&
        applies(effect, call, context.gl()))
      note_values(effect, context, gates);
  };
  if (first_draws_ > 0) std::ranges::for_each(effects_in(call.behaviour.consumed), note_if_read);
  for (const Awaited& each : awaited_) std::ranges::for_each(each.dispute.effects_of(call), note_if_read);
  std::vector<FindingCounter*> drawn_with;
  std::erase_if(awaited_, [&](const Awaited& each) {
    if (!has_drawn_with(each.dispute, each.dispute.as_is)) return false;
    drawn_with.push_back(each.counter);
    return true;
  });
  first_draws_ = journal().frames > kFirstFrames ? 0 : std::max(first_draws_ - 1, 0);
  awaiting_draws_ = awaited_.empty() ? 0 : std::max(awaiting_draws_ - 1, 0);
  return drawn_with;
}

bool HostDraws::has_drawn_with(const Dispute& dispute, const Words& words) const {
  return values_.contains(key_of(*dispute.row, dispute.place, words.data()));
}

void HostDraws::await(FindingCounter& counter, const Dispute& dispute) {
  std::erase_if(awaited_, [&](const Awaited& each) { return each.counter == &counter; });
  awaited_.push_back({&counter, dispute});
  awaiting_draws_ = kDrawsToAwait;
}

}  // namespace glstatewatch::proof
