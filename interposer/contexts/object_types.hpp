// What each type of object is called, and whether contexts share it.
#pragma once

#include <string_view>

#include "calls/catalog.hpp"
#include "driver.hpp"

namespace glstatewatch {

inline constexpr std::size_t kObjectTypes = static_cast<std::size_t>(ObjectType::program_pipeline) + 1;

struct ObjectTypeFacts {
  std::string_view name;
  GLenum label_identifier;  // 0 if glGetObjectLabel takes none for it.
};

constexpr ObjectTypeFacts facts_of(ObjectType type) {
  switch (type) {
    case ObjectType::buffer:
      return {"buffer", GL_BUFFER};
    case ObjectType::texture:
      return {"texture", GL_TEXTURE};
    case ObjectType::renderbuffer:
      return {"renderbuffer", GL_RENDERBUFFER};
    case ObjectType::sampler:
      return {"sampler", GL_SAMPLER};
    case ObjectType::program:
      return {"program", GL_PROGRAM};
    case ObjectType::shader:
      return {"shader", GL_SHADER};
    case ObjectType::sync:
      return {"sync", 0};
    case ObjectType::display_list:
      return {"display_list", GL_DISPLAY_LIST};
    case ObjectType::assembly_program:
      return {"assembly_program", 0};
    case ObjectType::memory_object:
      return {"memory_object", 0};
    case ObjectType::semaphore:
      return {"semaphore", 0};
    case ObjectType::vertex_array:
      return {"vertex_array", GL_VERTEX_ARRAY};
    case ObjectType::framebuffer:
      return {"framebuffer", GL_FRAMEBUFFER};
    case ObjectType::query:
      return {"query", GL_QUERY};
    case ObjectType::transform_feedback:
      return {"transform_feedback", GL_TRANSFORM_FEEDBACK};
    case ObjectType::program_pipeline:
      return {"program_pipeline", GL_PROGRAM_PIPELINE};
    case ObjectType::none:
    case ObjectType::attachment:
      break;
  }
  return {"", 0};
}

constexpr std::string_view name_of(ObjectType type) { return facts_of(type).name; }
constexpr bool is_shared(ObjectType type) {
  return type >= ObjectType::buffer && type < ObjectType::vertex_array;
}

constexpr bool is_shared(Owner owner) {
  return owner == Owner::texture || owner == Owner::sampler || owner == Owner::buffer;
}

}  // namespace glstatewatch
