#include "glstate/guard.hpp"

#include <utility>

#include "spans.hpp"

namespace glstate {

// The buffer is left unset: clearing it would cost more than filling it.
Guard::Guard(const Context& gl, const Selection& selection)
    : driver_(gl.driver().get()), selection_(selection) {
  if (driver_->compiling_list()) {
    driver_ = nullptr;
    unread_ = true;
  } else if (!read_spans(*driver_, selection_, small_, objects_)) {
    large_.resize(count_words(*driver_, selection_));
    read_spans(*driver_, selection_, large_, objects_);
  }
}

Guard::~Guard() { restore(nullptr); }

std::vector<Result> Guard::restore() {
  std::vector<Result> failures;
  if (std::exchange(unread_, false)) failures.push_back({Problem::list_open, Id::list_index, {}});
  restore(&failures);
  return failures;
}

void Guard::restore(std::vector<Result>* failures) {
  const table::Driver* driver = std::exchange(driver_, nullptr);
  if (driver == nullptr) return;
  const bool small = large_.empty();
  write_spans(*driver, selection_, small ? small_.data() : large_.data(), objects_,
              small ? table::Writing::plain_state_unread : table::Writing::what_differs, failures);
}

}  // namespace glstate
