#include "analyses/conflicts/values.hpp"

#include "analyses/conflicts/state_reads.hpp"

namespace glstatewatch {
namespace {

bool is_default(const Context& context, const table::Setting& setting, std::uint32_t index,
                const Word* words) {
  return std::ranges::all_of(setting.rows(), [&](const table::Row& row) {
    return !context.gl().has_row(number_of(row)) || is_initial(context, {row, {index}}, words);
  });
}

// As a matrix is: whoever only multiplies it means to work under the caller's.
bool builds_on_itself(SettingNumber setting) {
  if (table::kSettings[setting].phase == table::Phase::selectors) return false;
  return std::ranges::any_of(effects_in(kEffectsOfSetting[setting]), [&](const Effect& effect) {
    return effect.action == Action::direct && effect.tests[0].argument == kMatrixMode;
  });
}

}  // namespace

void Values::note_host_write(Call& call, Key key) {
  HostWrite& write = host_writes_[key];
  write.call.replace_with(*call.record());
  write.at = ++clock_;
  write.spell = attention::spell();
}

void Values::add_host_writes(Needs& needs) const {
  if (!attention::is_periodic)
    return needs.add_where([](const Behaviour& each) { return each.keyed.count + each.unkeyed.count != 0; });
  for (SettingNumber setting = 0; setting < table::kAllSettings; ++setting) {
    if (ever_left_[setting]) needs.add_writes_of(setting);
  }
}

void Values::note_host_call(Call& call) {
  const Context& context = call.context();
  if (!context.readable()) return;
  const Role role = call.behaviour.role;
  if (call.behaviour.keyed.count + call.behaviour.unkeyed.count != 0 &&
      (!attention::is_periodic || ever_left_count_ != 0))
    note_host_writes(call);
  if (role != Role::pop_attributes && role != Role::pop_client_attributes) return;
  // Which of them the pop changes is not known.
  std::erase_if(host_writes_, [&](const auto& each) {
    const table::Setting& setting = table::kSettings[each.first.first];
    return (role == Role::pop_attributes ? setting.attribute_bits : setting.client_attribute_bits) != 0;
  });
}

void Values::note_host_writes(Call& call) {
  const table::Driver& driver = call.context().gl();
  table::Units units(driver);
  data_of<EffectFinder>(call.thread).for_each(call, driver, [&](const Effect& effect) {
    const bool sets = effect.action == Action::write || effect.action == Action::write_some;
    const Owner owner = table::kSettings[effect.setting].owner;
    if (!sets || (attention::is_periodic && !ever_left_[effect.setting]) ||
        (owner == Owner::vertex_array && effect.object != ObjectFrom::bound) ||
        !is_common(owner, owner == Owner::vertex_array ? bound_object(driver, owner) : 0))
      return;
    if (effect.index == IndexFrom::all) return note_host_write(call, {effect.setting, kEveryIndex});
    const Indices indices = indices_of(effect, call, driver, units);
    for (std::uint32_t index = indices.first; index < indices.end; ++index)
      note_host_write(call, {effect.setting, index});
  });
}

const Values::HostWrite* Values::last_host_write(Key key) const {
  const HostWrite* last = nullptr;
  for (const Key& each : {key, Key{key.first, kEveryIndex}}) {
    const auto found = host_writes_.find(each);
    if (found == host_writes_.end() || found->second.spell != attention::spell()) continue;
    if (last == nullptr || found->second.at > last->at) last = &found->second;
  }
  return last;
}

const Values::Left* Values::find(Key key) const {
  if (!ever_left_[key.first]) return nullptr;
  const auto found = left_.find(key);
  return found == left_.end() ? nullptr : &found->second;
}

const KeptCall* Values::hosts_call(SettingNumber setting, std::uint32_t index) const {
  const HostWrite* write = last_host_write({setting, index});
  const Left* left = find({setting, index});
  return write == nullptr || (left != nullptr && left->at > write->at) ? nullptr : &write->call;
}

bool Values::is_own(Call& call, SettingNumber setting, std::uint32_t index, const Word* words) {
  const Left* left = find({setting, index});
  return left != nullptr && table::same_words(left->words.data(), words, left->words.size()) &&
         left->author.same_as(call.author());
}

bool Values::is_own(Call& call, const Route& route) {
  const Left* left = find({route.setting, route.index});
  return left != nullptr && left->words[0] == route.value && left->author.same_as(call.author());
}

bool Values::is_left_by_region(const Route& route) const {
  const Left* left = find({route.setting, route.index});
  return left != nullptr && left->spell == attention::spell() && left->words[0] == route.value &&
         hosts_call(route.setting, route.index) == nullptr;
}

void Values::lose_track_of(SettingNumber setting) {
  followed_.reset(setting);
  follows_any_ = followed_.any();
  for (auto each = left_.lower_bound({setting, 0}); each != left_.end() && each->first.first == setting;
       ++each)
    each->second.followed = false;
}

void Values::note_mark(Run& run, const Record& record, std::size_t at, bool followed) {
  const table::Setting& setting = record.about();
  const Mark& mark = run.log.marks(record)[at];
  const Word* latest = run.log.latest(record) + (at * record.words);
  const bool changed = !table::same_words(run.log.before(record) + (at * record.words), latest, record.words);
  const Key key{record.setting, record.place.index + at};
  // An inner run has answered for its own writes.
  if (!mark.written || !mark.writer) return;
  const bool put_back = !changed && (mark.unsaved == 0 || mark.blamed);
  const auto old = left_.find(key);
  if (put_back && old != left_.end() && table::same_words(old->second.words.data(), latest, record.words))
    return;
  if (put_back || run.restores) {
    if (old != left_.end()) left_.erase(old);
    return;
  }
  const bool drew = drawn_.run == run.serial;
  const bool drew_with_it = drew && mark.written_at < drawn_.epoch;
  // A default is most often what an SDK tidies up with. So is anything that it sets after its last draw.
  // What a toolkit sets at the host's request is the host's.
  const bool set_up =
      !drew && setting.inheritable && (run.has_worked || !run.terms.serves_host) &&
      !((setting.holds_names || !followed) && is_default(*run.home, setting, key.second, latest));
  const bool relied_on = (drew_with_it || set_up) &&
                         (!builds_on_itself(record.setting) || loaded_in_[record.setting] == run.serial);
  left_[key] = {{latest, latest + record.words},
                {run.sdk, mark.writer.caller(), run.opened_from},
                ++clock_,
                attention::spell(),
                relied_on,
                true,
                drawn_.pass};
  if (!ever_left_[record.setting]) ++ever_left_count_;
  ever_left_.set(record.setting);
  if (!relied_on) return;
  followed_.set(record.setting);
  follows_any_ = true;
}

void Values::note_run(Run& run, bool followed) {
  for (const Record& record : run.log.records()) {
    const table::Setting& setting = record.about();
    if (!record.read || !is_common(setting.owner, record.place.object) || setting.paired) continue;
    // The first stands for all, unless they have been set one by one.
    const bool alike = setting.spread == table::Spread::fan_out &&
                       table::same_words(run.log.latest(record), run.log.latest(record) + record.words,
                                         (record.count - 1U) * record.words);
    for (std::size_t at = 0; at < (alike ? 1 : record.count); ++at) note_mark(run, record, at, followed);
  }
}

void Values::report(Call& call, Run& run, Key key, const Left& left, const Word* now) const {
  const table::Setting& setting = table::kSettings[key.first];
  const KeptCall* changer = hosts_call(key.first, key.second);
  const bool alike = setting.spread == table::Spread::fan_out && key.second == 0;
  for (const table::Row& row : setting.rows()) {
    if (same(row, left.words.data(), now) || may_be_hidden(row, left.words.data(), now)) continue;
    if (row.folds_into.count != 0 && setting.owner == Owner::vertex_array) continue;
    const Subject subject{row, {alike ? kEveryIndex : key.second}};
    bool is_new = false;
    FindingCounter& counter = call.thread.ledger->count(
        subject.key(run.region, report::Kind::stale, call.stack().caller()), [&](report::Finding& finding) {
          describe(finding, call.context(), true, subject, left.words.data(), now);
          if (changer != nullptr) finding.set_by = changer->describe();
          finding.used_by = call.record()->describe();
          finding.hint =
              "the SDK has to set it in each run; if it caches GL state, reset that cache before each call";
          is_new = true;
        });
    announce(StateStale{call, run, counter, subject, left.words.data(), now});
    // The first may have come before the host's calls were followed.
    if (changer != nullptr && !std::exchange(counter.names_hosts_call, true) && !is_new) {
      journal().amend(counter, [&](report::Finding& finding) {
        if (!finding.set_by) finding.set_by = changer->describe();
      });
    }
  }
}

void Values::note_matrix_load(Call& call, const Run& run) {
  const std::string_view function = call.function.name();
  if (!function.starts_with("glLoad") && !function.starts_with("glMatrixLoad")) return;
  data_of<EffectFinder>(call.thread).for_each(call, call.context().gl(), [&](const Effect& effect) {
    if (effect.action == Action::write) loaded_in_[effect.setting] = run.serial;
  });
}

void Values::check(Call& call, Run& run) {
  Context& context = call.context();
  const table::Driver& driver = context.gl();
  note_matrix_load(call, run);
  const Pass pass{bound_object(driver, Owner::framebuffer), driver.integer(GL_CURRENT_PROGRAM)};
  if (call.behaviour.renders) drawn_ = {run.serial, ++context.epoch, pass};
  if (run.isolated || calls_lists(call.behaviour.role)) return;
  table::Units units(driver);
  Gates gates(call, units);
  for (auto& [key, left] : left_) {
    const auto [number, index] = key;
    if (!left.relied_on || !left.followed || left.counted_in == run.serial) continue;
    // The host's target and viewport are meant to be inherited, so only the same pass again can rely on its
    // own.
    const bool same_pass = number == table::setting_of(Id::draw_framebuffer_binding)
                               ? left.pass.program == pass.program
                               : left.pass.framebuffer == pass.framebuffer;
    if (!table::kSettings[number].inheritable && !same_pass) continue;
    if (!reads_unset(call, units, gates, number, index, left.words.data()) ||
        !left.author.same_as(call.author()))
      continue;
    alignas(8) std::array<Word, table::kMostWords> now;
    std::copy_n(gates.value_of(number, index), left.words.size(), now.begin());
    if (table::same_words(now.data(), left.words.data(), left.words.size())) continue;
    // Within one spell every write of the host's is seen, so without one it was a deletion or a pop.
    if (left.spell == attention::spell() && hosts_call(number, index) == nullptr) continue;
    const table::Row& first = table::kSettings[number].rows()[0];
    if (first.type == glstate::Type::object_name && left.words[0] != 0 &&
        !exists(driver, first.refers_to, left.words[0]))
      continue;
    // An SDK knows of what its own unmarked functions set.
    const KeptCall* changer = hosts_call(number, index);
    if (changer != nullptr && left.author.is_library(changer->stack->caller())) continue;
    left.counted_in = run.serial;
    if (run.draft != nullptr) run.draft->is_spoilt = true;
    units.put_back();
    attention::suspect(call.return_address() + number);
    report(call, run, key, left, now.data());
  }
}

bool Values::may_be_read_by(const Call& call) const {
  return std::ranges::any_of(left_, [&](const auto& each) {
    return each.second.followed && may_read(call.behaviour_number, each.first.first);
  });
}

void Values::add_deciding_values(SettingSet& settings) const {
  settings.add(table::setting_of(Id::draw_framebuffer_binding));
  for (const auto& [key, left] : left_) {
    if (left.relied_on && left.followed) settings.add(key.first);
  }
}

}  // namespace glstatewatch
