#include "readings.hpp"

#include "scene.hpp"

using namespace scene;

namespace oracle {
namespace {

struct Token {
  const char* name;
  GLenum number;
  int size = 1;
};
#define TOKEN(name, ...) \
  Token { #name, name __VA_OPT__(, ) __VA_ARGS__ }

const Token kEverywhere[] = {TOKEN(GL_DEPTH_TEST),
                             TOKEN(GL_CULL_FACE),
                             TOKEN(GL_STENCIL_TEST),
                             TOKEN(GL_DITHER),
                             TOKEN(GL_POLYGON_OFFSET_FILL),
                             TOKEN(GL_BLEND_COLOR, 4),
                             TOKEN(GL_COLOR_CLEAR_VALUE, 4),
                             TOKEN(GL_DEPTH_FUNC),
                             TOKEN(GL_DEPTH_WRITEMASK),
                             TOKEN(GL_CULL_FACE_MODE),
                             TOKEN(GL_FRONT_FACE),
                             TOKEN(GL_LINE_WIDTH),
                             TOKEN(GL_POLYGON_OFFSET_FACTOR),
                             TOKEN(GL_POLYGON_OFFSET_UNITS),
                             TOKEN(GL_STENCIL_FUNC),
                             TOKEN(GL_STENCIL_REF),
                             TOKEN(GL_STENCIL_VALUE_MASK),
                             TOKEN(GL_STENCIL_FAIL),
                             TOKEN(GL_STENCIL_BACK_FUNC),
                             TOKEN(GL_STENCIL_BACK_REF),
                             TOKEN(GL_STENCIL_BACK_VALUE_MASK),
                             TOKEN(GL_STENCIL_BACK_FAIL),
                             TOKEN(GL_UNPACK_ALIGNMENT),
                             TOKEN(GL_UNPACK_SKIP_ROWS),
                             TOKEN(GL_PACK_ROW_LENGTH),
                             TOKEN(GL_ACTIVE_TEXTURE),
                             TOKEN(GL_CURRENT_PROGRAM),
                             TOKEN(GL_ARRAY_BUFFER_BINDING),
                             TOKEN(GL_PIXEL_PACK_BUFFER_BINDING),
                             TOKEN(GL_UNIFORM_BUFFER_BINDING),
                             TOKEN(GL_VERTEX_ARRAY_BINDING),
                             TOKEN(GL_DRAW_FRAMEBUFFER_BINDING),
                             TOKEN(GL_READ_FRAMEBUFFER_BINDING),
                             TOKEN(GL_RENDERBUFFER_BINDING)};

const Token kFixedFunction[] = {TOKEN(GL_LIGHTING),
                                TOKEN(GL_FOG),
                                TOKEN(GL_SHADE_MODEL),
                                TOKEN(GL_CURRENT_COLOR, 4),
                                TOKEN(GL_MATRIX_MODE),
                                TOKEN(GL_MODELVIEW_MATRIX, 16),
                                TOKEN(GL_PROJECTION_MATRIX, 16),
                                TOKEN(GL_MODELVIEW_STACK_DEPTH),
                                TOKEN(GL_PROJECTION_STACK_DEPTH),
                                TOKEN(GL_ATTRIB_STACK_DEPTH),
                                TOKEN(GL_CLIENT_ATTRIB_STACK_DEPTH)};

const Token kPerDrawBuffer[] = {TOKEN(GL_BLEND_SRC_RGB),      TOKEN(GL_BLEND_DST_RGB),
                                TOKEN(GL_BLEND_SRC_ALPHA),    TOKEN(GL_BLEND_DST_ALPHA),
                                TOKEN(GL_BLEND_EQUATION_RGB), TOKEN(GL_BLEND_EQUATION_ALPHA),
                                TOKEN(GL_COLOR_WRITEMASK, 4)};

using Readings = std::vector<Reading>;

std::vector<double> plain(const Token& token) {
  GLfloat values[16] = {};
  glGetFloatv(token.number, values);
  return {values, values + token.size};
}

std::vector<double> indexed(const Token& token, GLuint index) {
  GLint values[4] = {};
  glGetIntegeri_v(token.number, index, values);
  return {values, values + token.size};
}

template <class Getter>
std::vector<double> parameter(Getter get, GLuint of, const Token& token) {
  GLint value = 0;
  get(of, token.number, &value);
  return {static_cast<double>(value)};
}

void read_draw_buffers_and_viewports(Readings& all) {
  const auto flag = [](GLenum name, int index) { return std::vector<double>(1, glIsEnabledi(name, index)); };
  const int buffers = integer(GL_MAX_DRAW_BUFFERS);
  for (int index = 0; index < buffers; ++index) {
    all.push_back({"GL_BLEND", index, buffers, "", 0, flag(GL_BLEND, index)});
    for (const Token& token : kPerDrawBuffer)
      all.push_back({token.name, index, buffers, "", 0, indexed(token, index)});
  }
  const int viewports = integer(GL_MAX_VIEWPORTS);
  for (int index = 0; index < viewports; ++index) {
    all.push_back({"GL_SCISSOR_TEST", index, viewports, "", 0, flag(GL_SCISSOR_TEST, index)});
    for (const Token& token : {TOKEN(GL_VIEWPORT, 4), TOKEN(GL_SCISSOR_BOX, 4)})
      all.push_back({token.name, index, viewports, "", 0, indexed(token, index)});
  }
}

void read_units_and_binding_points(Readings& all) {
  const GLenum active = integer(GL_ACTIVE_TEXTURE);
  for (int index = 0; index < static_cast<int>(kFew); ++index) {
    glActiveTexture(GL_TEXTURE0 + index);
    for (const Token& token :
         {TOKEN(GL_TEXTURE_BINDING_2D), TOKEN(GL_TEXTURE_BINDING_3D), TOKEN(GL_SAMPLER_BINDING)})
      all.push_back({token.name, index, 0, "", 0, plain(token)});
    const Token point = TOKEN(GL_UNIFORM_BUFFER_BINDING);
    all.push_back({point.name, index, 0, "", 0, indexed(point, index)});
    GLfloat current[4] = {};
    glGetVertexAttribfv(index + 1, GL_CURRENT_VERTEX_ATTRIB, current);
    all.push_back({"GL_CURRENT_VERTEX_ATTRIB", index + 1, 0, "", 0, {current, current + 4}});
  }
  glActiveTexture(active);
}

void read_objects(Readings& all) {
  const GLuint texture = integer(GL_TEXTURE_BINDING_2D);
  const GLuint array = integer(GL_VERTEX_ARRAY_BINDING);
  for (GLuint name = 0; name <= kFew; ++name) {
    glBindTexture(GL_TEXTURE_2D, name);
    for (const Token& token : {TOKEN(GL_TEXTURE_MAG_FILTER), TOKEN(GL_TEXTURE_WRAP_S)})
      all.push_back(
          {token.name, -1, 0, "texture", name, parameter(glGetTexParameteriv, GL_TEXTURE_2D, token)});
    if (name == 0) continue;
    const Token comparison = TOKEN(GL_TEXTURE_COMPARE_FUNC);
    all.push_back(
        {comparison.name, -1, 0, "sampler", name, parameter(glGetSamplerParameteriv, name, comparison)});
    glBindVertexArray(name);
    const Token elements = TOKEN(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    all.push_back({elements.name, -1, 0, "vertex_array", name, plain(elements)});
    for (int index = 0; index < static_cast<int>(kFew); ++index) {
      for (const Token& token :
           {TOKEN(GL_VERTEX_ATTRIB_ARRAY_ENABLED), TOKEN(GL_VERTEX_ATTRIB_ARRAY_DIVISOR)})
        all.push_back(
            {token.name, index, 0, "vertex_array", name, parameter(glGetVertexAttribiv, index, token)});
    }
  }
  glBindTexture(GL_TEXTURE_2D, texture);
  glBindVertexArray(array);
}

void print_values(const char* key, const Reading& reading) {
  std::printf(R"(, "%s": [)", key);
  const char* separator = "";
  for (const double value : reading.values) {
    std::printf("%s%.17g", separator, value);
    separator = ", ";
  }
  std::printf("]");
}

}  // namespace

std::vector<Reading> read_state() {
  Readings all;
  for (const Token& token : kEverywhere) all.push_back({token.name, -1, 0, "", 0, plain(token)});
  if (profile() == Profile::compat) {
    for (const Token& token : kFixedFunction) all.push_back({token.name, -1, 0, "", 0, plain(token)});
  }
  read_draw_buffers_and_viewports(all);
  read_units_and_binding_points(all);
  read_objects(all);
  cases::require(glGetError() == GL_NO_ERROR, "every getter succeeds");
  return all;
}

void print_differences(const char* region, int frame, const std::vector<Reading>& before) {
  const std::vector<Reading> after = read_state();
  for (std::size_t at = 0; at < before.size(); ++at) {
    const Reading& old = before[at];
    if (old.values == after[at].values) continue;
    std::printf(R"({"region": "%s", "frame": %d, "state": "%s", "index": %d, "siblings": %d, )", region,
                frame, old.state, old.index, old.siblings);
    std::printf(R"("object_type": "%s", "object": %u)", old.object_type, old.object);
    print_values("before", old);
    print_values("after", after[at]);
    std::puts("}");
  }
}

}  // namespace oracle
