// Edits to the host's objects.
#include "scene.hpp"

using namespace scene;

GL_CASE(attribute_left_in_default_array, es) {
  GLSTATEWATCH_SCOPE("sdk");
  bind_new_buffer(GL_ARRAY_BUFFER);
  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 16, nullptr);
  glEnableVertexAttribArray(1);
  glBindBuffer(GL_ARRAY_BUFFER, 0);
}

GL_CASE(element_buffer_cleared_in_host_array, core) {
  bind_new_vertex_array();
  bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER);
  GLSTATEWATCH_SCOPE("sdk");
  bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
}

GL_CASE(unbound_array_edited_by_binding, core) {
  const GLuint hosts = bind_new_vertex_array();
  glBindVertexArray(0);
  GLSTATEWATCH_SCOPE("sdk");
  glBindVertexArray(hosts);
  glVertexAttribDivisor(2, 1);
  glBindVertexArray(0);
}

GL_CASE(unbound_array_edited_by_name, core) {
  GLuint hosts = 0;
  glCreateVertexArrays(1, &hosts);
  GLSTATEWATCH_SCOPE("sdk");
  glEnableVertexArrayAttrib(hosts, 3);
}

GL_CASE(filter_set_before_own_texture_is_bound, core) {
  const GLuint hosts = bind_new_texture();
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  GLSTATEWATCH_SCOPE("sdk");
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  bind_new_texture();
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glBindTexture(GL_TEXTURE_2D, hosts);
}

GL_CASE(unbound_texture_edited_by_name, core) {
  GLuint hosts = 0;
  glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &hosts);
  GLSTATEWATCH_SCOPE("sdk");
  glTextureParameteri(hosts, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
}

GL_CASE(unbound_texture_edited_on_es, es) {
  const GLuint hosts = bind_new_texture();
  glBindTexture(GL_TEXTURE_2D, 0);
  GLSTATEWATCH_SCOPE("sdk");
  glBindTexture(GL_TEXTURE_2D, hosts);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glBindTexture(GL_TEXTURE_2D, 0);
}

GL_CASE(host_texture_respecified, compat) {
  const GLuint hosts = bind_new_texture();
  allocate_texture(16, 8);
  glBindTexture(GL_TEXTURE_2D, 0);
  GLSTATEWATCH_SCOPE("sdk");
  glBindTexture(GL_TEXTURE_2D, hosts);
  allocate_texture(2, 2);
  glBindTexture(GL_TEXTURE_2D, 0);
}

GL_CASE(host_sampler_edited, core) {
  GLuint hosts = 0;
  glGenSamplers(1, &hosts);
  GLSTATEWATCH_SCOPE("sdk");
  glSamplerParameteri(hosts, GL_TEXTURE_COMPARE_FUNC, GL_GREATER);
}

GL_CASE(host_attachment_replaced, core) {
  const GLuint image = bind_new_texture();
  allocate_texture(4, 4);
  bind_new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, image, 0);
  GLSTATEWATCH_SCOPE("sdk");
  const GLuint own = bind_new_texture();
  allocate_texture(4, 4);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, own, 0);
  glBindTexture(GL_TEXTURE_2D, image);
}

GL_CASE(unbound_framebuffer_buffers_changed, core) {
  const GLenum both[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  GLuint hosts = 0;
  glCreateFramebuffers(1, &hosts);
  GLSTATEWATCH_SCOPE("sdk");
  glNamedFramebufferDrawBuffers(hosts, 2, both);
  glNamedFramebufferReadBuffer(hosts, GL_COLOR_ATTACHMENT1);
}

GL_CASE(host_texture_edited_from_sharing_context, core) {
  const GLuint hosts = bind_new_texture();
  make_current(create_context(context));
  GLSTATEWATCH_SCOPE("sdk");
  glTextureParameteri(hosts, GL_TEXTURE_MAX_LEVEL, 3);
}

// The SDK's texture 1 in an unrelated context does not make the host's texture 1 its own.
GL_CASE(same_name_in_another_share_group, core) {
  const GLuint hosts = bind_new_texture();
  make_current(create_context());
  GLSTATEWATCH_BEGIN("sdk");
  GLuint own = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &own);
  GLSTATEWATCH_END();
  cases::require(own == hosts, "both textures have one name");
  make_current(context);
  GLSTATEWATCH_SCOPE("sdk");
  glTextureParameteri(hosts, GL_TEXTURE_MAX_LEVEL, 3);
}

GL_CASE(labelled_objects, core) {
  glObjectLabel(GL_TEXTURE, bind_new_texture(), -1, "terrain");
  GLSTATEWATCH_SCOPE("sdk");
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 3);
  glObjectLabel(GL_TEXTURE, bind_new_texture(), 5, "atlas, cut short");
}

GL_CASE(clean_host_texture_put_back, core) {
  bind_new_texture();
  GLSTATEWATCH_SCOPE("sdk");
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
}

GL_CASE(clean_contents_are_not_compared, core) {
  const unsigned char bytes[16] = {1, 2, 3};
  bind_new_texture();
  allocate_texture(2, 2);
  bind_new_buffer(GL_ARRAY_BUFFER);
  const GLuint program = flat_program();
  GLSTATEWATCH_SCOPE("sdk");
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
  glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof bytes, bytes);
  glProgramUniform4f(program, glGetUniformLocation(program, "tint"), 1, 1, 1, 1);
}

GL_CASE(clean_own_texture_edited_from_sharing_context, core) {
  GLSTATEWATCH_BEGIN("sdk");
  GLuint own = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &own);
  GLSTATEWATCH_END();
  make_current(create_context(context));
  GLSTATEWATCH_SCOPE("sdk");
  glTextureParameteri(own, GL_TEXTURE_MAX_LEVEL, 3);
}

// The compatibility profile creates an object when an unused name is bound.
GL_CASE(clean_own_texture_made_by_binding, compat) {
  GLSTATEWATCH_SCOPE("sdk");
  glBindTexture(GL_TEXTURE_2D, 500);
  allocate_texture(2, 2);
  glBindTexture(GL_TEXTURE_2D, 0);
}
