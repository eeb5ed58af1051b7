#include "analyses/conflicts/conflicts.hpp"

#include "analyses/conflicts/accesses/accesses.hpp"
#include "analyses/conflicts/bindings.hpp"
#include "recording/errors.hpp"

namespace glstatewatch {
namespace {

using OfContext = Conflicts::OfContext;

bool has(const Behaviour& behaviour, unsigned traits) { return (behaviour.traits & traits) != 0; }

bool reads_state(const Behaviour& behaviour) {
  return behaviour.consumed.count != 0 || has(behaviour, kReplacesContents | kSetsUniforms);
}

[[gnu::cold, gnu::noinline]] Conflicts::OfGroup* find_group(ShareGroup& share) {
  const std::scoped_lock lock(share.attachments_mutex);
  return &data_of<Conflicts::OfGroup>(share);
}

Conflicts::OfGroup& group_of(Context& context) {
  auto& own = data_of<OfContext>(context);
  if (own.group == nullptr) own.group = find_group(*context.share);
  return *own.group;
}

Names& names_of(Context& context, ObjectType type) {
  return is_shared(type) ? group_of(context).names : data_of<OfContext>(context).containers;
}

void note_flush(OfContext& own) {
  ++*own.flushes;
  own.wanted &= ~Conflicts::kFlush;
}

// Looks at one call, under the lock of its share group.
class Observer {
 public:
  explicit Observer(Call& call)
      : call_(call),
        context_(call.context()),
        own_(data_of<OfContext>(context_)),
        group_(group_of(context_)),
        lock_(group_.mutex) {
    group_.names.note_meeting(context_.share->objects.generation());
    own_.containers.note_meeting(context_.containers.generation());
  }

  void check_names() {
    for (const NameUse& use : names_used_by(call_)) {
      const auto check = [&](std::uint64_t name) {
        if (name != 0) names_of(context_, use.type).check(call_, use.type, name);
      };
      if (use.count == kNoArgument) {
        check(use.type == ObjectType::sync ? call_.word(use.argument) : call_.number(use.argument));
      } else if (const auto* names = call_.pointer<const GLuint>(use.argument)) {
        constexpr std::uint32_t kMostBindings = 256;
        if (call_.number(use.count) <= kMostBindings)
          std::ranges::for_each(std::span(names, call_.number(use.count)), check);
      }
    }
  }

  // Between spells. A write may be the first sign of a conflict.
  void glance() {
    find_accesses(call_, false, own_.accesses);
    for (const Access& access : own_.accesses) {
      if (access.verb == Verb::read || access.verb == Verb::draw) continue;
      if (is_unwitting(call_, own_.values, access)) {
        const Contents* contents = find(access);
        const bool hurts = contents != nullptr && contents->would_trespass(call_.party, access);
        attention::suspect(mix(call_.return_address(), hurts ? ~access.box.x.first : 0));
      } else if (context_.shares() && access.type != ObjectType::framebuffer) {
        attention::suspect(call_.return_address());
      }
    }
    if (call_.party == Party::sdk || attention::is_paid()) return;
    for (const Access& access : own_.accesses) {
      if (access.verb != Verb::read && !access.framebuffer) write(access, false);
    }
  }

  Follow follow_contents() {
    const bool reads_matter =
        group_.trespassed_in == attention::spell() || context_.shares() || group_.names.has_fresh_graves();
    find_accesses(call_, reads_matter, own_.accesses);
    own_.trespasses.clear();
    for (const Access& access : own_.accesses) {
      if (group_.names.has_fresh_graves() && is_in_own_container(access))
        group_.names.check_held(call_, access.type, access.name);
      Contents* contents = find(access);
      if (access.verb == Verb::read) {
        if (contents != nullptr) contents->read(call_, access, own_.flushes);
        continue;
      }
      const bool unwitting = is_unwitting(call_, own_.values, access);
      if (unwitting && contents != nullptr && contents->would_trespass(call_.party, access)) {
        own_.trespasses.push_back(access);
      } else {
        write(access, unwitting);
      }
    }
    // A glBegin leaves no way to ask for errors.
    if (call_.behaviour.role == Role::begin) trespass();
    return Follow{!own_.trespasses.empty()};
  }

  void trespass() {
    for (const Access& access : std::exchange(own_.trespasses, {})) write(access, true);
  }

 private:
  bool is_in_own_container(const Access& access) {
    const GLuint holder = access.framebuffer.value_or(access.vertex_array.value_or(0));
    const ObjectType type = access.framebuffer ? ObjectType::framebuffer : ObjectType::vertex_array;
    const std::optional<Origin> origin = context_.containers.find(type, holder).origin;
    return origin && (origin->run != 0) == (call_.party == Party::sdk);
  }

  Contents* find(const Access& access) {
    if (access.type == ObjectType::framebuffer) {
      if (std::exchange(own_.surface, call_.thread.current.draw) != call_.thread.current.draw)
        own_.window = {};
      return &own_.window;
    }
    const auto found = group_.contents.find(typed_name(access.type, access.name));
    return found == group_.contents.end() ? nullptr : &found->second;
  }

  void write(const Access& access, bool unwitting) {
    if (access.box.empty()) return;
    Contents* contents = find(access);
    if (contents == nullptr) {
      // No deletion would ever remove the entry of a name that is nothing.
      if (!exists(context_.gl(), access.type, access.name)) return;
      contents = &group_.contents[typed_name(access.type, access.name)];
    }
    if (contents->write(call_, access, unwitting, own_.flushes)) group_.trespassed_in = attention::spell();
    own_.wanted |= Conflicts::kFlush;
  }

  Call& call_;
  Context& context_;
  OfContext& own_;
  Conflicts::OfGroup& group_;
  std::scoped_lock<std::mutex> lock_;
};

// Returns whether the call is worth a glance.
bool spend_between_spells(Call& call, OfContext& own) {
  if (!has(call.behaviour, kReplacesContents | kSetsUniforms)) return false;
  if (call.party == Party::sdk) {
    if (has(call.behaviour, kSetsUniforms)) own.wanted &= ~Conflicts::kUniform;
  } else if (own.first_writes_left == 0 || --own.first_writes_left == 0) {
    own.wanted &= ~(Conflicts::kFirstImages | Conflicts::kFirstUniforms);
  }
  return true;
}

void await_first_writes(Call& call, OfContext& own, unsigned which, unsigned count) {
  call.note_changed_needs();
  own.wanted |= which;
  own.first_writes_left = std::max(own.first_writes_left, count);
}

[[gnu::noinline]] void note_made(Call& call, const ObjectKey& key, bool is_stream) {
  Context& context = call.context();
  Conflicts::OfGroup& group = group_of(context);
  const std::scoped_lock lock(group.mutex);
  names_of(context, key.type).note_made(call, key, is_stream);
}

[[gnu::noinline]] void note_deleted(Call& call, const Object& object) {
  const ObjectKey& key = object.key;
  Conflicts::OfGroup& group = group_of(call.context());
  const std::scoped_lock lock(group.mutex);
  group.contents.erase(typed_name(key.type, key.name));
  if (object.origin) names_of(call.context(), key.type).note_deleted(call, object);
  if (attention::is_paid()) call.note_changed_needs();  // It may have begun the spell.
}

}  // namespace

void Conflicts::ask(Thread& thread, Needs& needs) {
  const bool is_host = thread.party() == Party::host;
  if (attention::is_paid()) {
    needs.add({Role::pop_attributes, Role::pop_client_attributes});
    needs.add_where([&](const Behaviour& each) {
      return has(each, kTakesNames | kUsesContents | kFlushes) ||
             (!is_host && (each.keyed.count + each.unkeyed.count != 0 || reads_state(each)));
    });
    if (is_host) data_of<OfContext>(*thread.context).values.add_host_writes(needs);
    return;
  }
  const unsigned wanted = data_of<OfContext>(*thread.context).wanted;
  unsigned traits = (wanted & kFlush) != 0 ? kFlushes : 0;
  if (!is_host || (wanted & kFirstImages) != 0) traits |= kReplacesContents;
  if ((wanted & (is_host ? kFirstUniforms : kUniform)) != 0) traits |= kSetsUniforms;
  const bool reads = !is_host && (wanted & kReads) != 0;
  needs.add_where([&](const Behaviour& each) { return has(each, traits) || (reads && reads_state(each)); });
}

// Between glBegin and glEnd a spell has nothing to see. The glEnd counts for all.
bool Conflicts::on(const SettledCall& event) {
  const Call& call = event.call;
  const Context& context = call.context();
  if (context.inside_begin()) return !has(call.behaviour, kFlushes) && call.behaviour.role != Role::end;
  return context.attachments.find<OfContext>()->harmless_write.is_like(call) && !attention::is_paid();
}

[[gnu::noinline]] bool Conflicts::on(const RoutineCall& event) {
  Call& call = event.call;
  Context& context = call.context();
  auto& own = data_of<OfContext>(context);
  Run* run = call.thread.run;
  if (run != nullptr && !attention::is_paid() && !has(call.behaviour, kFlushes | kSetsUniforms) &&
      context.readable() && (own.wanted & kReads) == 0 && !(context.shares() && only_clears(call)) &&
      writes_what_it_has_chosen(call, *run)) {
    // Another context may read it too soon.
    if (context.shares()) attention::suspect(call.return_address());
    if (attention::is_paid()) call.note_changed_needs();
    own.harmless_write.remember(call);
    // For an upload, the unit may have been asked for.
    if (only_clears(call)) ++call.calm_steps;
    return true;
  }
  const std::uint64_t key = needs_key(call.thread);
  own.follows_call = on(BeforeCall{call}) == Follow::yes;
  // Another thread may have ended the spell that the plan is for.
  if (needs_key(call.thread) != key || !attention::is_paid()) call.note_changed_needs();
  return !own.follows_call;
}

// The call has found nothing stale.
bool Conflicts::on(const ScriptedCall& event) {
  Call& call = event.call;
  const Values& values = data_of<OfContext>(call.context()).values;
  if (attention::is_paid() || has(call.behaviour, kFlushes)) return false;
  if (has(call.behaviour, kSetsUniforms)) {
    // Whether it hurts the host's program depends on what the host has set since.
    event.line.need(Line::Needs::gates);
    event.line.repetition.require_first_argument(call.number(0));
    call.thread.run->draft->ends_with_frame = true;
    return !values.may_be_read_by(call);
  }
  if (has(call.behaviour, kReplacesContents)) {
    event.line.repetition.require_first_argument(call.number(0));
    return is_harmless_by_first_argument(call, *call.thread.run) && !values.may_be_read_by(call);
  }
  if (!call.behaviour.renders) return !has(call.behaviour, kUsesContents) && !values.may_be_read_by(call);
  Draft& draft = *call.thread.run->draft;
  draft.note_sdks_draw(event.line, call.number(0));
  values.add_deciding_values(draft.depends_on);
  return true;
}

[[gnu::noinline]] Follow Conflicts::on(const BeforeCall& event) {
  Call& call = event.call;
  Context& context = call.context();
  auto& own = data_of<OfContext>(context);
  if (std::exchange(own.follows_call, false)) return Follow::yes;
  if (has(call.behaviour, kFlushes)) note_flush(own);
  if (attention::is_paid()) attention::count_call();
  if (!context.readable()) return Follow::no;
  Run* run = call.thread.run;
  if (!attention::is_paid() && spend_between_spells(call, own)) Observer(call).glance();
  if (run != nullptr &&
      (attention::is_paid() || ((own.wanted & kReads) != 0 && reads_state(call.behaviour)))) {
    if (own.reads_left == 0 || --own.reads_left == 0 || !own.values.follows_any()) own.wanted &= ~kReads;
    own.values.check(call, *run);
  }
  if (!attention::is_paid()) return Follow::no;

  if (call.party == Party::host) own.values.note_host_call(call);
  if (run != nullptr && call.behaviour.renders)
    check_swap_hook(call, *run, own.values, data_of<OfThread>(call.thread).swap);
  if (!has(call.behaviour, kTakesNames | kUsesContents)) return Follow::no;
  Observer observer(call);
  observer.check_names();
  if (!has(call.behaviour, kUsesContents) || observer.follow_contents() == Follow::no) return Follow::no;
  // A call that GL rejects replaces nothing, so its error must be told from earlier ones.
  collect_errors(call.thread);
  return Follow::yes;
}

void Conflicts::on(const AfterCall& event) {
  if (!collect_errors(event.call.thread)) Observer(event.call).trespass();
}

void Conflicts::on(const ObjectMade& event) {
  Call& call = event.call;
  Context& context = call.context();
  const ObjectKey& key = event.object.key;
  auto& own = data_of<OfContext>(context);
  // Contents that are written once, soon after their object is made, are those that an overwrite hurts most.
  constexpr unsigned kWritesAfterMaking = 16;
  constexpr unsigned kUniformsAfterMaking = 256;
  const bool is_of_stream = !attention::is_paid() && own.streams.takes(call, key.type);
  if (call.party == Party::host && !attention::is_paid() && !is_of_stream) {
    if (key.type == ObjectType::texture || key.type == ObjectType::buffer)
      await_first_writes(call, own, kFirstImages, kWritesAfterMaking);
    if (key.type == ObjectType::program) await_first_writes(call, own, kFirstUniforms, kUniformsAfterMaking);
  }
  // That an SDK makes buffers here is noted once.
  const bool is_stream =
      key.type != ObjectType::buffer
          ? is_of_stream
          : !attention::is_paid() && (call.party == Party::host || std::exchange(own.sdk_made_buffers, true));
  if (!is_stream || names_of(context, key.type).may_have_grave(key)) note_made(call, key, is_stream);
}

void Conflicts::on(const ObjectDeleted& event) {
  Context& context = event.call.context();
  const ObjectKey& key = event.object.key;
  if (key.type != ObjectType::buffer)
    data_of<OfContext>(context).streams.note_deletion(event.call, event.object);
  if (attention::is_paid() || names_of(context, key.type).may_know(key) ||
      has_outlived_its_stream(event.call, event.object))
    note_deleted(event.call, event.object);
}

void Conflicts::on(const FrameEnded& event) {
  Call& call = event.call;
  data_of<OfThread>(call.thread).swap = {call.frame.return_slot(), call.return_address()};
  if (call.thread.context) {
    auto& own = data_of<OfContext>(call.context());
    note_flush(own);
    own.streams.note_frame(call.context());
  }
  attention::count_frame(event.frame, journal().has_regions.load(std::memory_order_relaxed));
}

void Conflicts::on(const ContextSwitched& event) {
  Thread& thread = event.thread;
  Flushes now;
  if (thread.context) {
    auto& own = data_of<OfContext>(*thread.context);
    now = own.flushes;
    if (!std::exchange(own.was_current, true) && journal().has_regions) attention::pay();
  }
  // Drivers may skip the flush where the context stays, but a program that asks for it has done its part.
  if (const Flushes left = std::exchange(data_of<OfThread>(thread).flushes, now)) ++*left;
}

}  // namespace glstatewatch
