#include "dispatch/reruns/premises.hpp"

#include <algorithm>

#include "analyses/reading/gates.hpp"
#include "analyses/reading/program_inputs.hpp"
#include "dispatch/reruns/script.hpp"
#include "recording/changes/unrecorded_changes.hpp"

namespace glstatewatch {
namespace {

// Past this many getters, an ordinary run is as cheap.
constexpr std::size_t kMostPremises = 160;

// Then the state of whichever is bound as it begins does not matter, and that of its own is its business.
bool keeps_to_chosen_vertex_arrays(const Script& script) {
  bool is_chosen = false;
  for (const Line& line : script.calls()) {
    if (pops_attributes(line.role())) is_chosen = false;
    if (line.writes(kVertexArrayBinding)) is_chosen = static_cast<GLuint>(line.words[0]) != 0;
    if (line.needs == Line::Needs::gates && !is_chosen) return false;
  }
  return true;
}

}  // namespace

GLint Premises::Uniform::read(const table::Driver& driver) const {
  GLint now = 0;
  is_block ? driver.gl.GetActiveUniformBlockiv(program, location, GL_UNIFORM_BLOCK_BINDING, &now)
           : driver.gl.GetUniformiv(program, location, &now);
  return now;
}

bool Premises::take_uniforms(Context& context, GLuint program) {
  const table::Driver& driver = context.gl();
  if (program == 0) return true;
  // One that is flagged for deletion may die unseen, and asking about it then is an error.
  if (!exists(driver, ObjectType::program, program)) return false;
  GLint is_flagged = GL_FALSE;
  driver.gl.GetProgramiv(program, GL_DELETE_STATUS, &is_flagged);
  const ProgramInputs& inputs = inputs_of(context, program);
  if (is_flagged != GL_FALSE || !inputs.known) return false;
  for (const ProgramInputs::Sampler& each : inputs.samplers)
    uniforms_.push_back({program, each.location, false});
  for (GLint block = 0; block < inputs.blocks; ++block) uniforms_.push_back({program, block, true});
  return true;
}

bool Premises::take_setting(const Script& script, Run& run, SettingNumber number,
                            std::uint32_t end_of_read_indices) {
  const table::Driver& driver = run.home->gl();
  const table::Setting& setting = table::kSettings[number];
  const table::Placement& placement = driver.placements[number];
  if (setting.owner == Owner::vertex_array) {
    if (keeps_to_chosen_vertex_arrays(script)) return true;
    if (table::lacks_vertex_array(driver) || script.read_of(kVertexArrayBinding, 0) != nullptr) return false;
  } else if (setting.owner != Owner::context) {
    return false;
  }
  const GLuint object = setting.owner == Owner::context ? 0 : bound_object(driver, setting.owner);
  const bool first_is_all = setting.spread == table::Spread::fan_out && !run.log.keeps_each_index();
  std::uint32_t end = first_is_all ? 1 : placement.end;
  if (depends_on_uniforms(number)) end = std::min(end, end_of_read_indices);
  const table::Reader reader = first_is_all ? setting.read : placement.read;
  table::Units units(driver);
  for (std::uint32_t index = placement.first; index < end; ++index) {
    if (setting.spread == table::Spread::active_unit && script.read_of(number, index) != nullptr &&
        script.sets_first(number, index, Line::Needs::gates))
      continue;
    const table::Place place{index, object};
    alignas(8) std::array<Word, table::kMostWords> now;
    const Word* value = now.data();
    if (const Record* record = run.log.find(number, place); record != nullptr && record->read) {
      value = run.log.before(*record) + (std::size_t{index - record->place.index} * setting.words);
    } else {
      units.select(setting, index);
      reader(driver, place, now.data());
    }
    values_.push_back(
        {reader, place, number, setting.spread, setting.words, static_cast<std::uint16_t>(words_.size())});
    words_.insert(words_.end(), value, value + setting.words);
  }
  return count() <= kMostPremises;
}

bool Premises::take(const Script& script, const Draft& draft, Run& run) {
  Context& context = *run.home;
  const table::Driver& driver = context.gl();
  values_.clear();
  words_.clear();
  uniforms_.clear();
  links_ = context.share->links;
  compiled_calls_ = context.share->compiled_calls;
  indices_may_differ_ = context.share->indices_may_differ;
  std::uint32_t end_of_read_indices = 0;
  for (const GLuint program : draft.programs) {
    if (!take_uniforms(context, program)) return false;
    if (program == 0) end_of_read_indices = driver.placements[table::setting_of(Id::texture_2d)].end;
  }
  for (Uniform& each : uniforms_) {
    each.value = each.read(driver);
    end_of_read_indices = std::max<std::uint32_t>(end_of_read_indices, each.value + 1);
  }

  SettingSet settings = script.rests_on;
  settings.remove(untouched_defaults(context).all());
  bool is_readable = true;
  // Selectors are read before any unit is selected.
  const auto turn_of = [](const table::Setting& each) {
    return each.phase == table::Phase::selectors ? 0 : each.owner == Owner::context ? 1 : 2;
  };
  for (const int turn : {0, 1, 2}) {
    settings.for_each([&](SettingNumber number) {
      if (driver.placements[number].end != 0 && turn_of(table::kSettings[number]) == turn)
        is_readable = is_readable && take_setting(script, run, number, end_of_read_indices);
    });
  }
  return is_readable;
}

std::uint64_t Premises::hash() const {
  std::uint64_t hash = 1;
  for (const Word word : words_) hash = mix(hash, word);
  for (const Uniform& each : uniforms_) hash = mix(hash, static_cast<GLuint>(each.value));
  return hash;
}

template <class Filter>
bool Premises::values_hold(const table::Driver& driver, std::span<const Overwritten> overwritten,
                           Filter is_wanted) const {
  table::Units units(driver);
  for (const Value& each : values_) {
    if (!is_wanted(each)) continue;
    alignas(8) std::array<Word, table::kMostWords> now;
    const Word* value = Overwritten::find(overwritten, each.setting, each.place.index);
    if (value == nullptr) {
      units.select(each.spread, each.place.index);
      each.reader(driver, each.place, now.data());
      value = now.data();
    }
    if (!table::same_words(value, &words_[each.offset], each.words)) return false;
  }
  return true;
}

[[gnu::noinline]] bool Premises::hold_in_shared_objects(const Context& context) const {
  const ShareGroup& share = *context.share;
  return links_ == share.links.load(std::memory_order_relaxed) &&
         compiled_calls_ == share.compiled_calls.load(std::memory_order_relaxed) &&
         indices_may_differ_ == share.indices_may_differ.load(std::memory_order_relaxed) &&
         std::ranges::all_of(uniforms_,
                             [&](const Uniform& each) { return each.read(context.gl()) == each.value; });
}

[[gnu::noinline, gnu::flatten]] bool Premises::all_hold(Context& context,
                                                        std::span<const Overwritten> overwritten) const {
  return hold_in_shared_objects(context) &&
         values_hold(context.gl(), overwritten, [](const Value& /*each*/) { return true; });
}

[[gnu::noinline, gnu::flatten]] bool Premises::hold_for(const SettingSet& settings,
                                                        const table::Driver& driver,
                                                        std::span<const Overwritten> overwritten) const {
  return values_hold(driver, overwritten, [&](const Value& each) { return settings.has(each.setting); });
}

}  // namespace glstatewatch
