#include "analyses/inheritance/inheritance.hpp"

#include <algorithm>

#include "analyses/conflicts/conflicts.hpp"
#include "rows.hpp"

namespace glstatewatch {
namespace {

class Search {
 public:
  Search(Call& call, Run& run, table::Units& units)
      : call_(call),
        run_(run),
        searched_(data_of<Inheritance::Searched>(run)),
        context_(call.context()),
        driver_(context_.gl()),
        gates_(call, units) {}

  bool rules_out_family_of(const Candidate& candidate) {
    return candidate.in_vertex_array ? !hosts_vertex_array()
                                     : is_read_by_sampling(candidate.condition) && gates_.samples_nothing();
  }

  bool rules_out(const Candidate& candidate) {
    return gates_.reads_no_index(candidate.condition, candidate.setting);
  }

  [[nodiscard]] bool differs_by_draw_buffer(SettingNumber number) const {
    return run_.log.keeps_each_index() && context_.share->indices_may_differ &&
           table::kSettings[number].limit == GL_MAX_DRAW_BUFFERS;
  }

  void look_at(const Effect& effect) {
    const SettingNumber number = effect.setting;
    const table::Setting& setting = table::kSettings[number];
    table::Place place;
    if (setting.owner == Owner::vertex_array) place.object = *vertex_array_;
    const bool gated = effect.action == Action::consume;
    const bool per_buffer = differs_by_draw_buffer(number);
    const bool single =
        setting.spread == table::Spread::none || (setting.spread == table::Spread::fan_out && !per_buffer);
    for (const std::uint32_t end = single ? 1 : gates_.end_of_read_indices(number); place.index < end;
         ++place.index) {
      if (per_buffer && place.index != 0 && driver_.integer(GL_DRAW_BUFFER0 + place.index) == GL_NONE)
        continue;
      if (gated &&
          !(gates_.is_enabled(number, place.index) && gates_.condition_holds(number, place) == Answer::yes))
        continue;
      if (single && setting.owner == Owner::context) searched_.settings.set(number);
      const Mark* mark = run_.log.find_mark(number, place);
      if ((mark == nullptr || !mark->written) && !is_reported(number, place))
        compare_with_default(number, place);
    }
  }

 private:
  static std::uint64_t key_of(SettingNumber number, std::uint32_t index, GLuint object) {
    return (std::uint64_t{object} << 32U) | ((index & 0xFFFFU) << 16U) | number;
  }

  [[nodiscard]] bool is_reported(SettingNumber number, table::Place place) const {
    return searched_.reported.find(key_of(number, place.index, place.object)) != FlatIndex::kAbsent ||
           searched_.reported.find(key_of(number, kEveryIndex, place.object)) != FlatIndex::kAbsent;
  }

  // One that the region chose is its own business.
  bool hosts_vertex_array() {
    if (!vertex_array_) {
      vertex_array_ = bound_object(driver_, Owner::vertex_array);
      const Mark* binding = run_.log.find_mark(table::setting_of(Id::vertex_array_binding), {});
      hosts_vertex_array_ =
          *vertex_array_ == 0 ? driver_.es || driver_.compatibility : binding == nullptr || !binding->written;
    }
    return hosts_vertex_array_;
  }

  void compare_with_default(SettingNumber number, table::Place place) {
    const table::Setting& setting = table::kSettings[number];
    const Word* read = gates_.value_of(number, place.index);
    for (const table::Row& row : setting.rows()) {
      if (driver_.has_row(number_of(row)) && !is_initial(context_, {row, place}, read))
        return report(number, place);
    }
  }

  // An SDK that once left this value may still count on it.
  void note_unfollowed(const Values& values, SettingNumber number) const {
    if (values.was_ever_left(number)) attention::suspect(call_.return_address() + number);
  }

  void report(SettingNumber number, table::Place place) {
    const table::Setting& setting = table::kSettings[number];
    alignas(8) std::array<Word, table::kMostWords> words;
    std::copy_n(gates_.value_of(number, place.index), setting.words, words.begin());
    // The region may have changed it without setting it, as a multi-bind or a pop does.
    if (const Record* record = run_.log.find(number, place); record != nullptr && record->read) {
      const Word* before = run_.log.before(*record) + ((place.index - record->place.index) * setting.words);
      if (!table::same_words(words.data(), before, setting.words)) return;
    }
    Values& values = data_of<Conflicts::OfContext>(context_).values;
    const bool common = Values::is_common(setting.owner, place.object);
    if (common && values.is_own(call_, number, place.index, words.data())) return;
    if (!attention::is_paid()) note_unfollowed(values, number);
    bool alike = setting.spread == table::Spread::fan_out;
    const std::uint32_t count = run_.log.keeps_each_index() ? driver_.placements[number].end : 0;
    for (std::uint32_t index = 0; alike && index < count; ++index) {
      alike = table::same_words(words.data(), gates_.value_of(number, index), setting.words);
    }
    searched_.reported.insert(key_of(number, alike ? kEveryIndex : place.index, place.object), 0);
    for (const table::Row& row : setting.rows()) {
      if (!driver_.has_row(number_of(row)) || is_initial(context_, {row, place}, words.data())) continue;
      const Subject subject{row, {alike ? kEveryIndex : place.index, place.object, 0}};
      FindingCounter& counter = call_.thread.ledger->count(
          subject.key(run_.region, report::Kind::inherited, nullptr), [&](report::Finding& finding) {
            describe(finding, context_, true, subject, words.data(), nullptr);
            if (const KeptCall* setter = common ? values.hosts_call(number, place.index) : nullptr)
              finding.set_by = setter->describe();
            finding.used_by = call_.record()->describe();
          });
      announce(StateInherited{call_, run_, counter, subject, words.data()});
    }
  }

  Call& call_;
  Run& run_;
  Inheritance::Searched& searched_;
  Context& context_;
  const table::Driver& driver_;
  Gates gates_;
  std::optional<GLuint> vertex_array_;
  bool hosts_vertex_array_ = false;
};

const Needs& calls_that_can_inherit() {
  static const Needs kNeeds = [] {
    Needs needs;
    needs.add_where(can_inherit);
    return needs;
  }();
  return kNeeds;
}

void find_inherited(Call& call, Run& run, Candidates& known) {
  auto& searched = data_of<Inheritance::Searched>(run);
  const table::Driver& driver = call.context().gl();
  const Inheritable& inheritable = known.of(call.behaviour_number, driver);
  searched.calls[call.behaviour_number] = !inheritable.depends_on_arguments;
  searched.any_call = true;
  table::Units units(driver);
  Search search(call, run, units);
  // An audit relies on no hook.
  const auto& candidates = run.baseline.valid() ? inheritable.candidates : inheritable.touched;
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    const Candidate& candidate = candidates[at];
    if (search.rules_out_family_of(candidate)) {
      at += candidate.family_follows;
      continue;
    }
    if (searched.settings[candidate.setting]) continue;
    const bool per_buffer = search.differs_by_draw_buffer(candidate.setting);
    const Mark* mark =
        candidate.read == nullptr || per_buffer ? nullptr : run.log.find_mark(candidate.setting, {});
    if (mark != nullptr && mark->written) continue;
    if (candidate.read != nullptr && !per_buffer) {
      alignas(8) std::array<Word, 4> words{};
      candidate.read(driver, {}, words.data());
      if (words == candidate.initial) {
        known.untouched.add(candidate.setting);
        continue;
      }
      known.untouched.remove(candidate.setting);
    }
    if (!search.rules_out(candidate) && applies(*candidate.effect, call, driver))
      search.look_at(*candidate.effect);
  }
}

bool may_change_gates(Role role) {
  return role == Role::assign_unit || role == Role::link_program || role == Role::pop_attributes ||
         role == Role::pop_client_attributes;
}

}  // namespace

void Inheritance::ask(Thread& thread, Needs& needs) {
  if (thread.run != nullptr) {
    needs.add(calls_that_can_inherit());
    if (const std::uint16_t draw = data_of<Searched>(*thread.run).last_draw) needs.filter.flags[draw] = 0;
    needs.add_where([](const Behaviour& each) { return may_change_gates(each.role); });
  }
  needs.add(data_of<Candidates>(*thread.context).untouched.needs());
}

[[gnu::noinline]] void Inheritance::on(const BeforeCall& event) {
  Call& call = event.call;
  const std::uint16_t behaviour = call.behaviour_number;
  auto& known = data_of<Candidates>(call.context());
  if (Run* run = call.thread.run) {
    auto& searched = data_of<Searched>(*run);
    if (!searched.calls[behaviour] && run->can_inherit() && run->home->readable() &&
        calls_that_can_inherit().filter.flags[behaviour] != 0) {
      find_inherited(call, *run, known);
    }
    if (call.behaviour.renders && searched.calls[behaviour]) searched.last_draw = behaviour;
    if (may_change_gates(call.behaviour.role)) searched.forget_calls();
  }
  // After the search, which may have just listed what this call sets.
  known.untouched.note_call(behaviour, call.number(0));
}

void Inheritance::on(const RunBegan& event) {
  auto& searched = data_of<Searched>(event.run);
  searched.forget_calls();
  searched.settings.reset();
  searched.reported.clear();
  if (event.outer != nullptr) data_of<Searched>(*event.outer).forget_calls();
}

}  // namespace glstatewatch
