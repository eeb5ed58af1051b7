// A hash table from 64-bit keys to positions, which empties in constant time and then allocates nothing.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace glstatewatch {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  const std::uint64_t product = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return product ^ (product >> 32U);
}

class FlatIndex {
 public:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  [[nodiscard]] std::uint32_t find(std::uint64_t key) const {
    const Bucket& bucket = buckets_[position(key)];
    return bucket.age == age_ ? bucket.value : kAbsent;
  }

  [[nodiscard]] bool empty() const { return size_ == 0; }

  // The key must be absent.
  void insert(std::uint64_t key, std::uint32_t value) {
    if (++size_ * 2 > buckets_.size()) grow();
    buckets_[position(key)] = {key, value, age_};
  }

  // Returns what the key stands for already, or kAbsent if that is now the value.
  std::uint32_t find_or_insert(std::uint64_t key, std::uint32_t value) {
    if ((size_ + 1) * 2 > buckets_.size()) grow();
    Bucket& bucket = buckets_[position(key)];
    if (bucket.age == age_) return bucket.value;
    bucket = {key, value, age_};
    ++size_;
    return kAbsent;
  }

  // Returns what the key stood for.
  std::uint32_t take(std::uint64_t key) {
    std::size_t hole = position(key);
    if (buckets_[hole].age != age_) return kAbsent;
    const std::uint32_t value = buckets_[hole].value;
    // No key may lie beyond a hole, as seen from its home.
    for (std::size_t at = (hole + 1) & mask(); buckets_[at].age == age_; at = (at + 1) & mask()) {
      if (((at - home_of(buckets_[at].key)) & mask()) >= ((at - hole) & mask()))
        buckets_[std::exchange(hole, at)] = buckets_[at];
    }
    buckets_[hole].age = 0;
    --size_;
    return value;
  }

  void clear() {
    size_ = 0;
    if (++age_ == 0) *this = {};
  }

 private:
  struct Bucket {
    std::uint64_t key = 0;
    std::uint32_t value = 0;
    std::uint32_t age = 0;
  };

  [[nodiscard]] std::size_t mask() const { return buckets_.size() - 1; }
  [[nodiscard]] std::size_t home_of(std::uint64_t key) const { return mix(key >> 32U, key) & mask(); }

  [[nodiscard]] std::size_t position(std::uint64_t key) const {
    std::size_t at = home_of(key);
    while (buckets_[at].age == age_ && buckets_[at].key != key) at = (at + 1) & mask();
    return at;
  }

  [[gnu::noinline]] void grow() {
    for (const Bucket& old : std::exchange(buckets_, std::vector<Bucket>(buckets_.size() * 2))) {
      if (old.age == age_) buckets_[position(old.key)] = old;
    }
  }

  std::vector<Bucket> buckets_ = std::vector<Bucket>(64);
  std::size_t size_ = 0;
  std::uint32_t age_ = 1;
};

}  // namespace glstatewatch
