#include "glstate/guard.hpp"

#include <atomic>
#include <cstdio>
#include <utility>

#include "access.hpp"
#include "spans.hpp"

namespace glstate {

using table::Placement;
using table::Word;

namespace {

[[gnu::noinline, gnu::cold]] bool holds_already(const table::Driver& driver, const Placement& placement,
                                                const Word* wanted) {
  alignas(8) std::array<Word, table::kMostWords> now;
  for (GLuint index = 0; index < placement.end; ++index) {
    placement.read(driver, {index}, now.data());
    if (!table::same_words(now.data(), wanted, placement.words)) return false;
  }
  return true;
}

// A destructor returns nothing, and a guard that guards nothing must not pass for one that works.
[[gnu::noinline, gnu::cold]] void tell_of_missing_function(const Result& missing,
                                                           std::vector<Result>* failures) {
  static std::atomic<bool> told;
  if (failures != nullptr) return failures->push_back(missing);
  if (!told.exchange(true))
    std::fprintf(stderr, "glstate: guards restore nothing: the loader returned null for %s\n",
                 missing.missing_function());
}

}  // namespace

// The buffers are left unset: clearing them would cost more than filling them.
Guard::Guard(const Context& gl, const Selection& selection) : driver_(gl.driver().get()) {
  if (driver_->compiling_list()) {
    driver_ = nullptr;
    unread_ = true;
  } else if (!save_lone_settings(selection)) {
    selection_ = selection;
    if (read_spans(*driver_, selection, small_, objects_)) return;
    large_.resize(count_words(*driver_, selection));
    read_spans(*driver_, selection, large_, objects_);
  }
}

// The commonest guards need no ranges, selectors or objects, and cost little more than their GL calls.
bool Guard::save_lone_settings(const Selection& selection) {
  static_assert(kMostLoneSettings * table::kMostWords <= std::tuple_size_v<decltype(small_)>);
  const table::Driver& driver = *driver_;
  if (detail::overlap(selection.settings(),
                      selection.is_first_index_only() ? driver.involved_at_first : driver.involved))
    return false;
  Word* out = small_.data();
  std::size_t count = 0;
  const bool fits = for_each_setting(driver, selection, [&](std::size_t number, bool) {
    if (count == kMostLoneSettings) return false;
    lone_settings_[count++] = static_cast<table::SettingNumber>(number);
    const Placement& placement = driver.placements[number];
    if (placement.capability != 0) {
      *out++ = driver.gl.IsEnabled(placement.capability);
    } else {
      placement.read_first(driver, {}, std::exchange(out, out + placement.words));
    }
    return true;
  });
  lone_count_ = static_cast<std::uint8_t>(count);
  return fits;
}

Guard::~Guard() { restore(nullptr); }

std::vector<Result> Guard::restore() {
  std::vector<Result> failures;
  if (std::exchange(unread_, false)) failures.push_back({Problem::list_open, Id::list_index, {}});
  restore(&failures);
  return failures;
}

void Guard::restore(std::vector<Result>* failures) {
  if (driver_ == nullptr) return;
  const table::Driver& driver = *std::exchange(driver_, nullptr);
  if (driver.lacks_core_function()) return tell_of_missing_function(driver.missing, failures);
  // Pixel local storage forbids some setters even with the value that is set already.
  const bool blindly = driver.storage_planes() == 0;
  if (selection_) {
    const bool fitted = large_.empty();
    return write_spans(driver, *selection_, fitted ? small_.data() : large_.data(), objects_,
                       fitted && blindly ? table::Writing::plain_state_unread : table::Writing::what_differs,
                       failures);
  }
  if (driver.compiling_list())
    return table::note(failures, Problem::list_open, table::setting_of(Id::list_index));
  const Word* words = small_.data();
  for (const table::SettingNumber number :
       table::View<const table::SettingNumber>(lone_settings_.data(), lone_count_)) {
    const Placement& placement = driver.placements[number];
    const Word* wanted = std::exchange(words, words + placement.words);
    if (!blindly && holds_already(driver, placement, wanted)) continue;
    if (placement.capability != 0) {
      (*wanted != 0 ? driver.gl.Enable : driver.gl.Disable)(placement.capability);
    } else if (placement.plain) {
      placement.overwrite(driver, wanted);
    } else {
      table::note(failures, write_if_different(driver, number, {}, wanted), number);
    }
  }
}

}  // namespace glstate
