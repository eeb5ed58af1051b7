// The C API.
#include "glstate/glstate.h"
#include "scene.hpp"

namespace {

struct FromC : GlTest {
  ~FromC() override {
    glstate_selection_release(selection);
    glstate_context_release(plain);
  }

  // What stays changed when `change` runs between a capture of the selection and its restore.
  template <class Change>
  std::string left_by(Change change) {
    const glstate::Snapshot before = capture(context);
    glstate_snapshot* snapshot = glstate_capture_selection(plain, selection);
    change();
    EXPECT_EQ(glstate_restore(plain, snapshot), 0);
    glstate_snapshot_release(snapshot);
    return changes_since(before);
  }

  glstate_context* plain = glstate_context_create(eglGetProcAddress);
  glstate_selection* selection = glstate_selection_create();
};

TEST_F(FromC, CapturesAndRestores) {
  const GLuint texture = new_texture();
  gl.BindTexture(GL_TEXTURE_2D, texture);
  glstate_snapshot* snapshot = glstate_capture(plain);
  gl.Enable(GL_BLEND);
  EXPECT_EQ(glstate_restore(plain, snapshot), 0);
  EXPECT_FALSE(gl.IsEnabled(GL_BLEND));
  gl.DeleteTextures(1, &texture);
  EXPECT_EQ(glstate_restore(plain, snapshot), 1);
  EXPECT_EQ(glstate_restore(plain, nullptr), -1);
  EXPECT_EQ(glstate_restore(nullptr, snapshot), -1);
  EXPECT_EQ(glstate_capture(nullptr), nullptr);
  glstate_snapshot_release(snapshot);
}

TEST_F(FromC, ASelectionCoversWhatWasAddedAndNotRemoved) {
  ASSERT_EQ(glstate_selection_add_group(selection, "blend"), 0);
  ASSERT_EQ(glstate_selection_add_state(selection, "GL_DEPTH_FUNC"), 0);
  ASSERT_EQ(glstate_selection_remove_state(selection, "blend"), 0);
  EXPECT_EQ(left_by([&] {
              gl.Enable(GL_BLEND);
              gl.BlendFunc(GL_ONE, GL_ONE);
              gl.DepthFunc(GL_EQUAL);
              gl.Enable(GL_CULL_FACE);
            }),
            "GL_BLEND: false -> true\nGL_CULL_FACE: false -> true\n");

  ASSERT_EQ(glstate_selection_add_group(selection, "everything"), 0);
  ASSERT_EQ(glstate_selection_remove_group(selection, "depth"), 0);
  EXPECT_EQ(left_by([&] {
              gl.Disable(GL_BLEND);
              gl.DepthFunc(GL_EQUAL);
            }),
            "GL_DEPTH_FUNC: GL_LESS -> GL_EQUAL\n");
}

TEST_F(FromC, EachRangeNarrowsItsOwnState) {
  gl.BindVertexArray(new_object(glstate::table::ObjectType::vertex_array));
  glstate_selection_add_group(selection, "everything");
  glstate_selection_units(selection, 1, 2);
  glstate_selection_attributes(selection, 2, 2);
  glstate_selection_binding_points(selection, 3, 2);
  const GLuint texture = new_texture();
  const GLuint buffer = new_buffer();
  const auto change = [&](GLuint unit, GLuint attribute, GLuint point) {
    return left_by([&] {
      gl.ActiveTexture(GL_TEXTURE0 + unit);
      gl.BindTexture(GL_TEXTURE_2D, texture);
      gl.EnableVertexAttribArray(attribute);
      gl.BindBufferBase(GL_UNIFORM_BUFFER, point, buffer);
    });
  };
  EXPECT_EQ(change(1, 2, 3) + change(2, 3, 4), "");
  const std::string left = change(3, 4, 5);
  for (const char* line :
       {"GL_TEXTURE_BINDING_2D[3]", "GL_VERTEX_ATTRIB_ARRAY_ENABLED[4]", "GL_UNIFORM_BUFFER_BINDING[5]"})
    EXPECT_NE(left.find(line), std::string::npos) << left;
}

TEST_F(FromC, TheFirstIndexCanStandForAll) {
  gl.Enablei(GL_BLEND, 1);
  glstate_selection_add_group(selection, "blend");
  EXPECT_EQ(left_by([] {}), "");
  glstate_selection_first_index_only(selection);
  EXPECT_EQ(left_by([&] { gl.Enable(GL_BLEND); }), "GL_BLEND[1]: true -> false\n");
}

TEST_F(FromC, ResetsASelection) {
  gl.Enable(GL_BLEND);
  gl.Enable(GL_CULL_FACE);
  glstate_selection_add_group(selection, "blend");
  EXPECT_EQ(glstate_reset_to_defaults(plain, selection), 0);
  EXPECT_FALSE(gl.IsEnabled(GL_BLEND));
  EXPECT_TRUE(gl.IsEnabled(GL_CULL_FACE));
}

TEST_F(FromC, UnknownNamesAndNullsAreRefused) {
  EXPECT_EQ(glstate_selection_add_group(selection, "GL_BLEND"), -1);
  EXPECT_EQ(glstate_selection_add_state(selection, "textures"), -1);
  EXPECT_EQ(glstate_selection_remove_group(selection, nullptr), -1);
  EXPECT_EQ(glstate_selection_remove_state(nullptr, "blend"), -1);
  EXPECT_EQ(glstate_capture_selection(plain, nullptr), nullptr);
  EXPECT_EQ(glstate_reset_to_defaults(nullptr, selection), -1);
  EXPECT_EQ(left_by([&] { gl.Enable(GL_BLEND); }), "GL_BLEND: false -> true\n");
}

}  // namespace
