#include "recording/object_lifetimes.hpp"

#include <algorithm>
#include <array>

#include "contexts/labels.hpp"
#include "recording/unbinding.hpp"

namespace glstatewatch {
namespace {

constexpr std::uint32_t kMostListsAtOnce = 65536;

void created(Call& call, ObjectType type, std::uint64_t name) {
  if (name == 0) return;
  Context& context = call.context();
  if (type == ObjectType::program) ++context.share->links;  // Its name may have been another's.
  const Run* run = call.thread.innermost;
  const Module* creator = call.stack().caller();
  Object object = context.objects(type).make(
      type, name, run != nullptr ? Origin{creator, run->serial, run->sdk} : Origin{creator});
  announce(ObjectMade{call, object});
  context.objects(type).add(object);
}

[[gnu::noinline]] bool is_known(Context& context, ObjectType type, std::uint64_t name) {
  return context.objects(type).find(type, name).origin.has_value();
}

// A call that fails leaves the array as it was, with names that may be in use.
[[gnu::flatten, gnu::noinline, gnu::hot]] void generated(Call& call, std::size_t count_position) {
  const ObjectType type = call.behaviour.object_type;
  const auto count = static_cast<GLsizei>(call.number(count_position));
  const GLuint* names = call.pointer<const GLuint>(count_position + 1);
  const bool may_have_failed = call.behaviour.role == Role::generate_for_target;
  for (GLsizei i = 0; i < count && names != nullptr; ++i) {
    if (!may_have_failed ||
        (exists(call.context().gl(), type, names[i]) && !is_known(call.context(), type, names[i]))) {
      created(call, type, names[i]);
    }
  }
}

// A shader or program that is in use outlives its deletion, and may be deleted again.
bool is_undeleted(const table::Driver& driver, ObjectType type, std::uint64_t name) {
  if (!exists(driver, type, name)) return false;
  GLint flagged = GL_FALSE;
  if (type == ObjectType::shader)
    driver.gl.GetShaderiv(static_cast<GLuint>(name), GL_DELETE_STATUS, &flagged);
  if (type == ObjectType::program)
    driver.gl.GetProgramiv(static_cast<GLuint>(name), GL_DELETE_STATUS, &flagged);
  return flagged == GL_FALSE;
}

[[gnu::noinline]] void note_deletion(Call& call, const ObjectFacts& object) {
  Run* run = call.thread.innermost;
  const Context& context = call.context();
  const ObjectKey& key = object.key;
  if (run == nullptr || &run->home->objects(key.type) != &call.context().objects(key.type)) return;
  const Ownership whose = ownership_of(object.origin, call.stack().caller(), run->opened_from);
  if (whose.sdks_own || (!object.origin && !is_undeleted(context.gl(), key.type, key.name))) return;
  run->note_deletion({key, label_of(context.gl(), key.type, key.name), call.record(), whose});
}

std::optional<ObjectFacts>& doomed_program(Context& context) {
  return data_of<ObjectLifetimes::DoomedProgram>(context).object;
}

// Returns whether the object was created in the run that is open.
bool deleted(Call& call, ObjectType type, std::uint64_t name) {
  Context& context = call.context();
  std::optional<ObjectFacts>& doomed = doomed_program(context);
  if (name == 0 || (type == ObjectType::program && doomed && doomed->key.name == name)) return true;
  Object object = context.objects(type).remove(type, name);
  announce(ObjectDeleted{call, object});
  const bool is_from_run = object.origin && object.origin->run != 0;
  if (!is_from_run && call.thread.innermost != nullptr) note_deletion(call, object);
  if (type == ObjectType::program) {
    ++context.share->links;
    // A region that deletes it has been told so already.
    if (context.gl().integer(GL_CURRENT_PROGRAM) == name && call.thread.innermost == nullptr) {
      doomed = {object.key, object.origin.value_or(Origin{})};
    }
  }
  for (const auto& run : call.thread.open_runs()) run->log.mark_gone(object.key);
  return is_from_run && call.thread.run != nullptr && object.origin->run == call.thread.run->serial;
}

[[gnu::noinline]] std::vector<GLuint> sorted_names(std::span<const GLuint> given) {
  std::vector<GLuint> names(given.begin(), given.end());
  std::erase(names, 0);
  std::ranges::sort(names);
  return names;
}

[[gnu::flatten, gnu::noinline, gnu::hot]] void delete_many(Call& call) {
  const ObjectType type = call.behaviour.object_type;
  const auto count = static_cast<GLsizei>(call.number(0));
  const GLuint* given = call.pointer<const GLuint>(1);
  if (count <= 0 || given == nullptr) return;
  bool all_from_this_run = true;
  for (const GLuint name : std::span(given, count)) all_from_this_run &= deleted(call, type, name);
  const std::span<const GLuint> names(given, count);
  const bool is_calm = call.thread.run == nullptr ||
                       (count == 1 ? touch_bindings(call, type, names, all_from_this_run)
                                   : touch_bindings(call, type, sorted_names(names), all_from_this_run));
  if (is_calm && type == ObjectType::buffer) ++call.calm_steps;
}

// A program that is flagged for deletion dies when another is made current.
Follow use_program(Context& context) {
  std::optional<ObjectFacts>& doomed = doomed_program(context);
  if (!doomed || context.list) return Follow::no;
  if (context.gl().integer(GL_CURRENT_PROGRAM) != doomed->key.name) doomed.reset();
  return Follow{doomed.has_value()};
}

void used_program(Call& call) {
  std::optional<ObjectFacts>& doomed = doomed_program(call.context());
  if (!exists(call.context().gl(), ObjectType::program, doomed->key.name))
    note_deletion(call, *std::exchange(doomed, std::nullopt));
}

// Outside the core profile, binding an unused name creates an object.
[[gnu::noinline]] void bind(Call& call) {
  Context& context = call.context();
  const ObjectType type = call.behaviour.object_type;
  const GLuint name = call.number(1);
  if (name == 0 || context.list || is_known(context, type, name)) return;
  if (exists(context.gl(), type, name)) {
    context.objects(type).recent.note_alive(type, name, false);
  } else {
    created(call, type, name);
  }
}

// Its shaders may be detached right after the link.
void note_stages(Context& context, GLuint program) {
  const table::Driver& driver = context.gl();
  if (!exists(driver, ObjectType::program, program)) return;
  GLint count = 0;
  driver.gl.GetProgramiv(program, GL_ATTACHED_SHADERS, &count);
  std::vector<GLuint> shaders(count);
  if (count != 0) driver.gl.GetAttachedShaders(program, count, nullptr, shaders.data());
  const auto has = [&](GLint stage) {
    return std::ranges::any_of(shaders, [&](GLuint shader) {
      GLint type = 0;
      driver.gl.GetShaderiv(shader, GL_SHADER_TYPE, &type);
      return type == stage;
    });
  };
  const bool has_both = has(GL_VERTEX_SHADER) && has(GL_FRAGMENT_SHADER);
  const std::scoped_lock lock(context.share->lists_mutex);
  has_both ? void(context.share->programs_with_both_stages.insert(program))
           : void(context.share->programs_with_both_stages.erase(program));
}

std::uint64_t name_in(std::uintptr_t word, ObjectType type) {
  return type == ObjectType::sync ? word : static_cast<GLuint>(word);
}

bool made_or_deleted_fence(Call& call) {
  if (call.behaviour.role == Role::delete_one) {
    deleted(call, ObjectType::sync, call.word(0));
  } else {
    // With these it cannot fail, so it calls nothing of the program's.
    if (call.number(0) != GL_SYNC_GPU_COMMANDS_COMPLETE || call.number(1) != 0) return false;
    call.answer(call.invoke());
    created(call, ObjectType::sync, call.result());
  }
  ++call.calm_steps;
  return true;
}

}  // namespace

void ObjectLifetimes::ask(Thread& thread, Needs& needs) {
  needs.add({Role::generate, Role::generate_for_target, Role::generate_lists, Role::create, Role::delete_many,
             Role::delete_one, Role::delete_handle, Role::delete_lists, Role::link_program});
  if (thread.innermost == nullptr) return;
  const table::Driver& driver = thread.context->gl();
  if (driver.es || driver.compatibility) needs.add({Role::bind});
  if (doomed_program(*thread.context)) needs.add({Role::use_program});
}

bool ObjectLifetimes::on(const RoutineCall& event) {
  Call& call = event.call;
  const Role role = call.behaviour.role;
  if (role == Role::bind) {
    if (on(SettledCall{call})) return true;
  } else if (call.behaviour.object_type == ObjectType::sync) {
    return call.context().readable() && made_or_deleted_fence(call);
  } else if ((role != Role::generate && role != Role::delete_many) ||
             static_cast<GLsizei>(call.number(0)) <= 0 || !call.context().readable()) {
    return false;
  }
  if (role == Role::generate) {
    // It cannot fail, so it calls nothing of the program's.
    call.answer(call.invoke());
    generated(call, 0);
    ++call.calm_steps;
  } else if (role == Role::delete_many) {
    delete_many(call);
  } else if (!call.context().inside_begin()) {
    bind(call);
  }
  // Trying a getter for the first time collects them.
  if (!call.context().errors.empty()) call.note_changed_needs();
  return true;
}

Follow ObjectLifetimes::on(const BeforeCall& event) {
  Call& call = event.call;
  Context& context = call.context();
  if (context.inside_begin()) return Follow::no;
  const ObjectType type = call.behaviour.object_type;
  switch (call.behaviour.role) {
    case Role::link_program:
      ++context.share->links;
      if (context.gl().compatibility) note_stages(context, call.number(0));
      break;
    case Role::delete_many:
      delete_many(call);
      break;
    case Role::delete_one:
      deleted(call, type, name_in(call.word(0), type));
      break;
    case Role::delete_handle:
      deleted(call, exists(context.gl(), type, call.number(0)) ? type : ObjectType::shader, call.number(0));
      break;
    case Role::delete_lists:
      if (static_cast<GLsizei>(call.number(1)) < 0) break;
      for (GLuint i = 0; i < std::min(call.number(1), kMostListsAtOnce); ++i)
        deleted(call, type, call.number(0) + i);
      break;
    case Role::bind:
      bind(call);
      break;
    case Role::use_program:
      return use_program(context);
    default:
      return Follow::yes;
  }
  return Follow::no;
}

void ObjectLifetimes::on(const AfterCall& event) {
  Call& call = event.call;
  const ObjectType type = call.behaviour.object_type;
  switch (call.behaviour.role) {
    case Role::generate:
      return generated(call, 0);
    case Role::generate_for_target:
      return generated(call, 1);
    case Role::create:
      return created(call, type, name_in(call.result(), type));
    case Role::generate_lists:
      if (const auto first = static_cast<GLuint>(call.result()); first != 0) {
        for (GLuint i = 0; i < std::min(call.number(0), kMostListsAtOnce); ++i)
          created(call, type, first + i);
      }
      return;
    default:
      return used_program(call);
  }
}

}  // namespace glstatewatch
