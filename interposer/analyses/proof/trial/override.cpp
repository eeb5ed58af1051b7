#include "analyses/proof/trial/override.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include "access.hpp"
#include "analyses/proof/trial/unprovable.hpp"

namespace glstatewatch::proof {
namespace {

using glstate::Problem;

// Visits each instance with its object bound and its unit selected. False if the object cannot be reached.
template <class Reads, class Visit>
bool visit_instances(const table::Driver& driver, Reads& reading, Visit visit) {
  const table::Setting& setting = table::kSettings[reading.setting];
  const table::ObjectScope scope(driver, setting.owner, reading.place.object, reading.place.target);
  if (scope.problem() != Problem::none) return false;
  table::Units units(driver);
  std::uint32_t index = reading.place.index;
  for (auto& words : reading.instances) {
    units.select(setting, index);
    visit(scope.place(index++), words.data());
  }
  return true;
}

std::optional<Reading> reading_of(const table::Driver& driver, SettingNumber number, table::Place place) {
  const table::Placement& placement = driver.placements[number];
  const bool fans_out = table::kSettings[number].spread == table::Spread::fan_out;
  if (fans_out) place.index = 0;
  Reading reading{number, place, std::vector<Words>(fans_out ? placement.end : 1)};
  const auto get = [&](table::Place at, Word* words) { placement.read(driver, at, words); };
  return visit_instances(driver, reading, get) ? std::optional(std::move(reading)) : std::nullopt;
}

bool write_reading(const table::Driver& driver, const Reading& reading) {
  bool whole = true;
  const auto put = [&](table::Place at, const Word* words) {
    whole = put_back(driver, reading.setting, at, words) == Problem::none && whole;
  };
  return visit_instances(driver, reading, put) && whole;
}

bool covers(const Dispute& dispute, const Reading& reading, std::size_t position) {
  return (dispute.place.index == kEveryIndex || dispute.place.index == reading.place.index + position) &&
         same(*dispute.row, reading.instances[position].data(), dispute.as_is.data());
}

bool has_subroutines(const table::Driver& driver) {
  if (driver.es || (driver.version < 40 && driver.gl.ARB_shader_subroutine == 0)) return false;
  bool any = false;
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_GEOMETRY_SHADER, GL_TESS_CONTROL_SHADER,
                             GL_TESS_EVALUATION_SHADER}) {
    // It fails unless the stage that is in use has a subroutine uniform.
    GLuint chosen = 0;
    driver.gl.GetUniformSubroutineuiv(stage, 0, &chosen);
    any = !rejected(driver) || any;
  }
  return any;
}

void require_program_survives(const table::Driver& driver) {
  if (has_subroutines(driver)) throw Unprovable("switching programs would reset the subroutine uniforms");
  const GLuint program = driver.integer(GL_CURRENT_PROGRAM);
  if (program == 0) return;
  GLint deleted = GL_FALSE;
  GLint linked = GL_FALSE;
  driver.gl.GetProgramiv(program, GL_DELETE_STATUS, &deleted);
  driver.gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
  if (deleted != GL_FALSE || linked == GL_FALSE)
    throw Unprovable("the current program could not be made current again");
}

void require_way_back(const table::Driver& driver, const Reading& reading) {
  if (reading.setting == table::setting_of(Id::current_program) ||
      reading.setting == table::setting_of(Id::program_pipeline_binding))
    require_program_survives(driver);
  for (const table::Row& row : table::kSettings[reading.setting].rows()) {
    const Words& words = reading.instances.front();
    if (row.type != glstate::Type::object_name || words[row.offset] == 0) continue;
    ObjectType type = row.refers_to;
    if (type == ObjectType::attachment)
      type = words[0] == GL_TEXTURE ? ObjectType::texture : ObjectType::renderbuffer;
    if (!exists(driver, type, words[row.offset]))
      throw Unprovable("a deleted object is still bound, and could not be bound again");
  }
}

bool alters_copies(const table::Row& row) {
  constexpr std::string_view kTokens[]{
      "GL_SCISSOR_TEST", "GL_RASTERIZER_DISCARD", "GL_FRAMEBUFFER_SRGB", "GL_PIXEL_PACK_BUFFER_BINDING",
      "GL_RED_SCALE",    "GL_GREEN_SCALE",        "GL_BLUE_SCALE",       "GL_ALPHA_SCALE",
      "GL_RED_BIAS",     "GL_GREEN_BIAS",         "GL_BLUE_BIAS",        "GL_ALPHA_BIAS",
      "GL_DEPTH_SCALE",  "GL_DEPTH_BIAS",         "GL_MAP_COLOR",        "GL_MAP_STENCIL",
      "GL_INDEX_SHIFT",  "GL_INDEX_OFFSET",       "GL_CLAMP_READ_COLOR"};
  const std::string_view token = row.token.view();
  return (token.starts_with("GL_PACK_") || std::ranges::count(kTokens, token) != 0) &&
         table::kSettings[row.setting].spread != table::Spread::active_unit;
}

}  // namespace

std::span<const Effect> Dispute::effects_of(const Invocation& call) const {
  const auto found = std::ranges::equal_range(effects_in(kEffectsOfSetting[row->setting]),
                                              call.behaviour_number, {}, &Effect::behaviour);
  return {found.begin(), found.end()};
}

bool Dispute::holds(const table::Driver& driver) const {
  const std::optional<Reading> now = reading_of(driver, row->setting, place);
  for (std::size_t position = 0; now && position < now->instances.size(); ++position) {
    if (covers(*this, *now, position)) return true;
  }
  return false;
}

std::vector<Reading> read_current_values(const table::Driver& driver) {
  std::vector<Reading> values;
  for (SettingNumber number = 0; driver.compatibility && number < table::kAllSettings; ++number) {
    const table::Placement& placement = driver.placements[number];
    if (!table::kSettings[number].between_begin_end || placement.write == nullptr) continue;
    for (std::uint32_t index = placement.first; index < placement.end; ++index) {
      if (auto value = reading_of(driver, number, {index})) values.push_back(std::move(*value));
    }
  }
  return values;
}

Override::~Override() {
  for (const Reading& reading : kept_ | std::views::reverse) write_reading(driver_, reading);
}

// Writing an attribute array writes its binding point too.
void Override::keep_other_views(const Reading& attribute) {
  for (SettingNumber number = 0; number < table::kAllSettings; ++number) {
    const table::Setting& other = table::kSettings[number];
    if (other.owner != Owner::vertex_array || other.phase != table::Phase::dependent ||
        attribute.place.index >= driver_.placements[number].end)
      continue;
    if (auto view = reading_of(driver_, number, attribute.place)) kept_.push_back(std::move(*view));
  }
}

template <class Edit>
void Override::change(const table::Row& row, table::Place place, Edit edit) {
  const std::optional<Reading> before = reading_of(driver_, row.setting, place);
  if (!before) throw Unprovable("the object that holds the value cannot be reached");
  Reading after = *before;
  for (std::size_t position = 0; position < after.instances.size(); ++position) edit(after, position);
  if (after.instances == before->instances) return;
  require_way_back(driver_, *before);
  const table::Setting& setting = table::kSettings[row.setting];
  if (setting.owner == Owner::vertex_array && setting.range == table::Range::attributes)
    keep_other_views(*before);
  kept_.push_back(*before);
  const bool written = write_reading(driver_, after);
  if (rejected(driver_) || !written) throw Unprovable("the value that it should have cannot be set");
}

void Override::heal(const Dispute& dispute) {
  const table::Row& row = *dispute.row;
  change(row, dispute.place, [&](Reading& reading, std::size_t position) {
    if (!covers(dispute, reading, position)) return;
    // What the report folds into this row, such as an attachment's level, goes with it.
    for (const table::Row& each : dispute.setting().rows()) {
      if (&each == &row || std::ranges::count(each.folds_into.view(), number_of(row)) != 0)
        std::copy_n(&dispute.should_be[each.offset], each.words(), &reading.instances[position][each.offset]);
    }
  });
}

void Override::clear_the_way() {
  static const auto& kInTheWay = *[] {
    auto* rows = new std::vector<const table::Row*>;
    for (const table::Row& row : table::kRows) {
      if (alters_copies(row)) rows->push_back(&row);
    }
    return rows;
  }();
  for (const table::Row* row : kInTheWay) {
    if (!driver_.has_row(number_of(*row))) continue;
    change(*row, {}, [&](Reading& reading, std::size_t position) {
      Word* words = reading.instances[position].data();
      put_default(driver_, *row, 0, words);
      if (row == &table::row_of(Id::pack_alignment)) words[row->offset] = 1;
    });
  }
}

void Override::keep_current_values() {
  // Reversed, so that they go back in the table's order.
  std::vector<Reading> values = read_current_values(driver_);
  kept_.insert(kept_.end(), values.rbegin(), values.rend());
}

void Override::set_current_values(const std::vector<Reading>& values) {
  for (const Reading& value : values) write_reading(driver_, value);
}

}  // namespace glstatewatch::proof
