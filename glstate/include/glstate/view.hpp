// Elements that lie side by side, owned by someone else.
#pragma once

#include <cstddef>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <utility>

namespace glstate::detail {

// What the library needs of std::span, which C++17 lacks. Each converts to the other.
template <class Element>
class View {
  template <class Pointer>
  using IfFits = std::enable_if_t<std::is_convertible_v<std::remove_pointer_t<Pointer> (*)[], Element (*)[]>>;

 public:
  constexpr View() = default;
  constexpr View(Element* first, std::size_t count) : first_(first), count_(count) {}

  template <class Iterator, class = IfFits<decltype(&*std::declval<Iterator>())>>
  constexpr View(Iterator first, std::size_t count) : first_(count == 0 ? nullptr : &*first), count_(count) {}

  template <class Iterator, class = IfFits<decltype(&*std::declval<Iterator>())>>
  constexpr View(Iterator first, Iterator last) : View(first, static_cast<std::size_t>(last - first)) {}

  template <class Range, class = IfFits<decltype(std::data(std::declval<Range&>()))>,
            class = std::enable_if_t<!std::is_same_v<std::decay_t<Range>, View>>>
  constexpr View(Range&& range)  // NOLINT(google-explicit-constructor,bugprone-forwarding-reference-overload)
      : first_(std::data(range)), count_(std::size(range)) {}

  [[nodiscard]] constexpr Element* data() const { return first_; }
  [[nodiscard]] constexpr std::size_t size() const { return count_; }
  [[nodiscard]] constexpr bool empty() const { return count_ == 0; }
  [[nodiscard]] constexpr Element* begin() const { return first_; }
  [[nodiscard]] constexpr Element* end() const { return first_ + count_; }
  [[nodiscard]] constexpr Element& front() const { return *first_; }
  [[nodiscard]] constexpr Element& back() const { return first_[count_ - 1]; }
  constexpr Element& operator[](std::size_t at) const { return first_[at]; }

  [[nodiscard]] constexpr View first(std::size_t count) const { return {first_, count}; }
  [[nodiscard]] constexpr View subspan(std::size_t at) const { return {first_ + at, count_ - at}; }
  [[nodiscard]] constexpr View subspan(std::size_t at, std::size_t count) const {
    return {first_ + at, count};
  }

 private:
  Element* first_ = nullptr;
  std::size_t count_ = 0;
};

}  // namespace glstate::detail

#ifdef __cpp_lib_ranges
template <class Element>
inline constexpr bool std::ranges::enable_borrowed_range<glstate::detail::View<Element>> = true;
#endif
