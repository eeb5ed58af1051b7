#include "parties/learning.hpp"

#include <algorithm>

#include "calls/uses.hpp"
#include "parties/description.hpp"
#include "parties/programs.hpp"
#include "report/text.hpp"

namespace glstatewatch {
namespace {

using parties::Deed;
using parties::Participant;
using parties::roster;
using parties::Stretch;

// Findings are printed only after these, when the roles have had time to settle.
constexpr unsigned kFramesToSettle = 2;

// Counts up to that. A toolkit may swap once as it opens its window, so empty frames do not count.
constinit std::atomic<unsigned> frames_drawn = 0;

constinit std::atomic<bool> needs_review = false;

bool is_clear(const Call& call) {
  return call.behaviour.renders && call.function.name().starts_with("glClear");
}

bool uses_picture(std::string_view function) {
  return std::ranges::any_of(
      std::array{"glBlit", "glCallList", "glBitmap", "glDrawPixels", "glReadPixels", "glDispatchCompute"},
      [&](const char* start) { return function.starts_with(start); });
}

Deed deed_of(const Call& call) {
  const Behaviour& behaviour = call.behaviour;
  if (behaviour.renders || uses_picture(call.function.name())) return Deed::draws;
  if (!behaviour.is_gl) return Deed::asks;
  const bool has_lifetime = behaviour.role >= Role::generate && behaviour.role <= Role::new_list;
  if (has_lifetime || (behaviour.traits & (kUsesContents | kSetsUniforms)) == kUsesContents)
    return Deed::works;
  // Whoever has the window sizes the viewport.
  const bool only_asks = (behaviour.traits & (kHarmlessWithoutContext | kFlushes)) != 0;
  return only_asks || call.function.name() == "glViewport" ? Deed::asks : Deed::sets;
}

// Holds the roster's lock, and passes on what has changed meanwhile.
class Update {
 public:
  explicit Update(Context* context) : lock_(parties::roster_mutex()), context_(context) {}

  void finish() {
    if (!roster().is_news) return;
    needs_review = true;
    parties::publish(roster());
    if (context_ == nullptr || revision_ == parties::revision) return;
    for (Participant& party : roster().directory.all()) {
      if (!party.had_region || !roster().is_host(party)) continue;
      context_->containers.give_to_host(&party.name);
      context_->share->objects.give_to_host(&party.name);
    }
  }

 private:
  std::scoped_lock<Mutex> lock_;
  Context* context_;
  std::uint32_t revision_ = parties::revision;
};

void add_name(std::set<std::string>& names, const std::string& name) {
  if (names.insert(name).second) roster().is_news = true;
}

std::vector<std::string> functions_in(const Stretch& stretch) {
  std::vector<std::string> names;
  for (const StackFrame* frame = stretch.outermost + 1; frame-- != stretch.innermost;) {
    if (frame->module != stretch.outermost->module) continue;
    if (const std::string& name = roster().directory.function_at(*frame); !name.empty())
      names.push_back(name);
  }
  return names;
}

void note_how_to_select(const Stretch& maker) {
  constexpr std::size_t kMostPaths = 256;
  Participant& party = *maker.party;
  const Module& module = *maker.outermost->module;
  add_name(party.modules, maker.innermost->module->name);
  if (maker.function_rule != nullptr) return add_name(party.function_globs, maker.function_rule->glob);
  if (!module.is_executable) return add_name(party.library_globs, report::glob_escaped(module.name));
  if (!roster().is_host(party) && party.paths.size() < kMostPaths &&
      party.paths.insert(functions_in(maker)).second)
    roster().is_news = true;
}

void note_functions_around_host(std::span<const Stretch> stretches) {
  bool inside_host = false;
  for (const Stretch& stretch : stretches) {
    const bool is_host = roster().is_host(*stretch.party);
    inside_host = inside_host || is_host;
    // --function cannot tell the executable's function from a library's of the same name.
    if (stretch.party->is_executable ? inside_host : !is_host) continue;
    for (const std::string& name : functions_in(stretch)) add_name(roster().functions_around_host, name);
  }
}

void take_evidence(Call& call, std::span<const Stretch> stretches) {
  if (stretches.empty()) return roster().note_deed(roster().directory.unknown_code(), deed_of(call), false);
  Participant& maker = stretches.back().party->whole();
  const Module* caller = call.stack().caller();
  Deed deed = deed_of(call);
  // A library that opens a window clears it once.
  if (is_clear(call) && caller != nullptr && roster().directory.party_of(*caller) == nullptr)
    deed = Deed::asks;
  if (is_switch(call.behaviour.role) && !roster().is_host(maker)) deed = Deed::works;
  if (call.behaviour.role == Role::swap && !maker.hooks_swap) maker.swaps = true;
  if (roster().is_host(maker)) note_functions_around_host(stretches);
  // Drivers and video decoders look functions up, and share nothing by that.
  if (!uses_context(call.behaviour) && !is_switch(call.behaviour.role)) return;
  note_how_to_select(stretches.back());
  roster().note_call(stretches, deed, deed == Deed::draws && is_clear(call));
  parties::note_program_use(call, maker.whole());
}

bool is_by_library_of(const Participant& guest, const Stack& stack, const Stretch& innermost) {
  return innermost.innermost == stack.frames.data() && innermost.function_rule == nullptr &&
         !stack.caller()->is_executable && &innermost.party->whole() == &guest;
}

// Returns whether anybody has drawn yet.
bool review(Context* context, bool shows_frame) {
  Update update(context);
  needs_review = false;
  if (shows_frame) roster().note_frame();
  roster().review();
  update.finish();
  return roster().has_drawer();
}

[[gnu::noinline]] void note_maker(Call& call, const ObjectKey& program) {
  const std::scoped_lock lock(parties::roster_mutex());
  const std::vector<Stretch> stretches = roster().directory.stretches_of(call.stack());
  if (!stretches.empty()) parties::note_program_made(program, stretches);
}

}  // namespace

parties::Attribution PartyLearning::examine(Call& call) {
  Update update(call.thread.context.get());
  const std::vector<Stretch> stretches = roster().directory.stretches_of(call.stack());
  take_evidence(call, stretches);
  parties::Attribution attribution = roster().attribute(stretches);
  attribution.deed = deed_of(call);
  attribution.is_by_makers_library =
      attribution.maker.guest != nullptr &&
      is_by_library_of(*attribution.maker.guest, call.stack(), stretches.back());
  if (attribution.maker.guest == nullptr && attribution.deed == Deed::draws && !is_clear(call) &&
      call.thread.context)
    call.context().drawn_in_by_host = true;
  if (Participant* guest = attribution.maker.guest; guest != nullptr && options().automatic)
    guest->had_region = true;
  update.finish();
  return attribution;
}

Participant* PartyLearning::note_swap_hook(const Module& module) {
  Update update(nullptr);
  Participant* party = roster().directory.party_of(module);
  if (party == nullptr || roster().is_host(*party)) return nullptr;
  add_name(party->modules, module.name);
  add_name(party->library_globs, report::glob_escaped(module.name));
  Participant& whole = party->whole();
  whole.hooks_swap = whole.had_region = true;
  roster().note_deed(whole, Deed::works, false);
  update.finish();
  return &whole;
}

void PartyLearning::ask(Thread& /*thread*/, Needs& needs) {
  if (!options().names_code() || options().automatic)
    needs.add({Role::make_current, Role::make_current_on_one});
}

void PartyLearning::on(const CallArrives& event) {
  Call& call = event.call;
  if (!is_on() || frames_drawn != 0 || !is_switch(call.behaviour.role)) return;
  const Handle context = asked_for_by(call).context;
  if (context == 0) return;
  Update update(nullptr);
  const std::vector<Stretch> stretches = roster().directory.stretches_of(call.stack());
  roster().elect(stretches, context);
  take_evidence(call, stretches);
  update.finish();
}

void PartyLearning::on(const ContextSwitched& event) {
  if (!event.thread.context || frames_drawn != 0 || !is_on()) return;
  const std::scoped_lock lock(parties::roster_mutex());
  roster().note_current(event.thread.current.context, event.thread.context);
}

void PartyLearning::on(const ObjectMade& event) {
  if (event.object.key.type == ObjectType::program && is_on()) note_maker(event.call, event.object.key);
}

void PartyLearning::on(const FrameEnded& event) {
  const bool settles = frames_drawn.load(std::memory_order_relaxed) < kFramesToSettle;
  if (!(settles || needs_review.load(std::memory_order_relaxed)) || !is_on()) return;
  if (review(event.call.thread.context.get(), true) && settles && ++frames_drawn == kFramesToSettle)
    journal().start_telling();
}

// With markers at work, nobody asks what --auto would do.
void PartyLearning::on(const FirstRegion& /*event*/) {
  if (!options().automatic) journal().set_parties({}, {});
}

void PartyLearning::on(const ReportClosing& /*event*/) {
  if (is_on()) review(nullptr, false);
}

void PartyLearning::on(const Forked& /*event*/) {
  if (!is_on()) return;
  const std::scoped_lock lock(parties::roster_mutex());
  parties::publish(roster());
  frames_drawn = std::min(frames_drawn.load(), kFramesToSettle - 1);  // Its new journal has yet to be told.
}

}  // namespace glstatewatch
