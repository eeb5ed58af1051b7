// One read or write of the contents of one object.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "calls/uses.hpp"

namespace glstatewatch {

struct Interval {
  static constexpr std::int64_t kFar = std::int64_t{1} << 60U;

  static Interval of(std::int64_t first, std::int64_t count) {
    first = std::clamp(first, -kFar, kFar);
    return {first, std::min(first + std::clamp<std::int64_t>(count, 0, kFar), kFar)};
  }

  [[nodiscard]] bool empty() const { return first >= end; }
  [[nodiscard]] bool contains(const Interval& other) const {
    return first <= other.first && other.end <= end;
  }
  Interval operator&(const Interval& other) const {
    return {std::max(first, other.first), std::min(end, other.end)};
  }

  std::int64_t first = -kFar;
  std::int64_t end = kFar;
};

// Part of an object; at first, all of it. Bytes and uniform locations lie along x, layers and faces along z.
struct Box {
  static constexpr unsigned kStencil = 0xFF;  // A bit for each of its bits.
  static constexpr unsigned kDepth = 0x100;
  static constexpr unsigned kColour = 0x200;

  [[nodiscard]] bool empty() const {
    return planes == 0 || x.empty() || y.empty() || z.empty() || levels.empty();
  }
  [[nodiscard]] bool overlaps(const Box& other) const { return !(*this & other).empty(); }
  [[nodiscard]] bool covers_area_of(const Box& other) const {
    return x.contains(other.x) && y.contains(other.y);
  }
  [[nodiscard]] bool contains(const Box& other) const {
    return covers_area_of(other) && z.contains(other.z) && levels.contains(other.levels) &&
           (other.planes & ~planes) == 0;
  }
  Box operator&(const Box& other) const {
    return {x & other.x, y & other.y, z & other.z, levels & other.levels, planes & other.planes};
  }

  Interval x;
  Interval y;
  Interval z;
  Interval levels;
  unsigned planes = kStencil | kDepth | kColour;
};

// The binding by which a call found its object.
struct Route {
  SettingNumber setting;
  std::uint32_t index;
  std::uint32_t value;
};

struct Access {
  [[nodiscard]] bool is_depth_or_stencil() const { return framebuffer && box.planes != Box::kColour; }

  Verb verb = Verb::read;              // Never Verb::map.
  ObjectType type = ObjectType::none;  // A framebuffer only for the window's, which has no attachments.
  std::uint32_t name = 0;
  Box box = {};
  std::optional<Route> route = {};
  std::optional<std::uint32_t> framebuffer = {};   // That has the image attached.
  std::optional<std::uint32_t> vertex_array = {};  // That holds the buffer.
  float cleared_to = 0;
  bool somewhere = false;  // It reaches only some of the box's pixels, and which is not known.
  bool replaces = true;    // Unlike a draw that is merged with what is there.
};

}  // namespace glstatewatch
