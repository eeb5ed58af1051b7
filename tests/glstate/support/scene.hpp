// A fresh context, the library's view of it, and objects to bind.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "driver.hpp"
#include "glstate/glstate.hpp"
#include "headless_context.hpp"

// The profile that ctest chose for this run.
std::string profile_under_test();

// One line for each, so that a failure shows them all.
std::string text_of(const std::vector<glstate::Change>& changes);
std::string text_of(const std::vector<glstate::Result>& failures);

inline const void* offset(std::uintptr_t bytes) { return reinterpret_cast<const void*>(bytes); }

struct Scene : HeadlessContext {
  explicit Scene(std::string_view profile = profile_under_test());

  // Each makes a live object, and leaves the bindings as they were.
  [[nodiscard]] GLuint new_buffer() const;
  [[nodiscard]] GLuint new_texture(GLenum target = GL_TEXTURE_2D) const;
  [[nodiscard]] GLuint new_program() const;  // With one output for transform feedback, where there is any.
  [[nodiscard]] GLuint new_object(glstate::table::ObjectType type) const;

  // Returns the query's name.
  GLuint begin_query(GLenum target, GLuint stream = 0) const;  // NOLINT(modernize-use-nodiscard)
  void prepare_feedback() const;

  [[nodiscard]] std::string changes_since(const glstate::Snapshot& before) const {
    return text_of(diff(before, capture(context)));
  }

  glstate::Context context;
  const glstate::table::Driver& driver = *context.driver();
  GladGLContext gl;  // All of GL, where the driver has only what the library calls.
};

// Fails a test that ends with a GL error or a debug message.
struct GlTest : testing::Test, Scene {
  using Scene::Scene;
  void TearDown() override { EXPECT_EQ(complaints(), ""); }
};
