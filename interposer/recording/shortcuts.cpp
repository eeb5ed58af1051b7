#include "recording/shortcuts.hpp"

#include "calls/reach.hpp"
#include "runs/events.hpp"

namespace glstatewatch {
namespace {

struct Shortcut {
  std::uint64_t key = UINT64_MAX;
  table::Reader read = nullptr;  // Null where there is none.
  SettingNumber setting = 0;
  std::uint16_t rows = 0;
  std::uint16_t units = 0;  // 0 unless the setting is per texture unit.
  Action action = Action::write;
  bool fans_out = false;
};

struct Shortcuts {
  struct alignas(64) Pair {
    std::array<Shortcut, 2> pair;
  };
  std::array<Pair, 128> pairs;
};

bool needs_more_than_its_effects(const Behaviour& behaviour) {
  return behaviour.sets_one_of_many ||
         (behaviour.role == Role::bind && behaviour.object_type == ObjectType::framebuffer);
}

[[gnu::cold, gnu::noinline]] Shortcut find_shortcut(const Call& call, const table::Driver& driver,
                                                    std::uint64_t key) {
  Shortcut none{key};
  if (needs_more_than_its_effects(call.behaviour)) return none;
  const Effect* only = nullptr;
  const bool keyed = call.behaviour.keyed.count != 0;
  for (const Slice slice : {keyed ? search_keyed_effects(call) : Slice{}, call.behaviour.unkeyed}) {
    for (const Effect& effect : effects_in(slice)) {
      if (driver.placements[effect.setting].end == 0) continue;
      const bool tests_the_key_alone = effect.tests[1].argument == kNoArgument && !effect.tests[0].bits &&
                                       (effect.tests[0].argument == kNoArgument ||
                                        effect.tests[0].argument == call.behaviour.key_argument);
      if (only != nullptr || !tests_the_key_alone) return none;
      only = &effect;
    }
  }
  if (only == nullptr) return none;
  const table::Setting& setting = table::kSettings[only->setting];
  const bool whole = setting.spread == table::Spread::none ||
                     (setting.spread == table::Spread::fan_out && only->index == IndexFrom::all);
  const bool per_unit = only->index == IndexFrom::active_unit;
  if (setting.owner != Owner::context || !(whole || per_unit) ||
      (only->action != Action::write && !is_save(only->action)))
    return none;
  return {key,
          setting.read,
          only->setting,
          only->rows,
          per_unit ? driver.placements[only->setting].end : std::uint16_t{0},
          only->action,

          setting.spread == table::Spread::fan_out};
}

}  // namespace

[[gnu::flatten]] bool take_shortcut(Call& call, Run& run) {
  Context& context = *run.home;
  const table::Driver& driver = context.gl();
  const Behaviour& behaviour = call.behaviour;
  const std::uint64_t key = (std::uint64_t{call.behaviour_number} << 32U) |
                            (behaviour.key_argument == kNoArgument ? 0 : call.number(behaviour.key_argument));
  call.thread.stacks.prefetch(call.frame.return_slot());
  auto& pairs = data_of<Shortcuts>(context).pairs;
  auto& [first, second] = pairs[mix(0, key) % pairs.size()].pair;
  if (first.key != key && second.key != key) second = std::exchange(first, find_shortcut(call, driver, key));
  const Shortcut& shortcut = first.key == key ? first : second;
  if (shortcut.read == nullptr || !context.readable() || (shortcut.fans_out && run.log.keeps_each_index()))
    return false;
  if (shortcut.action == Action::save_whole) {
    run.log.save_rows(shortcut.setting, shortcut.rows);
    return true;
  }
  const std::uint32_t unit = shortcut.units == 0 ? 0 : driver.integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
  if (shortcut.units != 0 && unit >= shortcut.units) return false;
  Record& record = run.log.record(driver, shortcut.setting, {unit});
  Mark& mark = run.log.marks(record)[0];
  if (shortcut.action == Action::save) {
    mark.saved |= shortcut.rows;
    return true;
  }
  announce(SettingTouched{call, run, shortcut.setting});
  run.log.catch_up(record, [&](Word* out) { shortcut.read(driver, {unit}, out); });
  run.note_touch(record, mark, call.record(), Action::write, true);
  run.log.mark_unsettled(record);
  return true;
}

}  // namespace glstatewatch
