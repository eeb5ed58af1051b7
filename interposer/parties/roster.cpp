#include "parties/roster.hpp"

#include <algorithm>
#include <ranges>

#include "parties/kinship.hpp"

namespace glstatewatch::parties {

Roster& roster() {
  static Roster& only = *new Roster;
  return only;
}

Mutex& roster_mutex() {
  static constinit Mutex mutex;
  return mutex;
}

bool Roster::is_host(Participant& party) const {
  const Participant& whole = party.whole();
  return whole.is_named_host || &whole == host_ || &whole == promoted_ ||
         (host_ == nullptr && whole.is_executable);
}

// What lies outside the host's first frame only led to it: that is how a program starts its toolkit's loop.
Attribution Roster::attribute(std::span<const Stretch> stretches) const {
  Attribution result;
  result.revision = revision;
  bool inside_host = false;
  for (const Stretch& stretch : stretches) {
    Participant& party = stretch.party->whole();
    if (party.is_helper) continue;
    if (is_host(party)) {
      if (!std::exchange(inside_host, true) || stretch.function_rule != nullptr) result.visitors.clear();
      // Nor is whoever runs the loop a guest of the code that it calls back.
      std::erase_if(result.visitors, [](const Visit& each) { return each.guest->swaps; });
      result.maker = {};
      continue;
    }
    const auto visit = std::ranges::find(result.visitors, &party, &Visit::guest);
    result.maker = visit != result.visitors.end()
                       ? *visit
                       : result.visitors.emplace_back(Visit{&party, stretch.outermost});
  }
  return result;
}

void Roster::revise() {
  ++revision;
  is_news = true;
}

// A probe's context is gone by now, and an SDK may have set up its own before the program opened its window.
bool Roster::may_replace_host(const Participant& maker, bool called_back, std::uintptr_t context) const {
  const auto is_gone = [](const auto& each) {
    const std::shared_ptr<Context> held = each.second.lock();
    return !held || held->destroyed;
  };
  if (std::ranges::all_of(contexts_, is_gone)) return true;
  const auto is_this = [&](const auto& each) { return each.first == context && !is_gone(each); };
  return maker.calls_host && !called_back && std::ranges::none_of(contexts_, is_this);
}

void Roster::elect(std::span<const Stretch> stretches, std::uintptr_t context) {
  std::vector<Stretch> chain(stretches.begin(), stretches.end());
  const auto is_named_host = [](const Stretch& each) { return each.party->is_named_host; };
  if (const auto named = std::ranges::find_if(chain, is_named_host); named != chain.end())
    chain.erase(named + 1, chain.end());
  if (host_ != nullptr && !chain.empty() && chain.back().party->named_by_user && !is_named_host(chain.back()))
    return;
  std::erase_if(chain,
                [&](const Stretch& each) { return each.party->named_by_user && !is_named_host(each); });
  Participant& maker = chain.empty() ? directory.unknown_code() : chain.back().party->whole();
  if (host_ != nullptr) {
    const bool called_back = std::ranges::any_of(
        chain, [&](const Stretch& each) { return is_host(*each.party) && !each.party->is_executable; });
    if (is_host(maker) || host_->is_named_host || !may_replace_host(maker, called_back, context)) return;
  }
  if (chain.size() > 1 && !maker.is_executable) {
    const Stretch& caller = chain[chain.size() - 2];
    if (needs(*chain.back().outermost->module, *caller.innermost->module)) maker.built_on = caller.party;
  }
  host_ = &maker;
  maker.made_context = true;
  promoted_ = nullptr;
  for (const Stretch& each : chain) each.party->whole().calls_host = true;
  revise();
}

void Roster::note_current(std::uintptr_t handle, const std::shared_ptr<Context>& context) {
  std::erase_if(contexts_, [&](const auto& each) { return each.first == handle || each.second.expired(); });
  contexts_.emplace_back(handle, context);
}

bool Roster::may_own_frame(const Participant& guest) const {
  if (host_ == nullptr) return true;
  return host_->deed < Deed::draws && !host_->is_named_host && !guest.named_by_user && !guest.hooks_swap &&
         (guest.drives_frame() || host_->deed <= Deed::asks);
}

void Roster::note_deed(Participant& party, Deed deed, bool clears) {
  Participant& whole = party.whole();
  party.deed = std::max(party.deed, Deed::asks);
  if (deed <= whole.deed) return;
  whole.deed = deed;
  is_news = true;
  if (deed == Deed::draws) {
    whole.draw_rank = ++drawers_;
    whole.began_by_clearing = clears;
  }
  if (deed >= Deed::works && std::exchange(whole.is_helper, false)) revise();
  if (deed == Deed::draws && &whole == host_ && std::exchange(promoted_, nullptr) != nullptr) revise();
}

void Roster::change_places(Participant& guest) {
  host_->is_toolkit = !host_->is_executable && !guest.is_toolkit;
  guest.is_toolkit = false;
  host_ = &guest;
  revise();
}

void Roster::note_call(std::span<const Stretch> stretches, Deed deed, bool clears) {
  Participant& party = *stretches.back().party;
  // A back end is part of the library that it was built on. That one has now shown itself to use GL.
  if (host_ != nullptr && host_->built_on == &party)
    join(*host_, party, "is the library that it is built on");
  Participant& maker = party.whole();
  const auto around = stretches.first(stretches.size() - 1);
  const auto toolkit =
      std::ranges::find_if(around, [](const Stretch& each) { return each.party->whole().is_toolkit; });
  if (&maker == host_ && toolkit != around.end()) {
    change_places(toolkit->party->whole());
  } else if (clears && !has_drawer() && host_ != nullptr && maker.calls_host && !is_host(maker) &&
             may_own_frame(maker) &&
             std::ranges::none_of(around, [&](const Stretch& each) { return is_host(*each.party); })) {
    // It had the context made for it, and begins the frame in a loop of its own.
    change_places(maker);
  }
  note_deed(party, deed, clears);
}

void Roster::update_terms() {
  for (Participant& each : directory.all()) {
    // Whoever may yet be taken for the host must keep the state that it sets.
    const bool is_tentative = each.is_mere_window() || (promoted_ == nullptr && may_own_frame(each));
    const Terms terms{!is_tentative, each.is_executable || each.is_toolkit, each.is_toolkit};
    if (terms == each.terms.load()) continue;
    each.terms.store(terms);
    ++revision;  // Scripts hold the old ones.
  }
}

void Roster::join(Participant& one, Participant& other, const std::string& why) {
  Participant* part = &one.whole();
  Participant* whole = &other.whole();
  if (part == whole || part->named_by_user || whole->named_by_user) return;
  if (part == host_ || (is_host(*part) && whole != host_)) std::swap(part, whole);
  if (part == promoted_) promoted_ = nullptr;
  part->part_of = whole;
  part->why_part = why;
  whole->calls_host = whole->calls_host || part->calls_host;
  whole->swaps = whole->swaps || part->swaps;
  whole->saves_program = whole->saves_program || part->saves_program;
  note_deed(*whole, part->deed, part->began_by_clearing);
  revise();
}

void Roster::note_frame() {
  if (has_drawer() && !std::exchange(has_shown_frame_, true)) is_news = true;
}

bool Roster::draws_alone(const Participant& guest) const {
  return has_shown_frame_ && drawers_ == 1 && guest.deed == Deed::draws && !guest.named_by_user &&
         !guest.hooks_swap && host_ != nullptr && !host_->is_named_host;
}

void Roster::review() {
  Participant* owner = nullptr;
  const auto claim_of = [](const Participant& each) {
    return std::tuple(!each.drives_frame(), !each.began_by_clearing, each.draw_rank);
  };
  for (Participant& each : directory.all()) {
    if (each.deed == Deed::nothing || each.part_of != nullptr || is_host(each)) continue;
    const bool is_known = each.named_by_table || each.is_executable || each.hooks_swap || each.is_toolkit;
    if (each.deed < Deed::works && !is_known && !std::exchange(each.is_helper, true)) revise();
    if (each.deed == Deed::draws && may_own_frame(each) &&
        (owner == nullptr || claim_of(each) < claim_of(*owner)))
      owner = &each;
  }
  if (owner == nullptr || promoted_ != nullptr || host_ == nullptr) return;
  promoted_ = owner;
  revise();
}

}  // namespace glstatewatch::parties
