// Making a draw, clear or blit again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "calls/invocation.hpp"
#include "driver.hpp"

namespace glstatewatch::proof {

// Whether the call changes pixels, so that a trial may decide on what it reads.
bool paints(const Behaviour& behaviour);

// Why a call that paints cannot be made twice; empty if it can.
std::string obstacle_to_repeating(const Invocation& call);

// The framebuffer that a call names, as opposed to the bound one.
std::optional<GLuint> named_target(const Invocation& call);

// `scratch` is bound for drawing, and stands in for a named target.
void repeat(const Invocation& call, const table::Driver& driver, GLuint scratch);

// The calls from a glBegin to its glEnd, with what they point to.
class Primitive {
 public:
  void add(const Invocation& call);
  void repeat() const;

  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

 private:
  struct Step {
    void* function = nullptr;
    SavedArguments arguments;
    std::optional<std::size_t> pointer;  // The position of the argument that points to `data`.
    std::array<double, 4> data{};
  };

  std::vector<Step> steps_;
  std::string obstacle_;
};

}  // namespace glstatewatch::proof
