// What each type of object is called, and whether contexts share it.
#pragma once

#include <string_view>

#include "calls/catalog.hpp"
#include "driver.hpp"

namespace glstatewatch {

struct ObjectTypeFacts {
  std::string_view name;
  GLenum label_identifier;  // 0 if glGetObjectLabel takes none for it.
  bool shared;
};

constexpr ObjectTypeFacts facts_of(ObjectType type) {
  switch (type) {
    case ObjectType::buffer:
      return {"buffer", GL_BUFFER, true};
    case ObjectType::texture:
      return {"texture", GL_TEXTURE, true};
    case ObjectType::renderbuffer:
      return {"renderbuffer", GL_RENDERBUFFER, true};
    case ObjectType::sampler:
      return {"sampler", GL_SAMPLER, true};
    case ObjectType::program:
      return {"program", GL_PROGRAM, true};
    case ObjectType::shader:
      return {"shader", GL_SHADER, true};
    case ObjectType::sync:
      return {"sync", 0, true};
    case ObjectType::display_list:
      return {"display_list", GL_DISPLAY_LIST, true};
    case ObjectType::assembly_program:
      return {"assembly_program", 0, true};
    case ObjectType::memory_object:
      return {"memory_object", 0, true};
    case ObjectType::semaphore:
      return {"semaphore", 0, true};
    case ObjectType::vertex_array:
      return {"vertex_array", GL_VERTEX_ARRAY, false};
    case ObjectType::framebuffer:
      return {"framebuffer", GL_FRAMEBUFFER, false};
    case ObjectType::query:
      return {"query", GL_QUERY, false};
    case ObjectType::transform_feedback:
      return {"transform_feedback", GL_TRANSFORM_FEEDBACK, false};
    case ObjectType::program_pipeline:
      return {"program_pipeline", GL_PROGRAM_PIPELINE, false};
    case ObjectType::none:
    case ObjectType::attachment:
      break;
  }
  return {"", 0, false};
}

constexpr std::string_view name_of(ObjectType type) { return facts_of(type).name; }
constexpr bool is_shared(ObjectType type) { return facts_of(type).shared; }

constexpr bool is_shared(Owner owner) {
  return owner == Owner::texture || owner == Owner::sampler || owner == Owner::buffer;
}

}  // namespace glstatewatch
