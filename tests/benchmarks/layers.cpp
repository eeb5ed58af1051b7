#include "layers.hpp"

#include <vector>

namespace {

constexpr int kImages = 12;

GLuint program = 0;
GLint tint = 0;
GLuint layout = 0;
GLuint vertices = 0;
GLuint images[kImages];

GLuint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

template <class Body>
void tidily(Body body) {
  const GLuint old_unit = integer(GL_ACTIVE_TEXTURE);
  glActiveTexture(GL_TEXTURE0);
  const GLuint old_image = integer(GL_TEXTURE_BINDING_2D);
  const GLuint old_program = integer(GL_CURRENT_PROGRAM);
  const GLuint old_layout = integer(GL_VERTEX_ARRAY_BINDING);
  const GLuint old_vertices = integer(GL_ARRAY_BUFFER_BINDING);
  const bool blended = glIsEnabled(GL_BLEND);
  GLint clip[4];
  glGetIntegerv(GL_SCISSOR_BOX, clip);
  glBindVertexArray(layout);
  glUseProgram(program);
  body();
  glScissor(clip[0], clip[1], clip[2], clip[3]);
  (blended ? glEnable : glDisable)(GL_BLEND);
  glBindBuffer(GL_ARRAY_BUFFER, old_vertices);
  glBindVertexArray(old_layout);
  glUseProgram(old_program);
  glBindTexture(GL_TEXTURE_2D, old_image);
  glActiveTexture(old_unit);
}

void draw_tinted(int number) {
  glUniform4f(tint, 0, static_cast<float>(number), 0, 1);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

[[gnu::noinline]] void switch_to(GLenum capability, bool on) {
  (on ? glEnable : glDisable)(capability);
  asm volatile("");
}

[[gnu::noinline]] void draw_branch(int first, int leaves) {
  if (leaves == 1) {
    glBindTexture(GL_TEXTURE_2D, images[first % kImages]);
    draw_tinted(first);
  } else {
    draw_branch(first, leaves / 2);
    draw_branch(first + (leaves / 2), leaves / 2);
  }
  asm volatile("");
}

void attach(GLenum stage, const char* source) {
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
}

}  // namespace

// With a program of the host's, `--auto` would take this library for a part of the host.
void layer_prepare() {
  program = glCreateProgram();
  attach(GL_VERTEX_SHADER,
         "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID / 2, 0, 1); }");
  attach(GL_FRAGMENT_SHADER,
         "#version 330\nuniform vec4 tint; out vec4 colour; void main() { colour = tint; }");
  glLinkProgram(program);
  tint = glGetUniformLocation(program, "tint");
  glGenVertexArrays(1, &layout);
  glGenTextures(kImages, images);
  tidily([] {
    for (const GLuint image : images) {
      glBindTexture(GL_TEXTURE_2D, image);
      glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 8, 8);
    }
    vertices = draw_new_mesh();
  });
}

void layer_sprites(int count) {
  tidily([count] {
    for (int sprite = 0; sprite < count; ++sprite) {
      glBindTexture(GL_TEXTURE_2D, images[sprite % kImages]);
      draw_tinted(sprite);
    }
  });
}

void layer_tree(int leaves) {
  tidily([leaves] { draw_branch(0, leaves); });
}

void layer_switched_shapes(int count) {
  tidily([count] {
    for (int shape = 0; shape < count; ++shape) {
      for (const GLenum capability : {GL_BLEND, GL_SCISSOR_TEST}) switch_to(capability, true);
      draw_tinted(shape);
      switch_to(GL_SCISSOR_TEST, false);
    }
  });
}

void layer_clipped_shapes(int count) {
  tidily([count] {
    for (int shape = 0; shape < count; ++shape) {
      glBindBuffer(GL_ARRAY_BUFFER, vertices);
      glVertexAttribPointer(0, 1 + (shape % 3), GL_FLOAT, GL_FALSE, 0, nullptr);
      glEnableVertexAttribArray(0);
      glBindTexture(GL_TEXTURE_2D, images[shape % kImages]);
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
      (shape % 3 == 0 ? glEnable : glDisable)(GL_BLEND);
      glScissor(shape % 20, 0, 4, 4);
      draw_tinted(shape);
      glDisableVertexAttribArray(0);
    }
  });
}

void layer_materials(int count) {
  tidily([count] {
    glActiveTexture(GL_TEXTURE1);
    const GLuint old_image = integer(GL_TEXTURE_BINDING_2D);
    for (int mesh = 0; mesh < count; ++mesh) {
      glUseProgram(program);
      for (int unit = 0; unit < 2; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, images[(mesh + unit) % kImages]);
      }
      draw_tinted(mesh);
    }
    glBindTexture(GL_TEXTURE_2D, old_image);
    glActiveTexture(GL_TEXTURE0);
  });
}

void layer_direct_materials(int count) {
  tidily([count] {
    for (int mesh = 0; mesh < count; ++mesh) {
      for (int unit = 0; unit < 2; ++unit)
        glBindTextureUnit(kFirstPlaneUnit + unit, images[(mesh + unit) % kImages]);
      draw_tinted(mesh);
    }
    glBindTextures(kFirstPlaneUnit, 2, nullptr);
  });
}

void layer_streamed_layouts(int count) {
  tidily([count] {
    for (int mesh = 0; mesh < count; ++mesh) {
      GLuint array = 0;
      glGenVertexArrays(1, &array);
      glBindVertexArray(array);
      glEnableVertexAttribArray(0);
      draw_tinted(mesh);
      glDeleteVertexArrays(1, &array);
    }
  });
}

void layer_listed_glyphs(int count) {
  static const GLuint kGlyph = [] {
    const GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glRectf(0, 0, 1, 1);
    glEndList();
    return list;
  }();
  for (int glyph = 0; glyph < count; ++glyph) {
    glPushMatrix();
    glTranslatef(static_cast<float>(glyph), 0, 0);
    glCallList(kGlyph);
    glPopMatrix();
  }
}

void layer_client_arrays(int count) {
  static constexpr float kPoints[8] = {};
  glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
  glBindBuffer(GL_ARRAY_BUFFER, 0);
  for (int shape = 0; shape < count; ++shape) {
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, kPoints + (shape % 2));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisableClientState(GL_VERTEX_ARRAY);
  }
  glPopClientAttrib();
  asm volatile("");
}

void layer_passes(int count) {
  static GLuint targets[2] = {};
  const GLuint old_target = integer(GL_DRAW_FRAMEBUFFER_BINDING);
  tidily([count] {
    for (int pass = 0; pass < count; ++pass) {
      GLuint& target = targets[pass % 2];
      const bool is_new = target == 0;
      if (is_new) glGenFramebuffers(1, &target);
      glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target);
      if (is_new) glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, images[pass % 2], 0);
      glClear(GL_COLOR_BUFFER_BIT);
      draw_tinted(pass);
    }
  });
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, old_target);
  asm volatile("");
}

void layer_label() {
  glPushAttrib(GL_ENABLE_BIT | GL_CURRENT_BIT);
  glEnable(GL_BLEND);
  immediate_square(1);
  glPopAttrib();
  asm volatile("");
}

void layer_icon() {
  const GLuint old_image = integer(GL_TEXTURE_BINDING_2D);
  glBindTexture(GL_TEXTURE_2D, images[1]);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glBindTexture(GL_TEXTURE_2D, old_image);
}

void layer_varied_icon() {
  static unsigned drawn = 0;
  const bool is_clipped = ++drawn % 3 == 0 && glIsEnabled(GL_SCISSOR_TEST) == GL_FALSE;
  if (is_clipped) glEnable(GL_SCISSOR_TEST);
  drawn % 2 == 0 ? layer_icon() : glDrawArrays(GL_TRIANGLES, 0, 3);
  if (is_clipped) glDisable(GL_SCISSOR_TEST);
  asm volatile("");  // No tail call, which would look like the host's.
}

void layer_careless_icon() {
  glBindTexture(GL_TEXTURE_2D, images[1]);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  asm volatile("");  // No tail call, which would look like the host's.
}

void layer_glyphs(int count, bool bind_each) {
  glPushAttrib(GL_TEXTURE_BIT | GL_CURRENT_BIT);
  for (int glyph = 0; glyph < count; ++glyph) {
    if (bind_each) glBindTexture(GL_TEXTURE_2D, images[glyph % kImages]);
    immediate_square(glyph);
  }
  glPopAttrib();
}

void layer_streamed_meshes(int count, bool keep_for_a_frame) {
  static std::vector<GLuint> kept;
  kept.resize(count);
  tidily([&] {
    for (GLuint& last : kept) {
      const GLuint mesh = draw_new_mesh();
      glDeleteBuffers(1, keep_for_a_frame ? &last : &mesh);
      last = mesh;
    }
  });
}

void layer_screenshot_settings() { glPixelStorei(GL_PACK_ROW_LENGTH, 64); }

void layer_video_planes() {
  const GLuint old_unit = integer(GL_ACTIVE_TEXTURE);
  for (int plane = 0; plane < kPlanes; ++plane) {
    glActiveTexture(GL_TEXTURE0 + kFirstPlaneUnit + plane);
    glBindTexture(GL_TEXTURE_2D, images[plane]);
  }
  glActiveTexture(old_unit);
}
