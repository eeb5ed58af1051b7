// A run may keep one of the host's buffers mapped persistently. That is `object_state` only once another map
// of the buffer meets it, and fails.
#pragma once

#include <algorithm>

#include "calls/reach.hpp"
#include "rows.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct PersistentMaps {
  struct Kept {
    ObjectKey buffer;
    const RegionCounter* region;
    const table::Row* row;
    KeptCall call;
  };

  struct OfContext {
    std::vector<Kept> maps;
  };

  static std::uint64_t needs_key(Thread& thread) {
    return data_of<OfContext>(*thread.context).maps.empty() ? 0 : 1;
  }

  static void ask(Thread& thread, Needs& needs) {
    const std::vector<Kept>& maps = data_of<OfContext>(*thread.context).maps;
    if (maps.empty()) return;
    for (const Effect& effect : effects_in(kEffectsOfSetting[maps.front().row->setting])) {
      if (effect.action == Action::write) needs.add(effect);
    }
  }

  static void on(const RunEnded& event) {
    Run& run = event.run;
    if (!run.ended_readable) return;
    for (const Record& record : run.log.records()) {
      if (record.object.type != ObjectType::buffer || !record.read || record.gone ||
          record.whose.unless_engine != nullptr)
        continue;
      const CallRef& call = run.log.marks(record)[0].blamed;
      if (call && only_maps_persistently(record.about(), run.log.before(record), run.log.latest(record)))
        data_of<OfContext>(*run.home).maps.push_back(
            {record.object, run.region, record.about().rows().data(), KeptCall(*call)});
    }
  }

  [[gnu::noinline]] static void on(const BeforeCall& event) {
    Call& call = event.call;
    Context& context = call.context();
    std::vector<Kept>& maps = data_of<OfContext>(context).maps;
    if (maps.empty() || !context.readable()) return;
    table::Units units(context.gl());
    const Effect& effect = *std::ranges::find(effects_on(maps.front().row->setting, call.behaviour_number),
                                              Action::write, &Effect::action);
    const auto buffer = object_of(effect, call, context.gl(), units);
    const auto kept = std::ranges::find_if(
        maps, [&](const Kept& each) { return buffer && each.buffer.name == buffer->object; });
    if (kept == maps.end()) return;
    if (call.function.name().starts_with("glMap")) count(call, *kept);
    maps.erase(kept);
  }

  static void on(const ObjectDeleted& event) {
    std::vector<Kept>& maps = data_of<OfContext>(event.call.context()).maps;
    const auto is_it = [&](const Kept& each) { return each.buffer == event.object.key; };
    if (!maps.empty() && std::erase_if(maps, is_it) != 0) event.call.note_changed_needs();
  }

  static void on(const Forked& event) {
    if (event.thread.context) data_of<OfContext>(*event.thread.context).maps.clear();
  }

  static void count(Call& call, const Kept& kept) {
    const Subject subject{*kept.row, {0, static_cast<GLuint>(kept.buffer.name), 0}};
    const FindingKey key = subject.key(kept.region, report::Kind::object_state, kept.call.stack->caller());
    call.thread.ledger->count(key, [&](report::Finding& finding) {
      constexpr std::array<Word, 2> kUnmapped{0, 0};
      constexpr std::array<Word, 2> kMapped{1, 1};
      describe(finding, call.context(), true, subject, kUnmapped.data(), kMapped.data());
      finding.set_by = kept.call.describe();
      finding.used_by = call.record()->describe();
    });
  }
};

}  // namespace glstatewatch
