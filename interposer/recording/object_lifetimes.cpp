#include "recording/object_lifetimes.hpp"

#include <algorithm>
#include <array>

#include "recording/tracker.hpp"

namespace glstatewatch {
namespace {

constexpr std::uint32_t kMostListsAtOnce = 65536;

void created(Call& call, ObjectType type, std::uint64_t name) {
  if (name == 0) return;
  Thread& thread = call.thread;
  if (type == ObjectType::program) ++thread.context->share->links;  // Its name may have been another's.
  Origin origin{call.stack().caller(), nullptr, 0};
  if (Run* run = thread.innermost) {
    origin.site = &thread.ledger->site(*run->region, name_of(type), call.stack(),
                                       [&] { return call.record()->describe(); });
    origin.run = run->serial;
    if (std::ranges::find(run->growths, origin.site->growth) == run->growths.end())
      run->growths.push_back(origin.site->growth);
  }
  if (origin.site == nullptr && origin.creator != nullptr && !origin.creator->is_executable)
    libraries_create_objects = true;
  thread.context->objects(type).add(type, name, origin);
}

// A call that fails leaves the array as it was, with names that may be in use.
void generate(Call& call, std::size_t count_slot) {
  const ObjectType type = call.behaviour.object_type;
  const auto count = static_cast<GLsizei>(call.number(count_slot));
  const GLuint* names = call.pointer<const GLuint>(count_slot + 1);
  call.forward();
  const table::Driver& driver = call.thread.context->gl();
  const bool may_have_failed = call.behaviour.role == Role::generate_for_target;
  for (GLsizei i = 0; i < count && names != nullptr; ++i) {
    if (!may_have_failed ||
        (exists(driver, type, names[i]) && !call.thread.context->objects(type).find(type, names[i]))) {
      created(call, type, names[i]);
    }
  }
}

bool may_hold(const table::Setting& setting, ObjectType type) {
  const bool attachable = type == ObjectType::texture || type == ObjectType::renderbuffer;
  return setting.holds_names && std::ranges::any_of(setting.rows(), [&](const table::Row& row) {
           return row.refers_to == type || (attachable && row.refers_to == ObjectType::attachment);
         });
}

bool holds(const table::Setting& setting, const Word* words, std::span<const GLuint> names) {
  return std::ranges::any_of(setting.rows(), [&](const table::Row& row) {
    return row.type == glstate::Type::object_name && std::ranges::binary_search(names, words[row.offset]);
  });
}

// Deleting an object unbinds it. One that the run itself created can be bound only where the run has been.
void touch_bindings(Call& call, table::Units& units, ObjectType type, std::span<const GLuint> names,
                    bool all_from_this_run) {
  const table::Driver& driver = call.thread.context->gl();
  Tracker tracker(call, *call.thread.run, units);
  tracker.disturb_known([&](const Record& record) { return may_hold(record.about(), type); });
  if (!call.thread.context->readable()) return;
  for (std::size_t number = 0; number < table::kSettings.size(); ++number) {
    const table::Setting& setting = table::kSettings[number];
    const table::Placement& placement = driver.placements[number];
    if (placement.end == 0 || !may_hold(setting, type)) continue;
    // Mesa clears a generic binding, whatever it holds, when it unbinds a buffer from an indexed one.
    const bool generic = type == ObjectType::buffer && setting.owner == Owner::context &&
                         setting.spread == table::Spread::none;
    if (generic) tracker.disturb(static_cast<SettingNumber>(number));
    if (generic || all_from_this_run) continue;
    const table::Place object{0, bound_object(driver, setting.owner), 0};
    if (table::ObjectScope(driver, setting.owner, object.object).problem() != glstate::Problem::none)
      continue;
    for (std::uint32_t index = placement.first; index < placement.end; ++index) {
      alignas(8) std::array<Word, table::kMostWords> words;
      units.select(setting.spread, index);
      placement.read(driver, {index}, words.data());
      if (holds(setting, words.data(), names))
        tracker.touch(static_cast<SettingNumber>(number), {index, index + 1}, object, Action::disturb);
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

void note_deletion(Call& call, ObjectType type, std::uint64_t name, const std::optional<Origin>& origin) {
  Run* run = call.thread.innermost;
  const Context& context = *call.thread.context;
  const bool reaches_host =
      run != nullptr &&
      (type >= ObjectType::vertex_array ? run->home.get() == &context : run->home->share == context.share);
  if (!reaches_host) return;
  const Ownership whose = ownership_of(origin, call.stack().caller(), *run);
  if (whose.sdks_own || (!origin && !is_undeleted(context.gl(), type, name))) return;
  // Repeats of one finding add nothing within a run.
  if (std::ranges::any_of(run->deletions,
                          [&](const Deletion& old) { return old.type == type && old.name == name; }))
    return;
  run->deletions.push_back({type, name, label_of(context.gl(), type, name), call.record(),
                            whose.unless_engine, whose.made_by_editor});
}

// Returns whether the object was created in the run that is open.
bool deleted(Call& call, ObjectType type, std::uint64_t name) {
  Context& context = *call.thread.context;
  if (name == 0) return true;
  if (type == ObjectType::program && context.doomed_program && context.doomed_program->first == name)
    return true;
  const std::optional<Origin> origin = context.objects(type).remove(type, name);
  note_deletion(call, type, name, origin);
  if (type == ObjectType::program) {
    ++context.share->links;
    // A region that deletes it has been told so already.
    if (context.gl().integer(GL_CURRENT_PROGRAM) == name && call.thread.innermost == nullptr) {
      context.doomed_program = {static_cast<GLuint>(name), origin.value_or(Origin{})};
    }
  }
  for (const auto& run : call.thread.open_runs()) {
    for (Record& record : run->log.records()) {
      if (record.place.object == name && type_of(record.about().owner) == type) record.gone = true;
    }
  }
  return origin && call.thread.run != nullptr && origin->run == call.thread.run->serial;
}

void delete_many(Call& call, table::Units& units) {
  const ObjectType type = call.behaviour.object_type;
  const auto count = static_cast<GLsizei>(call.number(0));
  const GLuint* given = call.pointer<const GLuint>(1);
  if (count <= 0 || given == nullptr) return;
  bool all_from_this_run = true;
  for (const GLuint name : std::span(given, count)) all_from_this_run &= deleted(call, type, name);
  if (call.thread.run == nullptr) return;
  std::vector<GLuint> names(given, given + count);
  std::erase(names, 0);
  std::ranges::sort(names);
  touch_bindings(call, units, type, names, all_from_this_run);
}

// A program that is flagged for deletion dies when another is made current.
void use_program(Call& call) {
  Context& context = *call.thread.context;
  if (!context.doomed_program || context.list) return;
  const auto [doomed, origin] = *context.doomed_program;
  const table::Driver& driver = context.gl();
  if (driver.integer(GL_CURRENT_PROGRAM) != doomed) return context.doomed_program.reset();
  call.forward();
  if (exists(driver, ObjectType::program, doomed)) return;
  note_deletion(call, ObjectType::program, doomed, origin);
  context.doomed_program.reset();
}

GLenum label_identifier(ObjectType type) {
  constexpr std::array<GLenum, 18> kIdentifiers = {0,
                                                   0,
                                                   GL_BUFFER,
                                                   GL_TEXTURE,
                                                   GL_RENDERBUFFER,
                                                   GL_SAMPLER,
                                                   GL_PROGRAM,
                                                   GL_SHADER,
                                                   0,
                                                   GL_DISPLAY_LIST,
                                                   0,
                                                   0,
                                                   0,
                                                   GL_VERTEX_ARRAY,
                                                   GL_FRAMEBUFFER,
                                                   GL_QUERY,
                                                   GL_TRANSFORM_FEEDBACK,
                                                   GL_PROGRAM_PIPELINE};
  return kIdentifiers[static_cast<std::size_t>(type)];
}

}  // namespace

void follow_bind(Call& call) {
  Context& context = *call.thread.context;
  const ObjectType type = call.behaviour.object_type;
  const GLuint name = call.number(1);
  if (name == 0 || (!context.gl().es && !context.gl().compatibility) || context.list) return;
  if (!exists(context.gl(), type, name) && !context.objects(type).find(type, name)) created(call, type, name);
}

void follow_objects(Call& call, table::Units& units) {
  if (call.thread.context->inside_begin()) return;
  const ObjectType type = call.behaviour.object_type;
  const auto name_in = [type](std::uintptr_t word) {
    return type == ObjectType::sync ? word : static_cast<GLuint>(word);
  };
  switch (call.behaviour.role) {
    case Role::generate:
      return generate(call, 0);
    case Role::generate_for_target:
      return generate(call, 1);
    case Role::create:
      return created(call, type, name_in(call.forward()));
    case Role::generate_lists:
      if (const auto first = static_cast<GLuint>(call.forward()); first != 0) {
        for (GLuint i = 0; i < std::min(call.number(0), kMostListsAtOnce); ++i)
          created(call, type, first + i);
      }
      return;
    case Role::delete_many:
      return delete_many(call, units);
    case Role::delete_one:
      deleted(call, type, name_in(call.frame.words[0]));
      return;
    case Role::delete_handle:
      deleted(call, exists(call.thread.context->gl(), type, call.number(0)) ? type : ObjectType::shader,
              call.number(0));
      return;
    case Role::delete_lists:
      if (static_cast<GLsizei>(call.number(1)) < 0) return;
      for (GLuint i = 0; i < std::min(call.number(1), kMostListsAtOnce); ++i)
        deleted(call, type, call.number(0) + i);
      return;
    case Role::bind:
      return follow_bind(call);
    case Role::use_program:
      return use_program(call);
    default:
      return;
  }
}

std::string label_of(const table::Driver& driver, ObjectType type, std::uint64_t name) {
  const GLenum identifier = label_identifier(type);
  const bool has_labels =
      driver.gl.GetObjectLabel != nullptr && (identifier != 0 || type == ObjectType::sync);
  if (!has_labels || name == 0 || !exists(driver, type, name)) return {};
  std::array<char, 1024> label{};
  if (type == ObjectType::sync) {
    driver.gl.GetObjectPtrLabel(reinterpret_cast<const void*>(name), label.size(), nullptr, label.data());
  } else {
    driver.gl.GetObjectLabel(identifier, static_cast<GLuint>(name), label.size(), nullptr, label.data());
  }
  return label.data();
}

}  // namespace glstatewatch
