// For any row of the table, a legal value that differs from the one it has.
#pragma once

#include <array>
#include <map>

#include "rows.hpp"
#include "scene.hpp"
#include "token_names.hpp"

namespace other_values {

using namespace glstate;
using namespace glstate::table;

inline GLenum token_named(std::string_view name) {
  for (const TokenName& token : kTokenNames) {
    if (name == token.name()) return token.value;
  }
  ADD_FAILURE() << "no token is named " << name;
  return 0;
}

inline GLenum other_enum(const Row& row, GLenum now) {
  static const std::map<GLenum, GLenum> kSuccessors = {
      {GL_ZERO, GL_SRC_ALPHA},
      {GL_ONE, GL_ZERO},
      {GL_FUNC_ADD, GL_FUNC_SUBTRACT},
      {GL_COPY, GL_XOR},
      {GL_FIXED_ONLY, GL_FALSE},
      {GL_LESS, GL_GREATER},
      {GL_ALWAYS, GL_GREATER},
      {GL_LEQUAL, GL_GREATER},
      {GL_KEEP, GL_INCR},
      {GL_BACK, GL_FRONT},
      {GL_FRONT, GL_BACK},
      {GL_CCW, GL_CW},
      {GL_FILL, GL_LINE},
      {GL_UPPER_LEFT, GL_LOWER_LEFT},
      {GL_LOWER_LEFT, GL_UPPER_LEFT},
      {GL_LAST_VERTEX_CONVENTION, GL_FIRST_VERTEX_CONVENTION},
      {GL_NEGATIVE_ONE_TO_ONE, GL_ZERO_TO_ONE},
      {GL_DONT_CARE, GL_NICEST},
      {GL_TEXTURE0, GL_TEXTURE1},
      {GL_READ_ONLY, GL_READ_WRITE},
      {GL_RGBA8, GL_R32F},
      {GL_FLOAT, GL_DOUBLE},
      {GL_SHORT, GL_BYTE},
      {GL_COLOR_ATTACHMENT0, GL_NONE},
      {GL_MODELVIEW, GL_PROJECTION},
      {GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR},
      {GL_FRONT_AND_BACK, GL_FRONT},
      {GL_AMBIENT_AND_DIFFUSE, GL_EMISSION},
      {GL_SMOOTH, GL_FLAT},
      {GL_EXP, GL_LINEAR},
      {GL_FRAGMENT_DEPTH, GL_FOG_COORD},
      {GL_MODULATE, GL_ADD},
      {GL_TEXTURE, GL_PRIMARY_COLOR},
      {GL_PREVIOUS, GL_PRIMARY_COLOR},
      {GL_CONSTANT, GL_PRIMARY_COLOR},
      {GL_SRC_COLOR, GL_SRC_ALPHA},
      {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA},
      {GL_EYE_LINEAR, GL_OBJECT_LINEAR},
      {GL_NEAREST_MIPMAP_LINEAR, GL_NEAREST},
      {GL_LINEAR, GL_NEAREST},
      {GL_REPEAT, GL_CLAMP_TO_EDGE},
      {GL_DECODE_EXT, GL_SKIP_DECODE_EXT},
      {GL_RED, GL_ONE},
      {GL_GREEN, GL_ONE},
      {GL_BLUE, GL_ONE},
      {GL_ALPHA, GL_ONE},
      {GL_DEPTH_COMPONENT, GL_STENCIL_INDEX},
      {GL_LUMINANCE, GL_INTENSITY},
      {GL_TEXTURE_CUBE_MAP_POSITIVE_X, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y}};
  const GLenum token = row.token_value;
  if (token > GL_DRAW_BUFFER0 && token <= GL_DRAW_BUFFER15)
    return GL_COLOR_ATTACHMENT0 + token - GL_DRAW_BUFFER0;
  if (token == GL_TEXTURE_COMPARE_MODE) return GL_COMPARE_REF_TO_TEXTURE;
  const auto successor = kSuccessors.find(now);
  if (successor != kSuccessors.end()) return successor->second;
  ADD_FAILURE() << "add a successor for " << token_name(now);
  return now;
}

inline GLuint other_name(const Scene& scene, const Row& row) {
  constexpr std::string_view kTextureBinding = "GL_TEXTURE_BINDING_";
  const std::string_view token = row.token.view();
  if (token.starts_with(kTextureBinding))
    return scene.new_texture(token_named("GL_TEXTURE_" + std::string(token.substr(kTextureBinding.size()))));
  if (row.refers_to == ObjectType::attachment || token == "GL_IMAGE_BINDING_NAME")
    return scene.new_texture(scene.driver.version >= 30 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D);
  if (row.refers_to != ObjectType::assembly_program) return scene.new_object(row.refers_to);
  GLuint name = 0;
  scene.gl.GenProgramsARB(1, &name);
  return name;
}

inline std::int64_t other_integer(const Row& row, std::int64_t now) {
  const std::string_view token = row.token.view();
  if (token.ends_with("_ALIGNMENT")) return 2;
  if (token.ends_with("_SAMPLES_EXT")) return 4;
  if (token.ends_with("_ARRAY_SIZE")) return now == 4 ? 3 : 4;
  if (token == "GL_VERTEX_ATTRIB_BINDING") return now ^ 1;
  return now + 1;
}

// The components differ from each other where they may, to show a setter that mixes them up.
inline double other_real(const Row& row, double now, std::size_t component) {
  const std::string_view token = row.token.view();
  if (component == 3 && (token.ends_with("SECONDARY_COLOR") || token.ends_with("RASTER_POSITION")))
    return now;
  if (token.ends_with("_SCALE") || token.ends_with("_ANISOTROPY")) return 2;
  return static_cast<double>(component + 1) / (token == "GL_VIEWPORT" ? 1 : 32);
}

inline void ignore_message(GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar*, const void*) {}

inline Value other_value(const Scene& scene, const Row& row, const Value& now) {
  std::array<Word, kMostWords> words{};
  const auto put = [&](std::size_t component, auto number) {
    std::memcpy(&words[component * sizeof number / sizeof(Word)], &number, sizeof number);
  };
  for (std::size_t i = 0; i < now.size(); ++i) {
    switch (row.type) {
      case Type::boolean:
        put(i, Word{now.as<bool>(i) == (i % 2 == 1)});
        break;
      case Type::enumeration:
        put(i, other_enum(row, now.as<GLenum>(i)));
        break;
      case Type::integer:
        put(i, static_cast<int>(other_integer(row, now.as<int>(i)) + i));
        break;
      case Type::mask:
        put(i, static_cast<Word>(0x55 + i));
        break;
      case Type::object_name:
        put(i, other_name(scene, row));
        break;
      case Type::real:
        put(i, static_cast<float>(other_real(row, now.as<double>(i), i)));
        break;
      case Type::precise:
        put(i, other_real(row, now.as<double>(i), i));
        break;
      case Type::size:
        put(i, now.as<std::int64_t>(i) + 256);
        break;
      case Type::pointer:
        put(i, reinterpret_cast<std::uintptr_t>(&ignore_message));
        break;
    }
  }
  return Value::from_bytes(row.type, now.size(), words.data(), row.token_group);
}

}  // namespace other_values
