// One party writes into the other's textures, buffers and programs.
#include <cstring>

#include "pair.hpp"

using namespace pair;

namespace {

// The host shows what is bound, and is right if that stays red.
template <class Body>
void show_after(Paint paint, Body body) {
  const GLuint shader = program(paint);
  glUseProgram(shader);
  if (paint == Paint::uniform) tint(kRed);
  while (next_frame()) {
    sdk(body);
    draw(shader);
  }
  judge(pixel() == kRed);
}

// Six red vertices, of which the host draws three.
void bind_red_vertices() {
  const GLuint colours[] = {kRed, kRed, kRed, kRed, kRed, kRed};
  scene::bind_new_buffer(GL_ARRAY_BUFFER);
  glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof colours, colours);
  glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, nullptr);
  glEnableVertexAttribArray(0);
}

constexpr GLuint kGreens[] = {kGreen, kGreen, kGreen};

}  // namespace

PAIR(upload_lands_in_hosts_texture) {
  const GLuint other = texture(kBlue);
  const GLuint shown = texture(kRed);
  show_after(Paint::texture, [&] {
    if (!broken()) glBindTexture(GL_TEXTURE_2D, other);
    upload(kGreen);
    if (!broken()) glBindTexture(GL_TEXTURE_2D, shown);
  });
}

PAIR(upload_beside_hosts_texel) {
  texture(0);
  upload(kRed);
  show_after(Paint::texture, [] { upload(kGreen, broken() ? 0 : 1); });
}

PAIR(upload_that_gl_accepts) {
  texture(kRed);
  show_after(Paint::texture, [] {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, broken() ? 1 : 3, 1, GL_RGBA, GL_UNSIGNED_BYTE, kGreens);
    glGetError();
  });
}

PAIR(copy_lands_in_hosts_texture) {
  texture(kRed);
  const GLuint green = program(kGreen);
  show_after(Paint::texture, [&] {
    draw_politely(green);
    if (broken()) glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1);
  });
}

PAIR(host_uploads_again_or_not) {
  texture(kRed);
  const GLuint shader = program(Paint::texture);
  while (next_frame()) {
    sdk([] { upload(kGreen); });
    if (!broken()) upload(kRed);
    draw(shader);
  }
  judge(pixel() == kRed);
}

PAIR(texture_made_late) {
  while (next_frame()) {
    if (frame() == 0) texture(kRed);
    sdk([] { broken() && frame() == 2 ? upload(kGreen) : glFlush(); });
    static const GLuint kShader = program(Paint::texture);
    draw(kShader);
  }
  judge(pixel() == kRed);
}

PAIR(host_copies_by_name) {
  const GLuint copy = texture(0);
  const GLuint source = texture(0);
  glTextureSubImage2D(source, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &kRed);
  while (next_frame()) {
    sdk([] { upload(kGreen, broken() ? 0 : 1); });
    glCopyImageSubData(source, GL_TEXTURE_2D, 0, 0, 0, 0, copy, GL_TEXTURE_2D, 0, 0, 0, 0, 1, 1, 1);
  }
  framebuffer(copy);
  judge(pixel() == kRed);
}

PAIR(vertex_range) {
  bind_red_vertices();
  show_after(Paint::attribute, [] { glBufferSubData(GL_ARRAY_BUFFER, broken() ? 0 : 12, 12, kGreens); });
}

PAIR(mapped_for_writing) {
  bind_red_vertices();
  show_after(Paint::attribute, [] {
    void* bytes = glMapBufferRange(GL_ARRAY_BUFFER, 0, 12, broken() ? GL_MAP_WRITE_BIT : GL_MAP_READ_BIT);
    if (broken()) std::memcpy(bytes, kGreens, sizeof kGreens);
    glUnmapBuffer(GL_ARRAY_BUFFER);
  });
}

PAIR(uniform_block_range) {
  const GLuint block = scene::bind_new_buffer(GL_UNIFORM_BUFFER);
  glBufferSubData(GL_UNIFORM_BUFFER, 0, 4, &kRed);
  glBindBufferRange(GL_UNIFORM_BUFFER, 0, block, 0, 16);
  show_after(Paint::block, [] { glBufferSubData(GL_UNIFORM_BUFFER, broken() ? 0 : 16, 4, &kGreen); });
}

PAIR(indices_of_hosts_array) {
  const GLubyte triangle[] = {0, 1, 2};
  scene::bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER);
  glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, 3, triangle);
  glUseProgram(program(kRed));
  while (next_frame()) {
    sdk([] { glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, broken() ? 0 : 3, 3, "\0\0"); });
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, nullptr);
  }
  judge(pixel() == kRed);
}

PAIR(uniform_that_host_set) {
  show_after(Paint::uniform, [] { broken() ? tint(kGreen) : glUniform1f(1, 0); });
}

PAIR(host_uploads_into_sdks_texture) {
  const GLuint own = texture(kRed);
  const GLuint shader = program(Paint::texture);
  GLuint atlas = 0;
  sdk([&] { atlas = texture(kGreen); });
  while (next_frame()) {
    if (!broken()) glBindTexture(GL_TEXTURE_2D, own);
    upload(kRed);
    sdk([&] {
      glBindTexture(GL_TEXTURE_2D, atlas);
      draw_politely(shader);
    });
  }
  judge(pixel() == kGreen);
}
