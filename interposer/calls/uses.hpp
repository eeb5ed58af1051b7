// The names that each function takes and the contents that it reads and writes, from
// glstate/table/contents.py.
#pragma once

#include "calls/invocation.hpp"

namespace glstatewatch {

// The bits of Behaviour::traits.
inline constexpr std::uint8_t kTakesNames = 1;
inline constexpr std::uint8_t kUsesContents = 2;
inline constexpr std::uint8_t kReplacesContents = 4;  // Other than uniforms, and not by drawing.
inline constexpr std::uint8_t kSetsUniforms = 8;
inline constexpr std::uint8_t kFlushes = 16;
inline constexpr std::uint8_t kHarmlessWithoutContext = 32;
inline constexpr std::uint8_t kInert = 64;

enum class Verb : std::uint8_t {
  read,
  write,
  discard,  // Leaves nothing that the caller put there.
  clear,
  draw,
  map,  // Reads or writes, as its access says.
};

enum class Store : std::uint8_t {
  image,
  mipmaps,
  bytes,
  pixel_buffer,  // At least a byte for each pixel.
  indices,
  uniforms,
  vertices,
  shader_inputs,
  // Colour, depth and stencil of a framebuffer. `sizes` are the far corner.
  planes_by_mask,
  planes_by_token,
  planes_by_list,
  planes_drawn,
};

// All after `bound_to` are positions of arguments, or kNoArgument.
struct Use {
  Verb verb;
  Store store;
  std::uint16_t bound_to;
  std::uint8_t name;
  std::uint8_t target;
  std::uint8_t unit;
  std::uint8_t level;
  std::uint8_t data;
  std::uint8_t mode;
  std::array<std::uint8_t, 3> offsets;
  std::array<std::uint8_t, 3> sizes;
};

struct NameUse {
  ObjectType type;
  std::uint8_t argument;
  std::uint8_t count;  // Unless it is kNoArgument, the argument points to this many names.
};

struct UsesOfFunction {
  Slice contents;  // Reads come first.
  Slice names;
};

extern const std::span<const UsesOfFunction> kUsesOfFunction;  // In the order of kFunctions.
extern const std::span<const Use> kUses;
extern const std::span<const NameUse> kNameUses;

inline std::span<const Use> contents_used_by(const Invocation& call) {
  const Slice slice = kUsesOfFunction[&call.function - kFunctions.data()].contents;
  return kUses.subspan(slice.first, slice.count);
}

inline std::span<const NameUse> names_used_by(const Invocation& call) {
  const Slice slice = kUsesOfFunction[&call.function - kFunctions.data()].names;
  return kNameUses.subspan(slice.first, slice.count);
}

// It does not matter whose call it is.
inline bool is_inert(const Behaviour& behaviour) { return (behaviour.traits & kInert) != 0; }

inline bool needs_context(const Behaviour& behaviour) {
  return behaviour.is_gl && (behaviour.traits & kHarmlessWithoutContext) == 0;
}

}  // namespace glstatewatch
