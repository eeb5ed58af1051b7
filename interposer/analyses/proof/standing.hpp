// How far one finding is proved, and when it is next tried.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "report/model.hpp"
#include "support/flat_index.hpp"

namespace glstatewatch::proof {

// For this many frames, nothing is left out to save time.
inline constexpr std::uint64_t kFirstFrames = 32;

// Time is counted in the context's draws.
class Standing {
 public:
  [[nodiscard]] bool has_proof() const { return weight_ >= 0; }
  [[nodiscard]] bool is_visible() const { return visible_; }
  [[nodiscard]] bool is_meant() const { return meant_; }
  [[nodiscard]] bool is_open() const { return !visible_ && !hopeless_; }
  [[nodiscard]] bool may_be_harmless() const { return weight_ <= 0 || (meant_ && !visible_); }
  [[nodiscard]] std::uint64_t due() const { return due_; }

  // False if the proof says nothing new.
  bool take(const report::Proof& proof) {
    if (weight_of(proof) <= weight_) return false;
    weight_ = weight_of(proof);
    visible_ = proof.pixels > 0U;
    meant_ = proof.meant;
    return true;
  }
  // The visible proof that was just taken turns out to be harmless.
  void retract() {
    weight_ = 0;
    visible_ = false;
  }
  void give_up() { hopeless_ = true; }
  void not_meant() { meant_ = false; }

  // True once for each doubling of the finding's count.
  bool has_doubled(std::uint64_t occurrences) {
    const auto bits = static_cast<int>(std::bit_width(occurrences));
    return std::exchange(count_bits_, bits) != bits;
  }

  // Remembers the reader too.
  bool is_new_reader(std::uint64_t reader) {
    if (readers_seen_ == kMostReaders || readers_.find(reader) != FlatIndex::kAbsent) return false;
    readers_.insert(reader, ++readers_seen_);
    return true;
  }

  // Every reader is tried until the credit is spent, or for the first frames. Then the gaps grow by half each
  // time. Each occurrence of the finding counts as a frame too, since a program need not swap.
  void tried(std::uint64_t now, std::uint64_t pixels, std::uint64_t frame, std::uint64_t occurrences) {
    idle_looks_ = 0;
    if (spent_ == 0) first_frame_ = frame;
    if (std::max(frame - first_frame_, occurrences) > kFirstFrames) spent_ = kCredit;
    spent_ += std::clamp(pixels, kCredit / 512, kCredit / 8);
    if (spent_ >= kCredit && now >= due_) gap_ += (gap_ / 2) + 1;
    if (now >= due_) due_ = now + 1 + gap_;
  }

  // A draw did not read it. Finding that out is cheap, but not free.
  void passed_over(std::uint64_t now) {
    if (now < due_) return;
    const std::uint64_t late = std::max(++idle_looks_, kEagerLooks) - kEagerLooks;
    due_ = now + 1 + (late * late);
  }

 private:
  static constexpr std::uint64_t kCredit = std::uint64_t{1} << 25U;  // In pixels.
  static constexpr std::uint64_t kEagerLooks = 2048;
  static constexpr std::uint32_t kMostReaders = 4096;

  int weight_ = -1;
  int count_bits_ = 0;
  bool visible_ = false;
  bool meant_ = false;
  bool hopeless_ = false;
  std::uint64_t due_ = 0;
  std::uint64_t gap_ = 0;
  std::uint64_t spent_ = 0;
  std::uint64_t first_frame_ = 0;
  std::uint64_t idle_looks_ = 0;
  std::uint32_t readers_seen_ = 0;
  FlatIndex readers_;
};

}  // namespace glstatewatch::proof
