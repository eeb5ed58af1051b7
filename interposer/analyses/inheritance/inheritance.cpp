#include "analyses/inheritance/inheritance.hpp"

#include <algorithm>

#include "analyses/reading/gates.hpp"
#include "dispatch/plan.hpp"
#include "findings/subject.hpp"
#include "rows.hpp"

namespace glstatewatch {
namespace {

Inheritable::Candidate candidate_for(const Effect& effect, const table::Driver& driver) {
  const table::Setting& setting = table::kSettings[effect.setting];
  const auto enables = setting.enabled_by.view();
  const bool one_enable = effect.action == Action::consume && enables.size() == 1;
  Inheritable::Candidate candidate{
      &effect,
      nullptr,
      {},
      effect.setting,
      one_enable ? enables[0] : effect.setting,
      effect.action == Action::consume ? setting.condition : table::Condition::always,
      setting.owner == Owner::vertex_array,
      0};
  const bool simple = setting.owner == Owner::context && setting.words <= candidate.initial.size() &&
                      (setting.spread == table::Spread::none || setting.spread == table::Spread::fan_out);
  const auto put = [&](const table::Row& row) {
    return put_default(driver, row, 0, candidate.initial.data());
  };
  if (simple && std::ranges::all_of(setting.rows(), put)) candidate.read = setting.read;
  return candidate;
}

Inheritable& inheritable_by(const Call& call, Context& context) {
  std::optional<Inheritable>& known = context.inheritable[call.behaviour_number];
  if (known) return *known;
  known.emplace();
  // What a list draws, and under which state, is not known.
  if (call.behaviour.role == Role::call_list || call.behaviour.role == Role::call_lists) return *known;
  for (const Effect& effect : effects_in(call.behaviour.consumed)) {
    const table::Setting& setting = table::kSettings[effect.setting];
    if (context.gl().placements[effect.setting].end == 0 || !setting.inheritable || setting.paired ||
        setting.owner > Owner::vertex_array || setting.condition == table::Condition::doubtful) {
      continue;
    }
    known->candidates.push_back(candidate_for(effect, context.gl()));
    known->depends_on_arguments |=
        effect.tests[0].slot != kNoSlot || setting.condition == table::Condition::pixels_given;
  }
  return *known;
}

class Search {
 public:
  Search(Call& call, Run& run, table::Units& units)
      : call_(call), run_(run), context_(*call.thread.context), driver_(context_.gl()), gates_(call, units) {}

  bool rules_out_family_of(const Inheritable::Candidate& candidate) {
    return candidate.in_vertex_array ? !hosts_vertex_array()
                                     : is_read_by_sampling(candidate.condition) && gates_.samples_nothing();
  }

  bool rules_out(const Inheritable::Candidate& candidate) {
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
      if (single && setting.owner == Owner::context) run_.not_inherited.set(number);
      const Mark* mark = run_.log.find_mark(number, place);
      if (mark == nullptr || !(mark->written || mark->inherited)) compare_with_default(number, place);
    }
  }

 private:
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

  void report(SettingNumber number, table::Place place) {
    const table::Setting& setting = table::kSettings[number];
    alignas(8) std::array<Word, table::kMostWords> words;
    std::copy_n(gates_.value_of(number, place.index), setting.words, words.begin());
    Record& record = run_.log.record(driver_, number, place);
    // The region may have changed it without setting it, as a multi-bind or a pop does.
    const std::size_t at = place.index - record.place.index;
    if (record.read &&
        !table::same_words(words.data(), run_.log.before(record) + (at * setting.words), setting.words))
      return;
    bool alike = setting.spread == table::Spread::fan_out;
    for (std::uint32_t index = 0; alike && record.count > 1 && index < record.count; ++index) {
      alike = table::same_words(words.data(), gates_.value_of(number, index), setting.words);
    }
    for (Mark& mark : alike ? run_.log.marks(record) : run_.log.marks(record).subspan(at, 1))
      mark.inherited = true;
    for (const table::Row& row : setting.rows()) {
      if (!driver_.has_row(number_of(row)) || is_initial(context_, {row, place}, words.data())) continue;
      const Subject subject{row, {alike ? kEveryIndex : place.index, place.object, 0}};
      call_.thread.ledger->count(subject.key(run_, report::Kind::inherited, nullptr),
                                 [&](report::Finding& finding) {
                                   describe(finding, context_, true, subject, words.data(), nullptr);
                                   finding.used_by = call_.record()->describe();
                                 });
    }
  }

  Call& call_;
  Run& run_;
  Context& context_;
  const table::Driver& driver_;
  Gates gates_;
  std::optional<GLuint> vertex_array_;
  bool hosts_vertex_array_ = false;
};

// Candidates of one family are ruled out together.
int family_of(const Inheritable::Candidate& candidate) {
  if (candidate.in_vertex_array) return 2;
  return is_read_by_sampling(candidate.condition) ? 1 : 0;
}

void leave_out_untouched(Inheritable& inheritable, const Context& context) {
  const UntouchedDefaults& untouched = context.untouched_defaults;
  if (std::exchange(inheritable.version, untouched.version()) == untouched.version()) return;
  inheritable.touched = inheritable.candidates;
  // No enable that gates other state is on by default.
  std::erase_if(inheritable.touched,
                [&](const auto& each) { return untouched.has(each.setting) || untouched.has(each.enable); });
  auto& touched = inheritable.touched;
  std::ranges::sort(touched, {}, [](const auto& each) { return std::pair(family_of(each), each.effect); });
  for (std::size_t at = touched.size(); at-- > 1;) {
    if (family_of(touched[at]) == family_of(touched[at - 1]))
      touched[at - 1].family_follows = touched[at].family_follows + 1;
  }
}

}  // namespace

void find_inherited(Call& call, Run& run, table::Units& units) {
  if (run.checked_for_inheritance[call.behaviour_number]) return;
  Context& context = *call.thread.context;
  Inheritable& inheritable = inheritable_by(call, context);
  run.checked_for_inheritance[call.behaviour_number] = !inheritable.depends_on_arguments;
  leave_out_untouched(inheritable, context);
  Search search(call, run, units);
  // An audit relies on no hook.
  const auto& candidates = run.baseline.valid() ? inheritable.candidates : inheritable.touched;
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    const Inheritable::Candidate& candidate = candidates[at];
    if (search.rules_out_family_of(candidate)) {
      at += candidate.family_follows;
      continue;
    }
    if (run.not_inherited[candidate.setting]) continue;
    const bool per_buffer = search.differs_by_draw_buffer(candidate.setting);
    const Mark* mark =
        candidate.read == nullptr || per_buffer ? nullptr : run.log.find_mark(candidate.setting, {});
    if (mark != nullptr && mark->written) continue;
    if (candidate.read != nullptr && !per_buffer) {
      alignas(8) std::array<Word, 4> words{};
      candidate.read(context.gl(), {}, words.data());
      if (words == candidate.initial) {
        context.untouched_defaults.add(candidate.setting);
        continue;
      }
      context.untouched_defaults.remove(candidate.setting);
    }
    if (!search.rules_out(candidate) && applies(*candidate.effect, call, context.gl()))
      search.look_at(*candidate.effect);
  }
  if (inheritable.version != context.untouched_defaults.version()) rearm_from_the_base(context);
}

}  // namespace glstatewatch
