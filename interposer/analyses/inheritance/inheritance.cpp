#include "analyses/inheritance/inheritance.hpp"

#include <algorithm>

#include "analyses/conflicts/conflicts.hpp"
#include "recording/bindings_in_run.hpp"
#include "recording/changes/unrecorded_changes.hpp"
#include "rows.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

constexpr unsigned kSettingInFindings = 17;  // Its lowest bit.

// What one run has already looked at.
struct Searched {
  std::uint64_t run = 0;  // Its serial number.
  SettingSet settings;
  SettingSet counted;  // While it was a rerun. A proof needs them to be found again.
  FlatIndex reported;
};

Searched& searched_in(Run& run) {
  auto& searched = data_of<Searched>(run);
  if (std::exchange(searched.run, run.serial) != run.serial) {
    searched.settings = searched.counted = {};
    searched.reported.clear();
  }
  return searched;
}

// The counters of the standing values that a region has inherited.
class StandingCounters {
 public:
  // False if it has none for these findings.
  bool count(std::uint32_t findings, Draft* draft) {
    bool any = false;
    for (const Entry& entry : std::span(entries_).first(size_)) {
      if (entry.findings != findings) continue;
      entry.counter->count.add();
      if (draft != nullptr) draft->counted.push_back({findings, entry.counter});
      any = true;
    }
    return any;
  }

  void add(std::uint32_t findings, std::span<FindingCounter* const> counters) {
    if (std::ranges::count(std::span(entries_).first(size_), findings, &Entry::findings) != 0) return;
    if (size_ + counters.size() > entries_.size()) size_ = 0;
    for (FindingCounter* counter : counters) entries_.at(size_++) = {findings, counter};
  }

 private:
  struct Entry {
    std::uint32_t findings;
    FindingCounter* counter;
  };

  std::size_t size_ = 0;
  std::array<Entry, 30> entries_{};
};

class Search {
 public:
  Search(Call& call, Run& run, Searched& searched, Candidates& known)
      : call_(call),
        run_(run),
        searched_(searched),
        known_(known),
        context_(call.context()),
        driver_(context_.gl()),
        units_(driver_),
        gates_(call, units_, known.inputs) {}

  // `is_only` says that nothing but state decides whether the call reads it.
  Conclusion look_at(Candidate& candidate, bool is_only) {
    const bool per_buffer = differs_by_draw_buffer(candidate.setting);
    if (candidate.read != nullptr && !per_buffer) {
      const Mark* mark = run_.log.find_mark(candidate.setting, {});
      if (mark != nullptr && mark->written) return Conclusion::none;
      alignas(8) std::array<Word, 4> words{};
      units_.select(table::kSettings[candidate.setting], 0);
      candidate.read(driver_, {}, words.data());
      if (words == candidate.initial) return Conclusion::initial;
      note_touched(candidate.setting);
    }
    if (!std::exchange(watches_gates_, true)) watch_gates();
    if ((candidate.in_vertex_array && !hosts_vertex_array()) || !applies(*candidate.effect, call_, driver_))
      return Conclusion::none;
    const Conclusion conclusion = rules_out(candidate) ? Conclusion::unread : look_at_each_index(candidate);
    return is_only && !per_buffer ? conclusion : Conclusion::none;
  }

  [[nodiscard]] bool has_asked_gates() const { return watches_gates_; }

 private:
  // One vertex array that the run has chosen is like another.
  void watch_gates() {
    known_.watch_gates(context_.changes);
    const Mark* binding = run_.log.find_mark(kVertexArrayBinding, {});
    if (binding != nullptr && binding->written &&
        context_.changes.value_of(driver_, kVertexArrayBinding) != 0)
      context_.changes.watch_only_for_zero(kVertexArrayBinding);
  }

  // Code that passes no hook may have set it, which an audit finds.
  void note_touched(SettingNumber number) {
    if (!run_.baseline.valid()) return;
    untouched_defaults(context_).remove(number);
    call_.note_changed_needs();
  }

  // Another run would not surely come to the same.
  void spoil_script() const {
    if (run_.draft != nullptr) run_.draft->is_spoilt = true;
  }

  void note_dependence(SettingNumber number) const {
    if (run_.draft != nullptr) run_.draft->depends_on.add(number);
  }

  bool rules_out(const Candidate& candidate) {
    return (is_read_by_sampling(candidate.condition) && gates_.samples_nothing()) ||
           gates_.reads_no_index(candidate.condition, candidate.setting);
  }

  [[nodiscard]] bool differs_by_draw_buffer(SettingNumber number) const {
    return run_.log.keeps_each_index() && context_.share->indices_may_differ &&
           table::kSettings[number].limit == GL_MAX_DRAW_BUFFERS;
  }

  Conclusion look_at_each_index(Candidate& candidate) {
    const Effect& effect = *candidate.effect;
    Conclusion conclusion = Conclusion::unread;
    const SettingNumber number = effect.setting;
    const table::Setting& setting = table::kSettings[number];
    table::Place place;
    if (setting.owner == Owner::vertex_array) place.object = *vertex_array_;
    const bool gated = effect.action == Action::consume;
    const bool per_buffer = differs_by_draw_buffer(number);
    if (per_buffer) note_dependence(table::setting_of(Id::draw_buffer0));
    const bool single =
        setting.spread == table::Spread::none || (setting.spread == table::Spread::fan_out && !per_buffer);
    for (const std::uint32_t end = single ? 1 : gates_.end_of_read_indices(number); place.index < end;
         ++place.index) {
      if (per_buffer && place.index != 0 && driver_.integer(GL_DRAW_BUFFER0 + place.index) == GL_NONE)
        continue;
      if (gated &&
          !(gates_.is_enabled(number, place.index) && gates_.condition_holds(number, place) == Answer::yes))
        continue;
      const bool is_whole = single && setting.owner == Owner::context;
      if (is_whole) searched_.settings.add(number);
      const Mark* mark = run_.log.find_mark(number, place);
      const bool is_own = mark != nullptr && mark->written;
      if (!is_own) note_dependence(number);
      if (setting.spread == table::Spread::active_unit) note_dependence(kActiveUnit);
      if (is_own || is_reported(number, place)) {
        conclusion = Conclusion::none;
      } else if (!is_default(number, place)) {
        const std::uint32_t findings = report(number, place);
        if (is_whole) candidate.findings = findings;
        conclusion = is_whole && findings != 0 ? Conclusion::standing : Conclusion::none;
      } else if (conclusion == Conclusion::unread) {
        conclusion = Conclusion::initial_if_read;
      }
    }
    return conclusion;
  }

  static std::uint64_t key_of(SettingNumber number, std::uint32_t index, GLuint object) {
    return (std::uint64_t{object} << 32U) | ((index & 0xFFFFU) << 16U) | number;
  }

  [[nodiscard]] bool is_reported(SettingNumber number, table::Place place) const {
    return searched_.reported.find(key_of(number, place.index, place.object)) != FlatIndex::kAbsent ||
           searched_.reported.find(key_of(number, kEveryIndex, place.object)) != FlatIndex::kAbsent;
  }

  [[nodiscard]] bool is_sdks_own(GLuint vertex_array) const {
    const std::optional<Origin> origin =
        context_.containers.find(ObjectType::vertex_array, vertex_array).origin;
    if (!origin || origin->run == 0) return false;
    spoil_script();
    return origin->sdk == run_.sdk;
  }

  // One that the region chose, or that its SDK made, is its own business.
  bool hosts_vertex_array() {
    if (!vertex_array_) {
      vertex_array_ = bound_in_run(context_, Owner::vertex_array).value_or(0);
      const Mark* binding = run_.log.find_mark(table::setting_of(Id::vertex_array_binding), {});
      hosts_vertex_array_ = *vertex_array_ == 0
                                ? driver_.es || driver_.compatibility
                                : (binding == nullptr || !binding->written) && !is_sdks_own(*vertex_array_);
    }
    return hosts_vertex_array_;
  }

  bool is_default(SettingNumber number, table::Place place) {
    const Word* read = gates_.value_of(number, place.index);
    return std::ranges::all_of(table::kSettings[number].rows(), [&](const table::Row& row) {
      return !driver_.has_row(number_of(row)) || is_initial(context_, {row, place}, read);
    });
  }

  // Returns what tells its findings from all others, or 0 if another run cannot just count them again.
  std::uint32_t report(SettingNumber number, table::Place place) {
    note_touched(number);
    const table::Setting& setting = table::kSettings[number];
    alignas(8) std::array<Word, table::kMostWords> words;
    std::copy_n(gates_.value_of(number, place.index), setting.words, words.begin());
    // The region may have changed it without setting it, as a multi-bind or a pop does.
    if (const Record* record = run_.log.find(number, place); record != nullptr && record->read) {
      const Word* before = run_.log.before(*record) + ((place.index - record->place.index) * setting.words);
      if (!table::same_words(words.data(), before, setting.words)) {
        spoil_script();
        return 0;
      }
    }
    Values& values = data_of<Conflicts::OfContext>(context_).values;
    const bool common = Values::is_common(setting.owner, place.object);
    if (common && values.is_own(call_, number, place.index, words.data())) {
      if (run_.draft != nullptr) run_.draft->depends_on_sdk = true;
      return 0;
    }
    // An SDK that once left this value may still count on it.
    if (values.was_ever_left(number)) attention::suspect(call_.return_address() + number);
    bool alike = setting.spread == table::Spread::fan_out;
    const std::uint32_t count = run_.log.keeps_each_index() ? driver_.placements[number].end : 0;
    for (std::uint32_t index = 0; alike && index < count; ++index) {
      alike = table::same_words(words.data(), gates_.value_of(number, index), setting.words);
    }
    searched_.reported.insert(key_of(number, alike ? kEveryIndex : place.index, place.object), 0);
    std::uint32_t findings = (std::uint32_t{number} << kSettingInFindings) | (alike ? 1U << 16U : 0U);
    std::array<FindingCounter*, 16> counters{};
    std::size_t counted = 0;
    for (const table::Row& row : setting.rows()) {
      if (!driver_.has_row(number_of(row)) || is_initial(context_, {row, place}, words.data())) continue;
      const Subject subject{row, {alike ? kEveryIndex : place.index, place.object, 0}};
      FindingCounter& counter = call_.thread.ledger->counter_of(
          subject.key(run_.region, report::Kind::inherited, nullptr), [&](report::Finding& finding) {
            describe(finding, context_, true, subject, words.data(), nullptr);
            if (const KeptCall* setter = common ? values.hosts_call(number, place.index) : nullptr)
              finding.set_by = setter->describe();
            finding.used_by = call_.record()->describe();
          });
      if (!searched_.counted.has(number)) counter.count.add();
      announce(StateInherited{call_, run_, counter, subject, words.data()});
      findings |= bit_of(row);
      counters.at(counted++) = &counter;
    }
    for (std::size_t at = 0; at < counted && run_.draft != nullptr && !searched_.counted.has(number); ++at)
      run_.draft->counted.push_back({findings, counters.at(at)});
    call_.note_changed_needs();
    const bool is_whole = setting.owner == Owner::context && (alike || setting.spread == table::Spread::none);
    if (!is_whole) {
      spoil_script();
      return 0;
    }
    if (!options().prove)
      data_of<StandingCounters>(*run_.region).add(findings, std::span(counters).first(counted));
    return findings;
  }

  Call& call_;
  Run& run_;
  Searched& searched_;
  Candidates& known_;
  Context& context_;
  const table::Driver& driver_;
  table::Units units_;
  Gates gates_;
  std::optional<GLuint> vertex_array_;
  bool hosts_vertex_array_ = false;
  bool watches_gates_ = false;
};

const Needs& calls_that_can_inherit() {
  static const Needs kNeeds = [] {
    Needs needs;
    needs.add_where(can_inherit);
    return needs;
  }();
  return kNeeds;
}

// Returns whether the run needs no look at the value.
bool count_standing(Run& run, const Candidate& candidate, Searched& searched) {
  const Mark* mark = run.log.find_mark(candidate.setting, {});
  if (mark != nullptr && mark->written) return true;
  if (data_of<Conflicts::OfContext>(*run.home).values.was_ever_left(candidate.setting) ||
      !data_of<StandingCounters>(*run.region).count(candidate.findings, run.draft))
    return false;
  searched.settings.add(candidate.setting);
  return true;
}

// Returns whether it has asked any gate.
[[gnu::noinline]] bool look_at_due(Call& call, Run& run, Searched& searched, Candidates& known,
                                   Inheritable& inheritable) {
  Search search(call, run, searched, known);
  inheritable.due.for_each([&](SettingNumber setting) {
    const Slice slice = inheritable.of_setting[setting];
    inheritable.standing.remove(setting);
    for (Candidate& candidate : std::span(inheritable.candidates).subspan(slice.first, slice.count)) {
      if (searched.settings.has(setting)) break;
      const Conclusion conclusion =
          search.look_at(candidate, slice.count == 1 && !inheritable.depends_on_arguments);
      Candidates::conclude(inheritable, setting, conclusion, call.context().changes);
    }
  });
  inheritable.due = {};
  return search.has_asked_gates();
}

}  // namespace

void Inheritance::ask(Thread& thread, Needs& needs) {
  if (thread.run != nullptr) needs.add(calls_that_can_inherit());
}

bool Inheritance::on(const ScriptedCall& event) {
  Call& call = event.call;
  event.line.needs = Line::Needs::gates;
  const auto& known = data_of<Candidates>(call.context());
  known.add_deciding_values(call.behaviour_number, call.thread.run->draft->depends_on);
  return known.require_arguments(call, event.line.repetition);
}

void Inheritance::on(const LineFollowed& event) {
  for (const Draft::Counted& each : event.inherited) {
    each.counter->count.add();
    Searched& searched = searched_in(event.run);
    (options().prove ? searched.counted : searched.settings).add(each.findings >> kSettingInFindings);
  }
}

[[gnu::noinline, gnu::flatten]] void Inheritance::on(const BeforeCall& event) {
  Call& call = event.call;
  Run& run = *call.thread.run;
  if (!run.can_inherit() || !run.home->readable()) return;
  Searched& searched = searched_in(run);
  auto& known = data_of<Candidates>(*run.home);
  const bool audited = run.baseline.valid();
  // The changes stay untaken, so their writes need not be noted again.
  const bool rests_on_gates = !audited && run.home->changes.any_but_not_all() &&
                              !known.may_depend_on_arguments(call.behaviour_number);
  if (rests_on_gates && known.gate_states.is_searched(call)) {
    known.gate_states.note_mode(call);
    ++call.calm_steps;
    return;
  }
  Inheritable& inheritable = known.of(call, audited);
  bool any_left = false;
  inheritable.due.for_each([&](SettingNumber setting) {
    const bool is_done =
        searched.settings.has(setting) ||
        (!audited && inheritable.standing.has(setting) &&
         count_standing(run, inheritable.candidates[inheritable.of_setting[setting].first], searched));
    is_done ? inheritable.due.remove(setting) : void(any_left = true);
  });
  const bool has_asked_gates = any_left && look_at_due(call, run, searched, known, inheritable);
  if (rests_on_gates) known.gate_states.note_search(has_asked_gates);
}

}  // namespace glstatewatch
