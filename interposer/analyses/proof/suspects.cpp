#include "analyses/proof/suspects.hpp"

#include <algorithm>

#include "analyses/proof/trial/repeat.hpp"
#include "analyses/reading/attribute_stacks.hpp"
#include "calls/setting_set.hpp"

namespace glstatewatch::proof {
namespace {

// A region that leaks into a new object on each run must not grow the list for ever.
constexpr std::size_t kMostSuspects = 1024;
constexpr std::uint32_t kMostReaders = 65'536;

bool reaches(const Effect& effect, const Suspect& suspect, const Call& call, table::Units& units) {
  const table::Driver& driver = call.context().gl();
  if (!applies(effect, call, driver)) return false;
  const Indices indices = indices_of(effect, call, driver, units);
  return suspect.place.index == kEveryIndex ? indices.first < indices.end
                                            : indices.contains(suspect.place.index);
}

// Between glBegin and glEnd the driver cannot be asked, and only current values can be set.
bool overwrites_unasked(const Call& call, const Suspect& suspect) {
  if (!call.context().inside_begin() || call.context().list || !suspect.setting().between_begin_end)
    return false;
  return std::ranges::any_of(suspect.effects_of(call), [&](const Effect& effect) {
    table::Units unused(call.context().gl());
    const bool asks = effect.index == IndexFrom::active_unit || effect.index == IndexFrom::client_unit;
    return effect.action == Action::write && !asks && reaches(effect, suspect, call, unused);
  });
}

// Of a call of the host's. Marks the suspect if the call saves it.
bool overwrites(const Call& call, Suspect& suspect) {
  if (!call.context().readable()) return overwrites_unasked(call, suspect);
  const table::Driver& driver = call.context().gl();
  table::Units units(driver);
  for (const Effect& effect : suspect.effects_of(call)) {
    if ((effect.action != Action::write && !is_save(effect.action)) || !reaches(effect, suspect, call, units))
      continue;
    if (is_save(effect.action)) {
      suspect.saved = true;
    } else if (suspect.place.index != kEveryIndex || effect.index == IndexFrom::all) {
      const auto object = object_of(effect, call, driver, units);
      if (object && object->object == suspect.place.object) return true;
    }
  }
  return false;
}

// A party's use of a value that it set itself is no harm.
bool is_callers_own(const Suspect& suspect, const Call& call) {
  if (suspect.set_aside) return true;
  table::Place place = suspect.place;
  if (place.index == kEveryIndex) place.index = 0;
  bool heir_is_open = false;
  for (const auto& run : call.thread.open_runs()) {
    if (run->home.get() != &call.context()) continue;
    heir_is_open = heir_is_open || run.get() == suspect.heir;
    const Mark* mark = run->log.find_mark(suspect.row->setting, place);
    if (mark != nullptr && mark->written && mark->written_at >= suspect.made_at) return true;
    if (suspect.heir == nullptr && run->region == suspect.region && !suspect.awaits_proof()) return true;
  }
  return suspect.heir != nullptr && !heir_is_open;
}

bool still_holds_its_value(const Suspect& suspect, Context& context) {
  const ObjectKey& object = suspect.object;
  if (object.name != 0 && context.objects(object.type).find(object.type, object.name).key != object)
    return false;
  return suspect.holds(context.gl());
}

bool gates_are_open(const Effect& effect, const Suspect& suspect, Call& call, table::Units& units) {
  const Owner owner = suspect.setting().owner;
  const bool bindable = owner != Owner::context && !is_shared(owner);
  if (bindable && bound_object(call.context().gl(), owner) != suspect.place.object) return false;
  // Whether a list draws, and with what enabled, is not known.
  if (effect.action != Action::consume || calls_lists(call.behaviour.role)) return true;
  Gates gates(call, units);
  return gates.is_enabled(suspect.row->setting, suspect.place.index) &&
         gates.condition_holds(suspect.row->setting, suspect.place) != Answer::no;
}

// Another suspect may be what keeps draws from reading it, which Harm does not consider.
bool is_left_to_harm(const Suspect& suspect, const SettingSet& suspected) {
  return suspect.heir == nullptr && !suspect.counter->used && !suspect.counter->unfollowed &&
         std::ranges::none_of(gates_of(suspect.row->setting),
                              [&](SettingNumber gate) { return suspected.has(gate); });
}

std::uint64_t reader_key(const Stack& stack, std::uint64_t steering, const Call& call) {
  return mix(reinterpret_cast<std::uintptr_t>(&stack) + steering, call.number(0));
}

}  // namespace

void Suspects::add(const Suspect& suspect) {
  const auto is_same = [&](const Suspect& old) {
    return old.row == suspect.row && old.heir == suspect.heir && old.shares_instance_with(suspect);
  };
  // Such a value is inherited too, but it should be what the SDK left, and not the default.
  if (!suspect.stale &&
      std::ranges::any_of(all_, [&](const Suspect& old) { return old.stale && is_same(old); }))
    return;
  std::erase_if(all_, is_same);
  if (all_.size() == kMostSuspects) all_.erase(all_.begin());
  all_.push_back(suspect);
}

void Suspects::forget_inherited_by(const Run& run) {
  std::erase_if(all_, [&](const Suspect& each) { return each.heir == &run; });
}

// A region's writes are not followed, since it may undo them. They show in the value.
bool Suspects::follow_writes(Call& call) {
  forget_steering();
  if (call.thread.run != nullptr) return false;
  bool changed = false;
  for (Suspect& each : all_) {
    if (each.pushed) {
      each.pushed = !may_pop(call, each.setting());
      each.set_aside = each.pushed && (each.set_aside || overwrites(call, each));
      changed = changed || !each.pushed;
      continue;
    }
    if (each.heir != nullptr) continue;
    if (call.context().readable() && pushes(call, each.setting())) changed = each.saved = each.pushed = true;
    if (each.saved) continue;
    if (overwrites(call, each)) each.counter = nullptr;
    changed = changed || each.saved || each.counter == nullptr;
  }
  std::erase_if(all_, [](const Suspect& each) { return each.counter == nullptr; });
  return changed;
}

void Suspects::tidy() {
  signature_ = open_findings_ = 0;
  next_due_ = UINT64_MAX;
  any_unproved_ = is_alert_ = false;
  forget_steering();
  SettingSet suspected;
  for (const Suspect& each : all_) suspected.add(each.row->setting);
  for (Suspect& each : all_) {
    const Standing& standing = *each.standing;
    each.unread = is_left_to_harm(each, suspected);
    const unsigned needs = (standing.is_open() ? 1U : 0U) | (standing.may_be_harmless() ? 2U : 0U) |
                           (each.saved ? 4U : 0U) | (each.heir != nullptr ? 8U : 0U) |
                           (each.pushed ? 16U : 0U) | (each.unread ? 32U : 0U);
    signature_ += mix(mix(1, each.row->setting), needs);
    if (!standing.is_open()) continue;
    open_findings_ += mix(1, reinterpret_cast<std::uintptr_t>(each.counter));
    next_due_ = std::min(next_due_, standing.due());
    any_unproved_ = any_unproved_ || !standing.has_proof();
    is_alert_ = is_alert_ || !each.unread;
  }
  if (next_due_ == UINT64_MAX) signature_ = 0;
}

bool Suspects::has_new_use() const {
  return std::ranges::any_of(all_, [](const Suspect& each) { return each.unread && each.counter->used; });
}

void Suspects::add_needs(Needs& needs, bool in_run) const {
  if (signature_ == 0) return;
  for (const Suspect& each : all_) {
    const bool open = each.standing->is_open();
    const bool followed = !in_run && each.heir == nullptr && (!each.saved || each.pushed);
    for (const Effect& effect : effects_in(kEffectsOfSetting[each.row->setting])) {
      const bool tells = paints(kBehaviours[effect.behaviour]) || each.standing->may_be_harmless();
      const bool ends = effect.action == Action::write || is_save(effect.action);
      if (each.unread) {
        if (is_read(effect.action) || (followed && ends)) needs.if_hooked.set(effect.behaviour);
      } else if (is_read(effect.action) ? open && tells : followed && ends) {
        needs.add(effect);
      }
    }
    if (!in_run && each.heir == nullptr) needs.add({Role::push_attributes, Role::push_client_attributes});
    if (!in_run && each.pushed) needs.add({Role::pop_attributes, Role::pop_client_attributes});
    if (!open || !is_alert_) continue;
    for (const SettingNumber enable : each.setting().enabled_by.view()) needs.add_writes_of(enable);
    if (each.setting().enabled_by.count != 0) needs.add({Role::pop_attributes});
  }
  if (is_alert_) needs.add_writes_of(table::setting_of(Id::current_program));
}

bool Suspects::are_concerned_with(const Call& call) const {
  const bool in_run = call.thread.run != nullptr;
  return std::ranges::any_of(all_, [&](const Suspect& each) {
    const bool is_followed = !in_run && each.heir == nullptr;
    if (is_followed && (pushes(call, each.setting()) || may_pop(call, each.setting()))) return true;
    const bool awaits_reader = each.standing->is_open() && each.standing->may_be_harmless();
    if (each.unread || !(is_followed || awaits_reader)) return false;
    return std::ranges::any_of(each.effects_of(call), [&](const Effect& effect) {
      return is_read(effect.action) ? awaits_reader : is_followed;
    });
  });
}

Read Suspects::read_by(Call& call, const Suspect& suspect) {
  Context& context = call.context();
  const auto effects = suspect.effects_of(call);
  const auto reads = [](const Effect& effect) { return is_read(effect.action); };
  if (std::ranges::none_of(effects, reads) || is_callers_own(suspect, call)) return Read::no;
  if (!context.readable()) {
    const bool only_compiles = context.list && !context.list->executes;
    return suspect.setting().paired || (!only_compiles && paints(call.behaviour)) ? Read::yes : Read::no;
  }
  const auto has_suspect = [&](SettingNumber gate) {
    return std::ranges::any_of(all_, [&](const Suspect& other) { return other.row->setting == gate; });
  };
  Read read = Read::no;
  for (const Effect& effect : effects) {
    table::Units units(context.gl());
    if (!reads(effect) || read == Read::yes || !reaches(effect, suspect, call, units)) continue;
    if (gates_are_open(effect, suspect, call, units)) {
      read = Read::yes;
    } else if (std::ranges::any_of(gates_of(effect.setting), has_suspect)) {
      read = Read::if_others_healed;
    }
  }
  return read != Read::no && still_holds_its_value(suspect, context) ? read : Read::no;
}

std::uint64_t Suspects::reader_of(Call& call) {
  if (!steering_ || !is_alert_) {
    table::Units units(call.context().gl());
    Gates gates(call, units);
    steering_ = mix(1, std::uint64_t{call.context().gl().integer(GL_CURRENT_PROGRAM)} << 32U);
    for (const Suspect& each : all_) {
      if (!each.standing->is_open() || each.setting().enabled_by.count == 0 ||
          each.setting().owner != Owner::context)
        continue;
      if (gates.is_enabled(each.row->setting, each.place.index == kEveryIndex ? 0 : each.place.index))
        *steering_ += mix(1, each.row->setting);
    }
  }
  const std::uint64_t reader = reader_key(call.stack(), *steering_, call);
  if (calls_lists(call.behaviour.role)) forget_steering();
  return reader;
}

std::optional<std::uint64_t> Suspects::known_reader_of(Call& call) const {
  const Stack* stack = steering_ && !calls_lists(call.behaviour.role) ? call.familiar_stack() : nullptr;
  return stack == nullptr ? std::nullopt : std::optional(reader_key(*stack, *steering_, call));
}

bool Suspects::can_pass(std::uint64_t now, std::uint64_t reader) const {
  return now < next_due_ && readers_.find(mix(open_findings_, reader)) != FlatIndex::kAbsent &&
         !(any_unproved_ && std::ranges::any_of(all_, &Suspect::awaits_proof));
}

void Suspects::note_reader(std::uint64_t reader) {
  const std::uint64_t key = mix(open_findings_, reader);
  if (readers_.find(key) != FlatIndex::kAbsent) return;
  if (++readers_seen_ % kMostReaders == 0) readers_.clear();
  readers_.insert(key, 0);
}

}  // namespace glstatewatch::proof
