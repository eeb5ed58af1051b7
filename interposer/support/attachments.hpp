// Lets an analysis keep its own data with a context, run, thread, region or stack, which knows nothing of it.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <utility>

namespace glstatewatch {

template <class Owner, std::size_t kSlots = 16>
class Attachments {
 public:
  Attachments() = default;
  Attachments(Attachments&& other) noexcept : slots_(std::exchange(other.slots_, {})) {}
  Attachments& operator=(Attachments&& other) noexcept {
    slots_.swap(other.slots_);
    return *this;
  }
  ~Attachments() {
    for (std::size_t slot = 1; slot < kSlots; ++slot) {
      if (slots_[slot] != nullptr) destructors[slot].load(std::memory_order_relaxed)(slots_[slot]);
    }
  }

  template <class Data>
  Data& get() {
    void* data = slots_[slot_of<Data>.load(std::memory_order_relaxed)];
    return *static_cast<Data*>(data != nullptr ? data : make<Data>());
  }

  // Null until it is made.
  template <class Data>
  [[nodiscard]] Data* find() const {
    return static_cast<Data*>(slots_[slot_of<Data>.load(std::memory_order_relaxed)]);
  }

 private:
  template <class Data>
  [[gnu::cold, gnu::noinline]] void* make() {
    static const std::size_t kSlot = ++slots_taken;
    destructors.at(kSlot) = [](void* data) { delete static_cast<Data*>(data); };
    slot_of<Data> = kSlot;
    if (slots_[kSlot] == nullptr) slots_[kSlot] = new Data;
    return slots_[kSlot];
  }

  // A type gets its slot on first use, since GL may be called before any constructor has run. Slot 0 stays
  // empty, and stands for none.
  template <class Data>
  static inline constinit std::atomic<unsigned char> slot_of = 0;
  static inline constinit std::atomic<std::size_t> slots_taken = 0;
  static inline constinit std::array<std::atomic<void (*)(void*)>, kSlots> destructors{};

  std::array<void*, kSlots> slots_{};
};

// The owner's one `Data`, which is made on first use and ends with the owner.
template <class Data, class Owner>
Data& data_of(Owner& owner) {
  return owner.attachments.template get<Data>();
}

}  // namespace glstatewatch
