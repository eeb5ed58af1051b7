// The state table as the generator lays it out. glstate/table/schema.py explains the fields. They are as
// narrow as they can be and hold no pointers, since every program with a guard carries all rows and settings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "glstate/ids.hpp"
#include "glstate/result.hpp"
#include "glstate/value.hpp"
#include "glstate/view.hpp"
#include "table_size.hpp"

namespace glstate::table {

using detail::View;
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

extern const char kStrings[];
extern const View<const std::uint16_t> kNumbers;
extern const View<const Word> kDefaults;

struct Text {
  std::uint16_t offset;
  [[nodiscard]] std::string_view view() const { return kStrings + offset; }
};

struct Numbers {
  std::uint16_t first : 12;
  std::uint16_t count : 4;
  [[nodiscard]] View<const std::uint16_t> view() const { return kNumbers.subspan(first, count); }
};

struct Offer {
  std::uint8_t gl;
  std::uint8_t es;
  Numbers extensions;  // Offsets of flags in Functions.
};

extern const View<const Offer> kOffers;
extern const View<const Text> kGroupNames;

struct Since {
  std::uint8_t offer;
  bool compatibility;
};

// What a row needs beside its setting.
struct Gate {
  Since since;
  std::uint16_t limit;
  std::uint16_t limit_exceeds;
};

extern const View<const Gate> kGates;

inline constexpr std::uint8_t kNoDefault = 0xFF;
inline constexpr std::uint8_t kDefaultIsIndex = 0xFE;

struct Row {
  Text token;
  Text target;
  Text id;
  std::uint16_t token_value;
  SettingNumber setting;
  std::uint8_t offset;  // In its setting's words.
  std::uint8_t count;
  Type type;
  ObjectType refers_to;
  std::uint8_t token_group;
  std::uint8_t gate;
  std::uint16_t getter;  // An offset in Functions.
  std::uint8_t default_gl;
  std::uint8_t default_es;
  Numbers folds_into;
  std::uint8_t stream;
  bool low_byte_is_default;  // Drivers differ in the others.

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

// The generated functions, by number. Where size counts, they are the cases of two switches instead, and so
// need no relocation or unwind table each.
#if defined(GLSTATE_BUNDLE) && defined(__OPTIMIZE_SIZE__)
#define GLSTATE_SMALL
void run(const Driver& driver, Place place, Word* out, Word token, unsigned number);
Problem run(const Driver& driver, Place place, const Word* in, Word token, unsigned number);
inline void run(const Driver& driver, const Word* in, Word token, unsigned number) {
  run(driver, {}, in, token, number);
}
#else
extern void (*const kReaders[])(const Driver&, Place, Word*, Word token);
extern Problem (*const kWriters[])(const Driver&, Place, const Word*, Word token);
extern void (*const kSenders[])(const Driver&, const Word*, Word token);

inline void run(const Driver& driver, Place place, Word* out, Word token, unsigned number) {
  kReaders[number](driver, place, out, token);
}
inline Problem run(const Driver& driver, Place place, const Word* in, Word token, unsigned number) {
  return kWriters[number](driver, place, in, token);
}
inline void run(const Driver& driver, const Word* in, Word token, unsigned number) {
  kSenders[number](driver, in, token);
}
#endif

// Settings that differ in one token share a function.
template <class... Parameter>
struct Accessor {
  std::uint16_t function = 0;
  std::uint16_t token = 0;

  constexpr Accessor(std::nullptr_t = nullptr) {}  // NOLINT(google-explicit-constructor)
  constexpr Accessor(std::uint16_t number, std::uint16_t argument) : function(number), token(argument) {}

  auto operator()(const Driver& driver, Parameter... arguments) const {
    return run(driver, arguments..., token, function);
  }

  explicit operator bool() const { return function != 0; }
  bool operator==(Accessor other) const { return function == other.function && token == other.token; }
  bool operator==(std::nullptr_t) const { return function == 0; }
  bool operator!=(std::nullptr_t) const { return function != 0; }
};

using Reader = Accessor<Place, Word*>;
using Writer = Accessor<Place, const Word*>;

// A writer that cannot fail, for all indices. With nothing to return, it ends in a jump to the driver.
using Sender = Accessor<const Word*>;

template <Problem (*write)(const Driver&, Place, const Word*, Word)>
[[gnu::flatten]] void send(const Driver& driver, const Word* in, Word token) {
  write(driver, {}, in, token);
}

// How a setting's indices are counted and reached.
struct Indexing {
  Reader read;  // These two are for a setting that fans out.
  Writer write;
  Since limit_since;
  Since since;
  std::uint16_t getter;
};

extern const View<const Indexing> kIndexings;
extern const View<const Row> kRows;

struct Setting {
  Reader read;
  Writer write;
  std::uint16_t first_row;
  std::uint8_t row_count;
  std::uint8_t words;
  Owner owner;
  Phase phase;
  Spread spread;
  Range range;
  std::uint16_t limit;
  Since since;
  std::uint8_t indexing;
  bool can_send : 1;
  bool paired : 1;
  bool inheritable : 1;
  bool between_begin_end : 1;
  bool needs_hooks : 1;
  bool legacy_lacks_first : 1;
  bool holds_names : 1;
#ifndef GLSTATE_BUNDLE
  Condition condition;
  std::uint8_t client_attribute_bits;
  Numbers enabled_by;
  Text title;
  Text effect;
  std::uint32_t attribute_bits;
#endif

  [[nodiscard]] Sender send() const { return can_send ? Sender(write.function, write.token) : nullptr; }
  [[nodiscard]] View<const Row> rows() const { return kRows.subspan(first_row, row_count); }
  // No setting has more than one name. Null if it has none.
  [[nodiscard]] const Row* name_row() const {
    for (const Row& row : rows()) {
      if (row.type == Type::object_name) return &row;
    }
    return nullptr;
  }
  [[nodiscard]] unsigned all_rows() const { return (1U << row_count) - 1; }
};

extern const View<const Setting> kSettings;

inline const Row& row_of(Id id) { return kRows[static_cast<std::size_t>(id)]; }
constexpr SettingNumber setting_of(Id id) { return detail::kSettingOfId[static_cast<std::size_t>(id)]; }
inline std::size_t number_of(const Row& row) { return static_cast<std::size_t>(&row - kRows.data()); }

// "GL_AMBIENT[GL_LIGHT0]", "GL_TEXTURE_BINDING_2D[3]"
std::string label_of(const Row& row, Index index);

}  // namespace glstate::table
