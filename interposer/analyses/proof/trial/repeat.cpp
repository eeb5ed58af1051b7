#include "analyses/proof/trial/repeat.hpp"

#include <algorithm>
#include <bitset>
#include <cstring>

#include "platform/arming.hpp"

namespace glstatewatch::proof {
namespace {

constexpr std::size_t kMostSteps = 100'000;

bool describes_a_vertex(std::string_view name) {
  constexpr std::string_view kFamilies[]{"glVertex",   "glColor",         "glSecondaryColor", "glNormal",
                                         "glTexCoord", "glMultiTexCoord", "glFogCoord",       "glEdgeFlag",
                                         "glMaterial", "glEvalCoord",     "glEvalPoint"};
  if (name.ends_with("ARB") || name.ends_with("EXT")) name.remove_suffix(3);
  const auto family = [&](std::string_view prefix) {
    if (!name.starts_with(prefix)) return false;
    std::string_view rest = name.substr(prefix.size());
    if (rest.starts_with("Attrib")) rest.remove_prefix(6);
    return rest.find_first_not_of("1234NIPubsifdv") == std::string_view::npos;
  };
  return name == "glBegin" || name == "glEnd" || std::ranges::any_of(kFamilies, family);
}

// Of such a call whose name ends in "v", as glColor4ubv does.
std::size_t bytes_pointed_to(const Invocation& call) {
  const std::string_view name = call.function.name();
  if (name.starts_with("glEdgeFlag")) return 1;
  const std::size_t digit = name.find_first_of("1234");
  std::size_t count = digit == std::string_view::npos || name[digit - 1] == 'P' ? 1 : name[digit] - '0';
  if (name.starts_with("glMaterial")) {
    const GLenum what = call.number(1);
    const bool is_colour = what == GL_AMBIENT || what == GL_DIFFUSE || what == GL_SPECULAR ||
                           what == GL_EMISSION || what == GL_AMBIENT_AND_DIFFUSE;
    count = is_colour ? 4 : what == GL_COLOR_INDEXES ? 3 : 1;
  }
  const char type = name[name.rfind('v') - 1];
  return count * (type == 'b' ? 1 : type == 's' ? 2 : type == 'd' ? 8 : 4);
}

}  // namespace

// Blits are what else obeys the scissor test.
bool paints(const Behaviour& behaviour) {
  static const auto kPainting = [] {
    std::bitset<kBehaviourCount> painting;
    for (const Effect& effect : effects_in(kEffectsOfSetting[table::setting_of(Id::scissor_test)])) {
      if (is_consumption(effect.action)) painting.set(effect.behaviour);
    }
    return painting;
  }();
  return behaviour.renders || kPainting[&behaviour - kBehaviours.data()];
}

std::string obstacle_to_repeating(const Invocation& call) {
  const std::string_view name = call.function.name();
  if (calls_lists(call.behaviour.role)) return "a display list may do more than draw";
  if (name == "glBitmap") return "glBitmap moves the raster position";
  if (name.starts_with("glArrayElement") || name.find("MeshTasks") != std::string_view::npos ||
      name.find("Bindless") != std::string_view::npos || name.starts_with("glBlitFramebufferLayer"))
    return std::string(name) + " cannot be repeated";
  return {};
}

std::optional<GLuint> named_target(const Invocation& call) {
  const std::string_view name = call.function.name();
  if (name.starts_with("glClearNamed")) return call.number(0);
  if (name.starts_with("glBlitNamed")) return call.number(1);
  return std::nullopt;
}

void repeat(const Invocation& call, const table::Driver& driver, GLuint scratch) {
  if (!named_target(call)) return static_cast<void>(call.invoke());
  if (call.behaviour.renders) {
    SavedArguments arguments;
    arguments.copy(call.frame, false);
    arguments.replace(0, scratch);
    return arguments.pass_to(call.real);
  }
  const auto edge = [&](std::size_t position) { return static_cast<GLint>(call.number(position)); };
  driver.gl.BlitNamedFramebuffer(call.number(0), scratch, edge(2), edge(3), edge(4), edge(5), edge(6),
                                 edge(7), edge(8), edge(9), call.number(10), call.number(11));
}

void Primitive::add(const Invocation& call) {
  if (!obstacle_.empty()) return;
  const std::string_view name = call.function.name();
  if (!describes_a_vertex(name))
    obstacle_ = std::string(name) + " between glBegin and glEnd cannot be repeated";
  if (steps_.size() == kMostSteps) obstacle_ = "there are too many calls between glBegin and glEnd";
  if (!obstacle_.empty()) return;
  Step& step = steps_.emplace_back();
  step.function = call.real;
  step.arguments.copy(call.frame, false);
  const auto parameters = call.function.parameters();
  if (parameters.empty() || parameters.back().form != Form::pointer) return;
  step.pointer = parameters.size() - 1;
  std::memcpy(step.data.data(), call.pointer<const void>(parameters.size() - 1), bytes_pointed_to(call));
}

void Primitive::repeat() const {
  for (const Step& step : steps_) {
    SavedArguments arguments = step.arguments;
    if (step.pointer) arguments.replace(*step.pointer, reinterpret_cast<std::uintptr_t>(step.data.data()));
    arguments.pass_to(step.function);
  }
}

}  // namespace glstatewatch::proof
