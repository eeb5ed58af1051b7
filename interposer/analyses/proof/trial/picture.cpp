#include "analyses/proof/trial/picture.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

#include <cmath>
#include <cstring>
#include <optional>
#include <string>

namespace glstatewatch::proof {
namespace {

constexpr int kLongestSide = 192;

using Colour = std::array<std::uint8_t, 3>;

template <class Number>
Number component(const std::uint8_t* pixel, std::size_t channel) {
  Number number;
  std::memcpy(&number, pixel + (channel * sizeof number), sizeof number);
  return number;
}

// From 0 to 1, where the value is in range.
double level_of(const Plane& plane, const std::uint8_t* pixel, std::size_t channel) {
  if (plane.bit == GL_STENCIL_BUFFER_BIT) return *pixel == 0 ? 0 : 0.5 + (*pixel / 510.0);
  switch (plane.type) {
    case GL_FLOAT:
      return component<float>(pixel, channel);
    case GL_INT:
      return component<std::int32_t>(pixel, channel) / 255.0;
    case GL_UNSIGNED_INT:
      return component<std::uint32_t>(pixel, channel) / (plane.is_colour() ? 255.0 : UINT32_MAX);
    case GL_UNSIGNED_SHORT:
      return component<std::uint16_t>(pixel, channel) / 65535.0;
    case GL_UNSIGNED_INT_2_10_10_10_REV:
      return ((component<std::uint32_t>(pixel, 0) >> (10 * channel)) & 1023U) / 1023.0;
    default:
      return pixel[channel] / 255.0;
  }
}

Colour colour_of(const Plane& plane, const std::vector<std::uint8_t>& bytes, std::size_t pixel) {
  Colour colour{};
  for (std::size_t channel = 0; channel < colour.size(); ++channel) {
    const double level = level_of(plane, &bytes[pixel * plane.pixel_bytes], plane.is_colour() ? channel : 0);
    colour[channel] = level > 0 ? static_cast<std::uint8_t>(std::lround(255 * std::min(level, 1.0))) : 0;
  }
  return colour;
}

std::string base64(const std::string& bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < 3; ++i)
      group = (group << 8U) | (i < count ? static_cast<std::uint8_t>(bytes[at + i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[(group >> (18 - (6 * i))) & 63U] : '=';
  }
  return text;
}

// Pictures of a target in which each pixel stands for a square of the target's.
class Thumbnails {
 public:
  Thumbnails(const Target& target, const std::vector<std::uint8_t>& differs)
      : step_((std::max(target.width, target.height) + kLongestSide - 1) / kLongestSide),
        width_((target.width + step_ - 1) / step_),
        height_((target.height + step_ - 1) / step_),
        shown_(static_cast<std::size_t>(width_) * height_) {
    // A square shows a pixel that differs if it has one, so that a thin line is not lost.
    std::size_t pixel = 0;
    for (int y = 0; y < target.height; ++y) {
      std::size_t* row = &shown_[static_cast<std::size_t>(height_ - 1 - (y / step_)) * width_];
      for (int x = 0; x < target.width; ++x, ++pixel) {
        if (differs[pixel] != 0 || (x % step_ == 0 && y % step_ == 0)) row[x / step_] = pixel;
      }
    }
  }

  template <class Paint>
  [[nodiscard]] std::string url(Paint paint) const {
    std::vector<Colour> colours(shown_.size());
    std::ranges::transform(shown_, colours.begin(), paint);
    std::string png;
    const auto append = [](void* to, void* bytes, int count) {
      static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
    };
    stbi_write_png_to_func(append, &png, width_, height_, 3, colours.data(), 0);
    return std::string(report::kImagePrefix) + base64(png);
  }

 private:
  int step_;
  int width_;
  int height_;
  std::vector<std::size_t> shown_;
};

}  // namespace

report::Proof compare(const Target& target, const Picture& drawn, const Picture& expected) {
  std::vector<std::uint8_t> differs;
  std::optional<std::size_t> shown;
  for (std::size_t number = 0; number < target.planes.size(); ++number) {
    const auto& one = drawn.planes[number];
    const auto& other = expected.planes[number];
    if (one.size() != other.size() || one == other) continue;
    if (!shown) shown = number;
    differs.resize(target.pixels());
    const std::size_t bytes = target.planes[number].pixel_bytes;
    for (std::size_t pixel = 0; pixel < differs.size(); ++pixel) {
      if (std::memcmp(&one[pixel * bytes], &other[pixel * bytes], bytes) != 0) differs[pixel] = 1;
    }
  }
  report::Proof proof;
  proof.pixels = std::ranges::count(differs, 1);
  proof.of = target.pixels();
  if (!shown) return proof;
  const Thumbnails small(target, differs);
  const auto painter = [&](const Picture& picture) {
    return [&](std::size_t pixel) { return colour_of(target.planes[*shown], picture.planes[*shown], pixel); };
  };
  proof.images.drawn = small.url(painter(drawn));
  proof.images.expected = small.url(painter(expected));
  proof.images.difference = small.url(
      [&](std::size_t pixel) { return differs[pixel] != 0 ? Colour{255, 0, 128} : Colour{24, 24, 24}; });
  return proof;
}

}  // namespace glstatewatch::proof
