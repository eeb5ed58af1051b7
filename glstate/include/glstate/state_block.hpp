// State as data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "glstate/context.hpp"
#include "glstate/result.hpp"
#include "glstate/snapshot.hpp"
#include "glstate/value.hpp"
#include "glstate/view.hpp"

namespace glstate {

// Empty where the context lacks the id or the index.
std::optional<Value> get(const Context& gl, Id id, unsigned index = 0);

// Writes one value, and leaves the others that share its setter as they are. A value of the wrong type, or
// an id or index that the context lacks, is an error and makes no GL call.
Result set(const Context& gl, Id id, const Value& value, Index index = {});

// Values to apply together, such as a material's.
class StateBlock {
 public:
  struct Entry {
    Id id;
    Index index;
    Value value;
  };

  // The block that undoes a diff. Like restore, it binds 0 in place of a name that has been deleted.
  static StateBlock undoing(detail::View<const Change> changes);

  // Adds or replaces a value. One of the wrong type is an error and leaves the block as it was.
  Result set(Id id, const Value& value, Index index = {});
  bool remove(Id id, Index index = {});
  [[nodiscard]] const Value* find(Id id, Index index = {}) const;
  void clear();

  // In the order in which they are applied.
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

  // Makes one call for each setter, and reads only where the block gives part of a setter's values. If the
  // context lacks any entry, nothing is applied.
  Result apply(const Context& gl) const {
    return send_all(*gl.driver()) ? Result() : apply_with_care(*gl.driver());
  }

 private:
  // The entries for one call of one setter.
  struct Step {
    std::uint16_t sender;
    std::uint16_t token;
    std::uint16_t setting;
    std::uint16_t rows;
    std::uint32_t index;
    std::size_t first_word;
  };

  [[nodiscard]] std::vector<Entry>::const_iterator position(Id id, Index index) const;
  Result add(Id id, const Value& value, Index index);
  void plan();
  // False, with no call made, unless each step is one plain call that this context has.
  [[nodiscard]] bool send_all(const table::Driver& driver) const;
  [[nodiscard]] Result apply_with_care(const table::Driver& driver) const;

  std::vector<Entry> entries_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> words_;
  detail::SettingBits settings_{};
  bool complete_ = true;  // Each step has all the values of its setter, for all indices.
  bool checks_names_ = false;
};

}  // namespace glstate
