// The raster position. Its one exact setter, glWindowPos, latches the other current values along with it.
#include <vector>

#include "access.hpp"
#include "irregular.hpp"
#include "rows.hpp"

namespace glstate::table::irregular {
namespace {

using Words = std::array<Word, kMostWords>;

// Gives settings other values for a scope.
class Loan {
 public:
  explicit Loan(const Driver& driver) : driver_(driver), units_(driver) {}
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    for (const Saved& saved : saved_) write(saved.id, saved.index, saved.words.data());
  }

  Words read(Id id, GLuint index = 0) {
    alignas(8) Words words{};
    units_.select(kSettings[setting_of(id)].spread, index);
    if (driver_.has(id)) driver_.placements[setting_of(id)].read(driver_, {index}, words.data());
    return words;
  }

  void set(Id id, const Word* words, GLuint index = 0) {
    saved_.push_back({read(id, index), id, index});
    write(id, index, words);
  }

 private:
  struct Saved {
    alignas(8) Words words;
    Id id;
    GLuint index;
  };

  void write(Id id, GLuint index, const Word* words) {
    units_.select(kSettings[setting_of(id)].spread, index);
    if (driver_.has(id)) driver_.placements[setting_of(id)].write(driver_, {index}, words);
  }

  const Driver& driver_;
  Units units_;
  std::vector<Saved> saved_;
};

void lend_default(const Driver& driver, Loan& loan, Id id) {
  alignas(8) Words words{};
  put_default(driver, row_of(id), 0, words.data());
  loan.set(id, words.data());
}

// Sets all of the raster state. Units keep their coordinates, but for `unit` where `coordinates` are given.
Problem latch(const Driver& driver, const Word* position, GLuint unit, const Word* coordinates) {
  const auto part = [position](Id id) { return position + row_of(id).offset; };
  Loan loan(driver);
  const GLuint units = driver.placements[setting_of(Id::current_texture_coords)].end;
  for (GLuint each = 0; each < units; ++each) {
    const Words latched = loan.read(Id::current_raster_texture_coords, each);
    loan.set(Id::current_texture_coords,
             coordinates != nullptr && each == unit ? coordinates : latched.data(), each);
  }
  loan.set(Id::current_color, part(Id::current_raster_color));
  if (driver.has(Id::current_raster_secondary_color))
    loan.set(Id::current_secondary_color, part(Id::current_raster_secondary_color));
  const Word fog_source = GL_FOG_COORD;
  loan.set(Id::fog_coord_src, &fog_source);
  loan.set(Id::current_fog_coord, part(Id::current_raster_distance));
  lend_default(driver, loan, Id::depth_range);
  driver.gl.WindowPos3fv(floats(part(Id::current_raster_position)));

  // A position that is clipped clears the valid bit and nothing else.
  if (*part(Id::current_raster_position_valid) == 0) {
    lend_default(driver, loan, Id::modelview_matrix);
    lend_default(driver, loan, Id::projection_matrix);
    driver.gl.RasterPos2i(2, 2);
  }
  // glWindowPos always gives a w of 1.
  const Words reached = loan.read(Id::current_raster_position);
  const std::size_t count = kSettings[setting_of(Id::current_raster_position)].words;
  return same_words(reached.data(), position, count) ? Problem::none : Problem::no_setter;
}

}  // namespace

Problem set_raster_position(const Driver& driver, const Word* in) { return latch(driver, in, 0, nullptr); }

Problem set_raster_coordinates(const Driver& driver, GLuint unit, const Word* in) {
  const Words position = Loan(driver).read(Id::current_raster_position);
  return latch(driver, position.data(), unit, in);
}

}  // namespace glstate::table::irregular
