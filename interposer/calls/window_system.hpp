// The arguments of the GLX and EGL calls that make a context current.
#pragma once

#include "calls/invocation.hpp"

namespace glstatewatch {

using Handle = std::uintptr_t;

// What a make-current call asks for.
struct Current {
  [[nodiscard]] bool same_as(const Current& other) const {
    return context == other.context && draw == other.draw && read == other.read;
  }

  // Makes that call again. False if the window system refuses.
  [[nodiscard]] bool make_current() const {
    using MakeCurrent = int (*)(Handle, Handle, Handle, Handle);
    return reinterpret_cast<MakeCurrent>(function)(display, draw, one_surface ? context : read, context) != 0;
  }

  bool egl = false;
  Handle display = 0;
  Handle draw = 0;
  Handle read = 0;
  Handle context = 0;
  void* function = nullptr;
  bool one_surface = false;  // The function takes one surface for both uses.
};

// Whether the call needs the context that its caller takes to be current.
inline bool uses_context(const Behaviour& behaviour) {
  return behaviour.is_gl || behaviour.role == Role::swap;
}

constexpr bool is_switch(Role role) {
  return role == Role::make_current || role == Role::make_current_on_one || role == Role::release_thread;
}

// Of a call that destroys something. GLX's say nothing.
inline bool has_succeeded(const Invocation& call) {
  return !call.behaviour.egl || static_cast<std::uint32_t>(call.result()) != 0;
}

// For the roles make_current, make_current_on_one and release_thread.
inline Current asked_for_by(const Invocation& call) {
  const bool egl = call.behaviour.egl;
  if (call.behaviour.role == Role::release_thread) return {.egl = egl, .function = call.real};
  const bool one_surface = call.behaviour.role == Role::make_current_on_one;
  const Handle context = call.word(one_surface ? 2 : 3);
  if (context == 0) return {.egl = egl, .function = call.real};
  return {egl, call.word(0), call.word(1), call.word(one_surface ? 1 : 2), context, call.real, one_surface};
}

}  // namespace glstatewatch
