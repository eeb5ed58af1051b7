#include "analyses/reading/gates.hpp"

#include <algorithm>
#include <array>
#include <bitset>

#include "analyses/reading/program_inputs.hpp"

namespace glstatewatch {
namespace {

using table::Condition;
using table::setting_of;

struct FixedTarget {
  Id enable;
  Id binding;
};

// Where several are enabled, the first counts.
constexpr std::array<FixedTarget, 5> kFixedTargets = {{{Id::texture_cube_map, Id::texture_binding_cube_map},
                                                       {Id::texture_3d, Id::texture_binding_3d},
                                                       {Id::texture_rectangle, Id::texture_binding_rectangle},
                                                       {Id::texture_2d, Id::texture_binding_2d},
                                                       {Id::texture_1d, Id::texture_binding_1d}}};

// The current normal and its like. The edge flag works with shaders too.
bool is_fixed_vertex_input(SettingNumber number) {
  const table::Setting& setting = table::kSettings[number];
  return setting.between_begin_end && setting.since.compatibility && number != setting_of(Id::edge_flag);
}

// Whether a shader with these built-in inputs may read the setting. No switch is among them.
bool is_among(std::string_view built_ins, const table::Setting& setting) {
  struct Family {
    std::string_view token;
    std::string_view built_in;
  };
  // A driver need not list the matrix behind ftransform, which reads gl_Vertex.
  constexpr std::array<Family, 12> kFamilies{{{"GL_MODELVIEW_", "Matrix"},
                                              {"GL_MODELVIEW_", "gl_Vertex "},
                                              {"GL_PROJECTION_", "Projection"},
                                              {"GL_PROJECTION_", "gl_Vertex "},
                                              {"GL_CURRENT_COLOR", "gl_Color "},
                                              {"GL_CURRENT_COLOR", "Material"},
                                              {"GL_CURRENT_COLOR", "Light"},
                                              {"GL_CURRENT_SECONDARY_COLOR", "gl_SecondaryColor "},
                                              {"GL_CURRENT_NORMAL", "gl_Normal "},
                                              {"GL_CURRENT_TEXTURE_COORDS", "gl_MultiTexCoord"},
                                              {"GL_CURRENT_FOG_COORD", "gl_FogCoord "},
                                              {"GL_FOG_", "gl_Fog."}}};
  const table::Row& row = setting.rows().front();
  if (row.getter == offsetof(GladGLContext, IsEnabled) && &row != &table::row_of(Id::color_material))
    return false;
  bool listed = false;
  for (const Family& family : kFamilies) {
    if (!row.token.view().starts_with(family.token)) continue;
    if (built_ins.find(family.built_in) != std::string_view::npos) return true;
    listed = true;
  }
  return !listed;
}

void add_gates(SettingNumber number, std::vector<SettingNumber>& gates) {
  const table::Setting& setting = table::kSettings[number];
  for (const SettingNumber enable : setting.enabled_by.view()) {
    gates.push_back(enable);
    add_gates(enable, gates);
  }
  const auto add = [&](std::initializer_list<Id> ids) {
    for (const Id id : ids) gates.push_back(setting_of(id));
  };
  if (setting.owner == Owner::vertex_array) add({Id::vertex_array_binding});
  if (setting.owner == Owner::framebuffer || setting.owner == Owner::read_framebuffer)
    add({Id::draw_framebuffer_binding, Id::read_framebuffer_binding});
  if (setting.owner == Owner::transform_feedback) add({Id::transform_feedback_binding});
  if (setting.condition == Condition::always ||
      (setting.condition == Condition::doubtful && !is_fixed_vertex_input(number)) ||
      setting.condition == Condition::pixels_given)
    return;
  add({Id::current_program, Id::program_pipeline_binding, Id::fragment_program_arb});
  if (setting.condition == Condition::current_colour)
    add({Id::lighting, Id::color_material, Id::color_array});
  if (setting.condition == Condition::fixed_function || setting.condition == Condition::uniform_block ||
      setting.condition == Condition::doubtful)
    return;
  for (const FixedTarget& target : kFixedTargets) add({target.enable});
}

struct GateLists {
  std::vector<std::vector<SettingNumber>> of_setting{table::kAllSettings};
  std::bitset<table::kAllSettings> any;
};

const GateLists& gate_lists() {
  static const GateLists& kLists = *[] {
    auto* lists = new GateLists;
    for (std::size_t number = 0; number < table::kAllSettings; ++number) {
      std::vector<SettingNumber>& gates = lists->of_setting[number];
      add_gates(static_cast<SettingNumber>(number), gates);
      for (const SettingNumber gate : gates) lists->any.set(gate);
      // Inheritance does not look into textures, so these need not count as gates for it.
      for (std::size_t binding = 0;
           binding < table::kAllSettings && table::kSettings[number].condition == Condition::sampled_object;
           ++binding) {
        const Condition condition = table::kSettings[binding].condition;
        if (condition == Condition::sampled_target || condition == Condition::sampled_unit)
          gates.push_back(static_cast<SettingNumber>(binding));
      }
    }
    return lists;
  }();
  return kLists;
}

Answer answer(bool certain, bool possible) {
  return certain ? Answer::yes : possible ? Answer::maybe : Answer::no;
}

}  // namespace

std::span<const SettingNumber> gates_of(SettingNumber setting) { return gate_lists().of_setting[setting]; }

bool is_gate(SettingNumber setting) { return gate_lists().any[setting]; }

bool depends_on_uniforms(SettingNumber setting) {
  const Condition condition = table::kSettings[setting].condition;
  return condition == Condition::sampled_target || condition == Condition::sampled_unit ||
         condition == Condition::sampled_object || condition == Condition::uniform_block;
}

const Word* Gates::value_of(SettingNumber setting, std::uint32_t index) {
  const table::Setting& about = table::kSettings[setting];
  units_.select(about, index);
  (index == 0 ? about.read : driver_.placements[setting].read)(driver_, {index}, words_.data());
  return words_.data();
}

bool Gates::is_enabled(SettingNumber setting, std::uint32_t index) {
  const auto enables = table::kSettings[setting].enabled_by.view();
  for (const SettingNumber enable : enables) {
    const std::uint32_t count = driver_.placements[enable].end;
    const bool every = index == kEveryIndex;
    for (std::uint32_t at = every || index >= count ? 0 : index; at < count; ++at) {
      if (*value_of(enable, at) != 0 && is_enabled(enable, at)) return true;
      if (!every) break;
    }
  }
  return enables.empty();
}

void Gates::add_program(GLuint program) {
  const ProgramInputs& known = inputs_of(context_, program);
  Inputs& inputs = *inputs_;
  inputs.has_program = true;
  inputs.uncertain = inputs.uncertain || !known.known;
  inputs.built_ins += known.built_ins;
  inputs.has_attributes = inputs.has_attributes || known.has_attributes;
  inputs.has_both_stages = inputs.has_both_stages || known.has_both_stages;
  GLint value = 0;
  for (const ProgramInputs::Sampler& sampler : known.samplers) {
    driver_.gl.GetUniformiv(program, sampler.location, &value);
    inputs.sampled.push_back({static_cast<std::uint32_t>(value), sampler.binding});
  }
  for (GLint block = 0; block < known.blocks; ++block) {
    driver_.gl.GetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_BINDING, &value);
    inputs.block_bindings.push_back(value);
  }
}

void Gates::add_fixed_function() {
  const SettingNumber assembly = setting_of(Id::fragment_program_arb);
  if (driver_.has(Id::fragment_program_arb) && *value_of(assembly, 0) != 0) inputs_->uncertain = true;
  for (std::uint32_t unit = 0; unit < driver_.placements[setting_of(Id::texture_2d)].end; ++unit) {
    const auto* target = std::ranges::find_if(kFixedTargets, [&](const FixedTarget& each) {
      return driver_.has(each.enable) && *value_of(setting_of(each.enable), unit) != 0;
    });
    if (target != kFixedTargets.end()) inputs_->sampled.push_back({unit, setting_of(target->binding)});
  }
}

const Gates::Inputs& Gates::inputs() {
  if (std::exchange(inputs_->known, true)) return *inputs_;
  inputs_->has_program = inputs_->uncertain = inputs_->has_attributes = inputs_->has_both_stages = false;
  inputs_->built_ins.clear();
  inputs_->sampled.clear();
  inputs_->block_bindings.clear();
  if (const GLuint program = driver_.integer(GL_CURRENT_PROGRAM); program != 0) {
    add_program(program);
  } else {
    for (const GLuint stage : programs_in_pipeline(driver_)) add_program(stage);
  }
  if (driver_.compatibility && !inputs_->has_program) add_fixed_function();
  return *inputs_;
}

// A program may lack a stage, or read fixed-function state by its built-in names.
bool Gates::may_read_fixed_function(SettingNumber setting) {
  if (!driver_.compatibility) return false;
  const Inputs& known = inputs();
  if (!known.has_both_stages || known.uncertain || setting == setting_of(Id::shade_model)) return true;
  // The vertex array stands in for attribute 0.
  if (table::kSettings[setting].owner == Owner::vertex_array) return known.has_attributes;
  return !known.built_ins.empty() && is_among(known.built_ins, table::kSettings[setting]);
}

Answer Gates::samples_object(Owner owner, table::Place place) {
  const bool certain = std::ranges::any_of(inputs().sampled, [&](const Sampled& each) {
    const SettingNumber binding = owner == Owner::sampler ? setting_of(Id::sampler_binding) : each.binding;
    return each.unit < driver_.placements[binding].end && *value_of(binding, each.unit) == place.object;
  });
  return answer(certain, inputs().uncertain);
}

Answer Gates::condition_holds(SettingNumber setting, table::Place place) {
  const table::Setting& about = table::kSettings[setting];
  const auto samples = [&](bool any_target) {
    return std::ranges::any_of(inputs().sampled, [&](const Sampled& each) {
      return each.unit == place.index && (any_target || each.binding == setting);
    });
  };
  const auto is_on = [&](Id id) { return *value_of(setting_of(id), 0) != 0; };
  switch (about.condition) {
    case Condition::always:
      return Answer::yes;
    case Condition::doubtful:
      return answer(false, !is_fixed_vertex_input(setting) || may_read_fixed_function(setting));
    case Condition::sampled_target:
    case Condition::sampled_unit:
      return answer(samples(about.condition == Condition::sampled_unit), inputs().uncertain);
    case Condition::sampled_object:
      return samples_object(about.owner, place);
    case Condition::uniform_block:
      return answer(std::ranges::count(inputs().block_bindings, place.index) != 0, inputs().uncertain);
    case Condition::fixed_function:
      return driver_.integer(GL_CURRENT_PROGRAM) == 0 ? Answer::yes
                                                      : answer(false, may_read_fixed_function(setting));
    case Condition::fixed_texturing:
      return answer(!inputs().has_program && samples(true),
                    inputs().uncertain || !inputs().built_ins.empty());
    case Condition::current_colour:
      // Colours may follow a glBegin.
      return answer(!inputs().has_program && call_.behaviour.role != Role::begin && !is_on(Id::color_array) &&
                        (!is_on(Id::lighting) || is_on(Id::color_material)),
                    may_read_fixed_function(setting));
    case Condition::pixels_given:
      return answer(
          call_.behaviour.pixels_argument == kNoArgument ||
              call_.word(call_.behaviour.pixels_argument) != 0 ||
              (driver_.has(Id::pixel_unpack_buffer_binding) && is_on(Id::pixel_unpack_buffer_binding)),
          false);
  }
  return Answer::maybe;
}

bool Gates::reads_no_index(Condition condition, SettingNumber setting) {
  if (condition == Condition::uniform_block) return inputs().block_bindings.empty();
  return condition == Condition::sampled_target &&
         std::ranges::count(inputs().sampled, setting, &Sampled::binding) == 0;
}

std::uint32_t Gates::end_of_read_indices(SettingNumber setting) {
  const table::Setting& about = table::kSettings[setting];
  std::uint32_t end = 0;
  if (about.condition == Condition::uniform_block) {
    for (const std::uint32_t binding : inputs().block_bindings) end = std::max(end, binding + 1);
  } else if (depends_on_uniforms(setting) || about.condition == Condition::fixed_texturing) {
    for (const Sampled& each : inputs().sampled) end = std::max(end, each.unit + 1);
  } else {
    end = UINT32_MAX;
  }
  return std::min<std::uint32_t>(end, driver_.placements[setting].end);
}

}  // namespace glstatewatch
