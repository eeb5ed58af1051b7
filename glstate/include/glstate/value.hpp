// The value of one piece of state.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace glstate {

enum class Type : std::uint8_t {
  boolean,
  enumeration,
  integer,
  mask,
  object_name,
  real,     // float
  precise,  // double
  size,     // 64-bit integer
  pointer,
};

// One or more components of one type. Up to 16 bytes of them, such as a colour, need no allocation.
class Value {
 public:
  Value() = default;

  // Value(true), Value(GL_LEQUAL), Value(2.5F), Value(0, 0, 64, 64), Value(0.2, 0.4, 0.6, 1).
  template <class... Number,
            class = std::enable_if_t<(sizeof...(Number) > 0) && (std::is_arithmetic_v<Number> && ...)>>
  Value(Number... numbers)  // NOLINT(google-explicit-constructor)
      : Value(std::array<Stored<std::common_type_t<Number...>, sizeof...(Number)>, sizeof...(Number)>{
            static_cast<Stored<std::common_type_t<Number...>, sizeof...(Number)>>(numbers)...}) {}

  template <class Number, std::size_t count,
            class = std::enable_if_t<std::is_arithmetic_v<Number> && (count > 0) && (count <= 32)>>
  Value(const std::array<Number, count>& numbers) {  // NOLINT(google-explicit-constructor)
    using Word = std::conditional_t<std::is_same_v<Number, bool>, std::uint32_t, Stored<Number, 1>>;
    std::array<Word, count> words{};
    for (std::size_t i = 0; i < count; ++i) words[i] = numbers[i];
    assign(type_of<Stored<Number, 1>>(), count, words.data());
  }

  explicit Value(const void* pointer) {
    const std::uint64_t address = reinterpret_cast<std::uintptr_t>(pointer);
    assign(Type::pointer, 1, &address);
  }

  // From components as GL stores them: 4 bytes each, or 8 for `precise`, `size` and `pointer`.
  static Value from_bytes(Type type, std::size_t count, const void* bytes, std::uint16_t token_group = 0);

  Value(const Value& other) : token_group_(other.token_group_) {
    assign(other.type_, other.count_, other.data());
  }
  Value(Value&& other) noexcept { swap(other); }
  Value& operator=(Value other) noexcept {
    swap(other);
    return *this;
  }
  ~Value();

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] const void* data() const { return on_heap() ? storage_.heap : storage_.words.data(); }

  // A component, converted: value.as<GLenum>(), value.as<float>(3).
  template <class Number>
  [[nodiscard]] Number as(std::size_t component = 0) const {
    const bool fractional = type_ == Type::real || type_ == Type::precise;
    return fractional ? static_cast<Number>(number(component)) : static_cast<Number>(whole(component));
  }

  // Compares the numbers, whatever their types.
  friend bool operator==(const Value& one, const Value& other);
  friend bool operator!=(const Value& one, const Value& other) { return !(one == other); }

  // "GL_LEQUAL", "true", "[0, 0, 64, 64]"
  friend std::string to_string(const Value& value);

 private:
  template <class Number, std::size_t count>
  using Stored = std::conditional_t<
      std::is_floating_point_v<Number>, std::conditional_t<sizeof(Number) == 4 || (count > 2), float, double>,
      std::conditional_t<std::is_same_v<Number, bool>, bool,
                         std::conditional_t<sizeof(Number) == 8, std::int64_t,
                                            std::conditional_t<std::is_signed_v<Number>, int, unsigned>>>>;

  template <class Number>
  static constexpr Type type_of() {
    if (std::is_same_v<Number, bool>) return Type::boolean;
    if (std::is_floating_point_v<Number>) return sizeof(Number) == 4 ? Type::real : Type::precise;
    if (sizeof(Number) == 8) return Type::size;
    return std::is_signed_v<Number> ? Type::integer : Type::mask;
  }

  [[nodiscard]] std::size_t width() const { return type_ >= Type::precise ? 2 : 1; }
  [[nodiscard]] bool on_heap() const { return count_ * width() > 4; }
  [[nodiscard]] double number(std::size_t component) const;
  [[nodiscard]] std::int64_t whole(std::size_t component) const;
  void assign(Type type, std::size_t count, const void* bytes);
  void swap(Value& other) noexcept;

  union Storage {
    std::array<std::uint32_t, 4> words{};
    std::uint32_t* heap;
  } storage_;
  Type type_ = Type::integer;
  std::uint8_t count_ = 0;
  std::uint16_t token_group_ = 0;  // Says whether 0 is GL_ZERO, GL_NONE or GL_FALSE.
};

std::string to_string(const Value& value);

}  // namespace glstate
