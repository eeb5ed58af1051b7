#include "report/state_info.hpp"

#include "spans.hpp"

namespace glstatewatch::report {
namespace {

namespace table = glstate::table;

bool is_about(const Finding& finding, const table::Row& row) {
  if (row.token.view() != finding.state || row.target.view() != finding.target) return false;
  const table::Setting& setting = table::kSettings[row.setting];
  const std::string_view type = finding.object ? std::string_view(finding.object->type) : "";
  if ((setting.owner == table::Owner::texture) != (type == "texture")) return false;
  if ((setting.owner == table::Owner::sampler) != (type == "sampler")) return false;
  if (setting.spread == table::Spread::none)
    return finding.index.value_or(0) == row.stream && (row.stream != 0 || !finding.index);
  return finding.index || setting.spread == table::Spread::fan_out;
}

IndexRange range_of(const table::Setting& setting) {
  switch (setting.range) {
    case table::Range::units:
      return IndexRange::units;
    case table::Range::attributes:
      return IndexRange::attributes;
    case table::Range::binding_points:
      return IndexRange::binding_points;
    default:
      return IndexRange::none;
  }
}

bool is_draw_input(const table::Row& row, const table::Setting& setting) {
  using enum table::ObjectType;
  return row.refers_to == program || row.refers_to == program_pipeline || row.refers_to == texture ||
         row.refers_to == vertex_array || setting.owner == table::Owner::vertex_array ||
         row.token.view().ends_with("_MATRIX");
}

}  // namespace

std::optional<StateInfo> state_info(const Finding& finding) {
  for (const table::Row& row : table::kRows) {
    if (!is_about(finding, row)) continue;
    const table::Setting& setting = table::kSettings[row.setting];
    const bool has_id = number_of(row) < glstate::kIdCount;
    return StateInfo{.title = setting.title.view(),
                     .effect = setting.effect.view(),
                     .id = has_id ? row.id.view() : "",
                     .setter = row.setting,
                     .range = range_of(setting),
                     .guardable = has_id && setting.write != nullptr,
                     .resettable = is_resettable(setting),
                     .inheritable = setting.inheritable,
                     .binding = row.refers_to != table::ObjectType::none,
                     .draw_input = is_draw_input(row, setting),
                     .selector = setting.phase == table::Phase::selectors};
  }
  return std::nullopt;
}

}  // namespace glstatewatch::report
