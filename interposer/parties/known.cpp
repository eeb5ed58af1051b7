#include "parties/known.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "process/patterns.hpp"
#include "support/options.hpp"

namespace glstatewatch::parties {
namespace {

struct TableLine {
  std::string_view party;
  std::string_view globs;  // As --party takes them, between spaces.
};

// docs/parties.md repeats this, and a test holds the two together.
constexpr TableLine kKnownCode[]{
    // GL itself, with GLU and GLEW; loaders; and what opens windows.
    {kHelper, "libGL* libEGL* libOpenGL.* *_dri.so libgallium* libnvidia-*"},
    {kHelper, "libepoxy.* libglad* libglbinding* libffi.*"},
    {kHelper, "libSDL2-* libSDL3.* libSDL-* libglfw* libglut.* libwaffle-* libSOIL*"},
    {kHelper, "QOpenGLFunctions*::*() QOpenGLExtraFunctions::*() QOpenGLShader*::*() QOpenGLBuffer::*()"},
    {kHelper, "QOpenGLTexture::*() QOpenGLVertexArrayObject::*() QOpenGLFramebufferObject::*()"},
    {kInterpreter,
     "python[0-9]* libpython* *.cpython-* *.abi3.so java libjvm.* liblwjgl* libjogl* libjnidispatch*"},
    {"Qt", "libQt[56]* libq*-integration.so QPainter::*()"},
    {"GTK", "libgtk-* libgdk-* libgsk-*"},
    {"GStreamer", "libgst*"},
    {"SDL_Renderer", "SDL_Render*() SDL_*Renderer() SDL_*Texture*() SDL_SetRenderTarget()"},
    {"Dear ImGui", "ImGui_ImplOpenGL*() ImGui_Impl*GL3_*()"},
    {"NanoVG", "nvg[A-Z]*()"},
    {"Nuklear", "nk_*_render() nk_*_device_create()"},
};

const std::vector<KnownRule>& known_rules() {
  static const auto& kRules = *[] {
    auto* rules = new std::vector<KnownRule>;
    for (const report::PartyRule& rule : options().party_rules) rules->push_back({rule, true});
    for (const TableLine& line : kKnownCode) {
      for (const auto glob : std::views::split(line.globs, ' ')) {
        const std::string text = std::string(line.party) + '=' + std::string(glob.begin(), glob.end());
        rules->push_back({report::parse_party_rule(text).value(), false});
      }
    }
    return rules;
  }();
  return kRules;
}

template <class Matches>
const KnownRule* first_rule(Matches matches) {
  const auto found = std::ranges::find_if(known_rules(), matches);
  return found == known_rules().end() ? nullptr : &*found;
}

}  // namespace

const KnownRule* rule_for_module(const Module& module) {
  return first_rule(
      [&](const KnownRule& rule) { return !rule.names_functions && library_matches(rule.glob, module); });
}

const KnownRule* rule_for_function(const std::string& plain_name) {
  return first_rule(
      [&](const KnownRule& rule) { return rule.names_functions && function_matches(rule.glob, plain_name); });
}

}  // namespace glstatewatch::parties
