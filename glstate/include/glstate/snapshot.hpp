// State at one moment: capture it, compare it, write it back.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "glstate/context.hpp"
#include "glstate/result.hpp"
#include "glstate/selection.hpp"
#include "glstate/value.hpp"

namespace glstate {

namespace detail {
// The vertex array, draw framebuffer, read framebuffer and feedback object whose contents were read.
using BoundObjects = std::array<std::uint32_t, 5>;
}  // namespace detail

struct Snapshot {
  // Empty where the snapshot lacks the id or the index.
  [[nodiscard]] std::optional<Value> get(Id id, unsigned index = 0) const;

  // False if nothing could be read, because a display list was being compiled.
  [[nodiscard]] bool valid() const { return driver != nullptr; }

  std::shared_ptr<const table::Driver> driver;
  Selection selection;
  detail::BoundObjects objects{};
  std::vector<std::uint32_t> words;
};

struct Change {
  Id id{};
  Index index;  // None if the state has none, or if all draw buffers or viewports changed alike.
  Value before;
  Value after;
  std::vector<Change> folded{};  // The same fact under other ids, such as the type of a new attachment.
};

// "GL_TEXTURE_BINDING_2D[1]: 4 -> 9"
std::string to_string(const Change& change);

Snapshot capture(const Context& gl, const Selection& selection = Selection::everything());

// Compares what both snapshots hold. Where another object is bound, only the binding is a change.
std::vector<Change> diff(const Snapshot& before, const Snapshot& after);

// Writes back what differs, and returns what it could not.
std::vector<Result> restore(const Context& gl, const Snapshot& snapshot);

// Sets GL's initial values. It leaves what has none that is fixed, such as the viewport; what is begun and
// ended; debug state; and the contents of a framebuffer, or of an object whose binding it resets.
std::vector<Result> reset_to_defaults(const Context& gl, const Selection& selection);

}  // namespace glstate
