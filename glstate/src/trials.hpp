// Making a call that the driver may reject, so that the program notices nothing of it.
#pragma once

#include <vector>

#include "driver.hpp"

namespace glstate::table {

// Keeps debug messages from the program's callback and log for a scope.
class Silence {
 public:
  // To listen, it turns debug output on. It does nothing for a driver that allows no trials.
  explicit Silence(const Driver& driver, bool listens = false);
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence();

  [[nodiscard]] bool heard_an_error() const;

 private:
  const Driver& driver_;
  void* callback_ = this;  // Stays so where there is none to put back.
  void* user_data_ = nullptr;
  unsigned errors_before_;
  bool turned_on_ = false;
};

// Takes the errors that are pending, and raises them again at the end of a scope. Use it under a Silence.
class ErrorsSetAside {
 public:
  explicit ErrorsSetAside(const Driver& driver);
  ErrorsSetAside(const ErrorsSetAside&) = delete;
  ErrorsSetAside& operator=(const ErrorsSetAside&) = delete;
  ~ErrorsSetAside();

  // Takes the errors of the calls since the last time. A lost context rejects everything and does not count.
  bool rejected();

  // For errors that were set aside after the same calls had been made once already.
  void discard_those_raised_here();

 private:
  const Driver& driver_;
  std::vector<GLenum> pending_;
  std::vector<GLenum> own_;
};

// Reads each setting once, as far as that takes no object that is not bound, and drops those that fail.
void drop_what_is_rejected(Driver& driver, const Silence& silence);

}  // namespace glstate::table
