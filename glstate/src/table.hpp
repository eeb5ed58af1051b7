// The state table as the generator lays it out. glstate/table/schema.py explains the fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "glstate/ids.hpp"
#include "glstate/result.hpp"
#include "glstate/value.hpp"
#include "table_size.hpp"

namespace glstate::table {

using Word = std::uint32_t;
using SettingNumber = std::uint16_t;

template <class Number>
Number load(const Word* words) {
  Number number;
  std::memcpy(static_cast<void*>(&number), words, sizeof(Number));  // NOLINT(bugprone-sizeof-expression)
  return number;
}

enum class Owner : std::uint8_t {
  context,
  vertex_array,
  framebuffer,
  read_framebuffer,
  transform_feedback,
  texture,
  sampler,
  buffer,
};

enum class ObjectType : std::uint8_t {
  none,
  attachment,  // A texture or a renderbuffer, as the row before it says.
  buffer,
  texture,
  renderbuffer,
  sampler,
  program,
  shader,
  sync,
  display_list,
  assembly_program,
  memory_object,
  semaphore,
  // Contexts never share the rest.
  vertex_array,
  framebuffer,
  query,
  transform_feedback,
  program_pipeline,
};

enum class Phase : std::uint8_t { close, stacks, feedback, bindings, plain, dependent, selectors, reopen };
enum class Spread : std::uint8_t { none, argument, fan_out, active_unit, client_unit };
enum class Range : std::uint8_t { units, attributes, binding_points, none };

enum class Condition : std::uint8_t {
  always,
  doubtful,
  sampled_target,
  sampled_unit,
  sampled_object,
  uniform_block,
  fixed_function,
  fixed_texturing,
  current_colour,
  pixels_given,
};

extern const char* const kStrings;
extern const std::span<const std::uint16_t> kNumbers;
extern const std::span<const Word> kDefaults;

struct Text {
  std::uint32_t offset;
  [[nodiscard]] std::string_view view() const { return kStrings + offset; }
};

struct Numbers {
  std::uint16_t first;
  std::uint16_t count;
  [[nodiscard]] std::span<const std::uint16_t> view() const { return kNumbers.subspan(first, count); }
};

struct Since {
  std::uint8_t gl;
  std::uint8_t es;
  bool compatibility;
  Numbers extensions;  // Offsets of glad's flags.
};

inline constexpr std::uint16_t kNoDefault = 0xFFFF;
inline constexpr std::uint16_t kDefaultIsIndex = 0xFFFE;

struct Row {
  Text token;
  Text target;
  Text id;
  std::uint32_t token_value;
  SettingNumber setting;
  std::uint8_t offset;  // In its setting's words.
  std::uint8_t count;
  Type type;
  ObjectType refers_to;
  std::uint16_t token_group;
  std::uint8_t stream;
  Since since;
  std::uint32_t limit;
  std::uint8_t limit_exceeds;
  std::uint16_t getter;  // An offset in glad's struct.
  std::uint16_t default_gl;
  std::uint16_t default_es;
  Word default_bits;
  Numbers folds_into;

  [[nodiscard]] std::size_t words() const { return std::size_t{count} * (type >= Type::precise ? 2 : 1); }
};

// Where one instance of a setting lives. A target of 0 means direct access by name.
// Padded to two whole registers, or GCC passes it through the stack and stalls each call.
struct alignas(8) Place {
  std::uint32_t index = 0;
  std::uint32_t object = 0;
  std::uint32_t target = 0;
};

struct Driver;
using Reader = void (*)(const Driver&, Place, Word*);
using Writer = Problem (*)(const Driver&, Place, const Word*);

// A writer that cannot fail, for all indices. With nothing to return, it ends in a jump to the driver.
using Sender = void (*)(const Driver&, const Word*);

template <Writer write>
[[gnu::flatten]] void send(const Driver& driver, const Word* in) {
  write(driver, {}, in);
}

extern const std::span<const Row> kRows;

struct Setting {
  Reader read;
  Writer write;
  Reader read_index;
  Writer write_index;
  Sender send;
  Text title;
  Text effect;
  std::uint16_t first_row;
  std::uint8_t row_count;
  std::uint8_t words;
  Owner owner;
  Phase phase;
  Spread spread;
  Range range;
  std::uint32_t limit;
  Since since;
  Since limit_since;
  Since indexed_since;
  std::uint16_t indexed_getter;
  Condition condition;
  Numbers enabled_by;
  std::uint32_t attribute_bits;
  std::uint32_t client_attribute_bits;
  bool paired;
  bool inheritable;
  bool between_begin_end;
  bool needs_hooks;
  bool legacy_lacks_first;
  bool holds_names;

  [[nodiscard]] std::span<const Row> rows() const { return kRows.subspan(first_row, row_count); }
  [[nodiscard]] unsigned all_rows() const { return (1U << row_count) - 1; }
};

extern const std::span<const Setting> kSettings;

inline const Row& row_of(Id id) { return kRows[static_cast<std::size_t>(id)]; }
constexpr SettingNumber setting_of(Id id) { return detail::kSettingOfId[static_cast<std::size_t>(id)]; }
inline std::size_t number_of(const Row& row) { return static_cast<std::size_t>(&row - kRows.data()); }

// "GL_AMBIENT[GL_LIGHT0]", "GL_TEXTURE_BINDING_2D[3]"
std::string label_of(const Row& row, Index index);

}  // namespace glstate::table
