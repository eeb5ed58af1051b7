#include "table_leaks.hpp"

#include <EGL/egl.h>
#include <glstatewatch.h>

#include <cstdio>
#include <glstate/glstate.hpp>
#include <random>

#include "access.hpp"

using namespace glstate;
using namespace glstate::table;

namespace {

constexpr GLenum kTokens[]{GL_ZERO,
                           GL_ONE,
                           GL_DST_COLOR,
                           GL_CONSTANT_COLOR,
                           GL_FUNC_SUBTRACT,
                           GL_MAX,
                           GL_XOR,
                           GL_GREATER,
                           GL_NEVER,
                           GL_INVERT,
                           GL_FRONT,
                           GL_CW,
                           GL_LINE,
                           GL_UPPER_LEFT,
                           GL_FIRST_VERTEX_CONVENTION,
                           GL_ZERO_TO_ONE,
                           GL_NICEST,
                           GL_FLAT,
                           GL_NEAREST,
                           GL_LINEAR,
                           GL_CLAMP_TO_EDGE,
                           GL_ADD,
                           GL_BLUE,
                           GL_PRIMARY_COLOR,
                           GL_SRC_ALPHA,
                           GL_SHORT,
                           GL_OBJECT_LINEAR,
                           GL_EMISSION};

bool can_leak(const Driver& driver, const Row& row) {
  const Setting& setting = kSettings[row.setting];
  const bool reachable = setting.owner == Owner::context || setting.owner == Owner::texture ||
                         (setting.owner == Owner::vertex_array && setting.range == Range::attributes &&
                          setting.phase == Phase::plain);
  // The eight lights would make up half of the compatibility profile's rows.
  const bool repeats = row.target.view().starts_with("GL_LIGHT") && row.target.view() != "GL_LIGHT0";
  // A selector would send the other leak elsewhere.
  return setting.phase != Phase::selectors && driver.has_row(number_of(row)) && reachable && !repeats &&
         !setting.paired && setting.write != nullptr && driver.placements[row.setting].first == 0 &&
         row.type != Type::object_name && row.type <= Type::precise &&
         !row.token.view().starts_with("GL_DEBUG") &&
         row.token.view().find("PACK_") == std::string_view::npos;
}

void put_random(const Row& row, std::size_t component, Word* words, std::mt19937& random) {
  const double fraction = static_cast<double>(random() % 9) / 4;
  const auto single = static_cast<float>(fraction * (row.token.view() == "GL_VIEWPORT" ? 20 : 1));
  Word* word = words + row.offset + component;
  if (row.type == Type::boolean) *word = random() % 2;
  if (row.type == Type::enumeration) *word = kTokens[random() % std::size(kTokens)];
  if (row.type == Type::integer || row.type == Type::mask) *word = 4 * (random() % 8) >> (random() % 3);
  if (row.type == Type::real) std::memcpy(word, &single, sizeof single);
  if (row.type == Type::precise) std::memcpy(word + component, &fraction, sizeof fraction);
}

// Tries values until the driver takes one.
void leak(const Driver& driver, const Row& row, unsigned seed) {
  std::mt19937 random(seed);
  const Setting& setting = kSettings[row.setting];
  const Placement& placement = driver.placements[row.setting];
  const GLenum target = setting.owner == Owner::texture ? GL_TEXTURE_2D : 0;
  const Place place{0, bound_object(driver, setting.owner, target), target};
  alignas(8) std::array<Word, kMostWords> before{};
  placement.read(driver, place, before.data());
  alignas(8) std::array<Word, kMostWords> words = before;
  for (int attempt = 0; attempt < 60 && same(row, words.data(), before.data()); ++attempt) {
    for (std::size_t component = 0; component < row.count; ++component)
      put_random(row, component, words.data(), random);
    (setting.spread == Spread::fan_out ? placement.write_all : placement.write)(driver, place, words.data());
    driver.gl.GetError();
    placement.read(driver, place, words.data());
  }
}

}  // namespace

void leak_from_the_table(unsigned seed, int leaks) {
  const Context gl(eglGetProcAddress);
  const Driver& driver = *gl.driver();
  std::mt19937 random(seed);
  const Row* rows[2]{};
  for (const Row*& row : rows) {
    const Row* first = rows[0];
    do {
      row = &kRows[random() % kRows.size()];
    } while (!can_leak(driver, *row) || (first != nullptr && first->setting == row->setting));
  }
  for (int which = 0; which < 2; ++which) {
    const std::string region = std::to_string(seed) + (which == 0 ? "a" : "b");
    std::printf("%s %s\n", region.c_str(), label_of(*rows[which], {}).c_str());
    GLSTATEWATCH_SCOPE(region.c_str());
    if ((leaks & (1 << which)) != 0) leak(driver, *rows[which], (2 * seed) + which);
  }
}
