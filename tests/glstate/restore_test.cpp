// The hazards of reading state and of writing it back, one to a test.
#include <gmock/gmock.h>

#include <stdexcept>

#include "scene.hpp"

namespace {

using namespace glstate;
using table::ObjectType;
using testing::HasSubstr;

// These run on every profile, and the suites below on their own.
using Restore = GlTest;
struct Compatibility : GlTest {
  Compatibility() : GlTest("compat") {}
};

std::vector<Problem> problems_of(const std::vector<Result>& failures) {
  std::vector<Problem> problems;
  problems.reserve(failures.size());
  for (const Result& failure : failures) problems.push_back(failure.problem);
  return problems;
}

// Captures, runs the change, restores, and expects all to be as it was.
template <class Change>
void expect_undone(const Scene& scene, Change change, const Selection& selection = Selection::everything()) {
  const Snapshot everything = capture(scene.context);
  const Snapshot before = capture(scene.context, selection);
  change();
  EXPECT_NE(capture(scene.context).words, everything.words);
  EXPECT_EQ(text_of(restore(scene.context, before)), "");
  EXPECT_EQ(scene.changes_since(everything), "");
}

TEST_F(Restore, LeavesAPendingErrorAlone) {
  gl.DepthFunc(GL_TEXTURE_2D);
  const Context made_later(eglGetProcAddress);
  expect_undone(*this, [&] { gl.Enable(GL_BLEND); });
  reset_to_defaults(made_later, Selection::everything());
  EXPECT_EQ(gl.GetError(), GL_INVALID_ENUM);
  EXPECT_THAT(complaints(), testing::MatchesRegex("[^\n]*glDepth[^\n]*\n"));
}

TEST_F(Restore, NeverRevivesADeletedName) {
  const GLuint texture = new_texture(), buffer = new_buffer(), sampler = new_object(ObjectType::sampler);
  const GLuint framebuffer = new_object(ObjectType::framebuffer),
               array = new_object(ObjectType::vertex_array);
  gl.BindTexture(GL_TEXTURE_2D, texture);
  gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
  gl.BindSampler(0, sampler);
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  gl.BindVertexArray(array);
  const Snapshot before = capture(context);
  gl.BindTexture(GL_TEXTURE_2D, new_texture());
  gl.DeleteTextures(1, &texture);
  gl.DeleteBuffers(1, &buffer);
  gl.DeleteSamplers(1, &sampler);
  gl.DeleteFramebuffers(1, &framebuffer);
  gl.DeleteVertexArrays(1, &array);
  const StateBlock undo = StateBlock::undoing(diff(before, capture(context)));

  const std::vector<Result> failures = restore(context, before);
  EXPECT_EQ(problems_of(failures), std::vector(5, Problem::deleted_name));
  EXPECT_THAT(text_of(failures), HasSubstr("GL_TEXTURE_BINDING_2D[0]: the object that it named was deleted"));
  EXPECT_EQ(undo.apply(context).problem, Problem::deleted_name);
  EXPECT_EQ(driver.integer(GL_TEXTURE_BINDING_2D), 0U);
  EXPECT_FALSE(gl.IsTexture(texture) || gl.IsBuffer(buffer) || gl.IsSampler(sampler) ||
               gl.IsFramebuffer(framebuffer) || gl.IsVertexArray(array));
}

TEST_F(Restore, ASmallGuardNeverRevivesADeletedName) {
  const GLuint buffer = new_buffer();
  gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
  Guard guard(context, Id::array_buffer_binding);
  gl.BindBuffer(GL_ARRAY_BUFFER, new_buffer());
  gl.DeleteBuffers(1, &buffer);
  EXPECT_EQ(problems_of(guard.restore()), std::vector{Problem::deleted_name});
  EXPECT_FALSE(gl.IsBuffer(buffer));
  EXPECT_EQ(driver.integer(GL_ARRAY_BUFFER_BINDING), 0U);
}

TEST_F(Restore, AProgramFlaggedForDeletionLivesUntilAnotherIsUsed) {
  const GLuint program = new_program();
  gl.UseProgram(program);
  gl.DeleteProgram(program);
  {
    Guard guard(context, Group::program);
    EXPECT_EQ(text_of(guard.restore()), "");
  }
  EXPECT_TRUE(gl.IsProgram(program));
  Guard guard(context, Group::program);
  gl.UseProgram(new_program());
  EXPECT_EQ(problems_of(guard.restore()), std::vector{Problem::deleted_name});
}

TEST_F(Restore, UnbindsAPipelineBehindAProgram) {
  gl.UseProgram(new_program());
  expect_undone(*this, [&] {
    GLuint pipeline = 0;
    gl.GenProgramPipelines(1, &pipeline);
    gl.BindProgramPipeline(pipeline);
  });
}

TEST_F(Restore, ABindingPointKeepsItsRangeAndTheGenericBinding) {
  gl.BindBufferRange(GL_UNIFORM_BUFFER, 1, new_buffer(), 256, 512);
  gl.BindBufferBase(GL_UNIFORM_BUFFER, 2, new_buffer());
  const GLuint generic = new_buffer();
  gl.BindBuffer(GL_UNIFORM_BUFFER, generic);
  const auto change = [&] {
    gl.BindBufferBase(GL_UNIFORM_BUFFER, 1, generic);
    gl.BindBufferRange(GL_UNIFORM_BUFFER, 2, generic, 256, 256);
  };
  expect_undone(*this, change, Group::indexed_buffers);
}

TEST_F(Restore, ContentsGoBackIntoTheirOwnObject) {
  const GLuint array = new_object(ObjectType::vertex_array), other = new_object(ObjectType::vertex_array);
  const GLuint indices = new_buffer(), other_indices = new_buffer();
  gl.BindVertexArray(array);
  gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
  {
    const Guard guard(context, Group::vertex_array_contents);
    gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    gl.BindVertexArray(other);
    gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, other_indices);
  }
  EXPECT_EQ(driver.integer(GL_VERTEX_ARRAY_BINDING), other);
  EXPECT_EQ(driver.integer(GL_ELEMENT_ARRAY_BUFFER_BINDING), other_indices);
  gl.BindVertexArray(array);
  EXPECT_EQ(driver.integer(GL_ELEMENT_ARRAY_BUFFER_BINDING), indices);
}

TEST_F(Restore, BindingAnotherObjectIsOneChange) {
  const Snapshot before = capture(context);
  const GLuint framebuffer = new_object(ObjectType::framebuffer);
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, new_texture(), 0);
  EXPECT_EQ(changes_since(before), "GL_DRAW_FRAMEBUFFER_BINDING: 0 -> " + std::to_string(framebuffer) + "\n");
}

TEST_F(Restore, AFramebufferDoesNotHideOrFakeOtherState) {
  gl.StencilFunc(GL_EQUAL, 5, 0xF);
  gl.ClearColor(2, -1, 0.5F, 1);
  gl.BlendColor(2, -1, 0.5F, 1);
  const Snapshot on_window = capture(context, Group::stencil | Group::clear | Group::blend);
  gl.BindFramebuffer(GL_FRAMEBUFFER, new_object(ObjectType::framebuffer));
  gl.BindRenderbuffer(GL_RENDERBUFFER, new_object(ObjectType::renderbuffer));
  gl.RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA16F, 4, 4);
  gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                             driver.integer(GL_RENDERBUFFER_BINDING));
  gl.Clear(GL_COLOR_BUFFER_BIT);
  EXPECT_EQ(changes_since(on_window), "");
  {
    const Guard guard(context, Group::stencil);
    gl.StencilFunc(GL_ALWAYS, 1, 0xFF);
  }
  gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
  EXPECT_EQ(driver.integer(GL_STENCIL_REF), 5U);
  EXPECT_EQ(get(context, Id::color_clear_value), Value(2, -1, 0.5, 1));
}

TEST_F(Restore, EndsFeedbackBeforeItChangesTheProgram) {
  gl.UseProgram(new_program());
  expect_undone(*this, [&] {
    prepare_feedback();
    gl.BeginTransformFeedback(GL_POINTS);
  });
}

TEST_F(Restore, SaysWhenFeedbackBlocksTheProgram) {
  Guard guard(context, Group::program);
  prepare_feedback();
  gl.BeginTransformFeedback(GL_POINTS);
  EXPECT_EQ(problems_of(guard.restore()), std::vector{Problem::blocked});
  gl.EndTransformFeedback();
}

TEST_F(Restore, ResumesTheHostsFeedbackWithItsOwnProgram) {
  const GLuint other = new_program();
  prepare_feedback();
  gl.BeginTransformFeedback(GL_POINTS);
  expect_undone(*this, [&] {
    gl.PauseTransformFeedback();
    gl.UseProgram(other);
    gl.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, new_object(ObjectType::transform_feedback));
  });
  gl.EndTransformFeedback();
}

TEST_F(Restore, DoesNotResumeFeedbackWithAnotherProgram) {
  const GLuint other = new_program();
  prepare_feedback();
  gl.BeginTransformFeedback(GL_POINTS);
  Guard guard(context, Group::transform_feedback);
  gl.PauseTransformFeedback();
  gl.UseProgram(other);
  EXPECT_EQ(problems_of(guard.restore()), std::vector{Problem::blocked});
  gl.EndTransformFeedback();
}

TEST_F(Restore, EndsWhatWasLeftOpenButCannotBeginAgain) {
  begin_query(GL_ANY_SAMPLES_PASSED);
  gl.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "host");
  expect_undone(*this, [&] {
    begin_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    gl.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "left");
    gl.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "open");
  });
  Guard guard(context);
  gl.EndQuery(GL_ANY_SAMPLES_PASSED);
  gl.PopDebugGroup();
  EXPECT_EQ(problems_of(guard.restore()), std::vector(2, Problem::already_ended));
  gl.PopDebugGroup();  // The host's own pop still works.
}

TEST_F(Restore, KeepsIndicesApart) {
  gl.Enablei(GL_BLEND, 2);
  gl.BlendFunci(1, GL_SRC_ALPHA, GL_ONE);
  gl.ViewportIndexedf(3, 0.5F, 1.25F, 10.5F, 20);
  const auto change = [&] {
    gl.Enable(GL_BLEND);
    gl.BlendFunc(GL_ZERO, GL_ONE);
    gl.Viewport(0, 0, 1, 1);
  };
  expect_undone(*this, change);
  const Snapshot before = capture(context);
  {
    const Guard guard(context, Group::blend | Group::viewport);
    change();
  }
  EXPECT_EQ(changes_since(before), "");
  EXPECT_EQ(before.get(Id::viewport, 3), Value(0.5, 1.25, 10.5, 20));
}

TEST_F(Restore, PolygonOffsetKeepsItsClamp) {
  gl.PolygonOffsetClamp(1, 2, 3);
  expect_undone(*this, [&] { gl.PolygonOffset(1, 2); });
  expect_undone(*this, [&] { gl.PolygonOffsetClamp(4, 5, 3); }, Id::polygon_offset_factor);
}

TEST_F(Restore, AnAdvancedBlendEquation) {
  gl.BlendEquation(GL_MULTIPLY_KHR);
  expect_undone(*this, [&] { gl.BlendEquationSeparate(GL_MIN, GL_MAX); });
}

TEST_F(Restore, ValuesThatAnIntegerGetterWouldSpoil) {
  gl.StencilMask(~0U);
  gl.VertexAttribI4ui(1, 1, 0x7F800001, 0x80000000, ~0U);
  expect_undone(*this, [&] {
    gl.StencilMask(1);
    gl.VertexAttrib4f(1, 0, 0, 0, 1);
  });
  EXPECT_EQ(get(context, Id::stencil_writemask), Value(~0U));
  std::array<GLuint, 4> attribute{};
  gl.GetVertexAttribIuiv(1, GL_CURRENT_VERTEX_ATTRIB, attribute.data());
  EXPECT_THAT(attribute, testing::ElementsAre(1, 0x7F800001, 0x80000000, ~0U));
}

TEST_F(Restore, AGuardRestoresOnAnExceptionAndOnlyOnce) {
  const auto draw = [&] {
    const Guard guard(context);
    gl.Enable(GL_BLEND);
    throw std::runtime_error("from the SDK");
  };
  EXPECT_THROW(draw(), std::runtime_error);
  EXPECT_FALSE(gl.IsEnabled(GL_BLEND));
  {
    Guard restored(context, Group::blend);
    Guard dismissed(context, Group::depth);
    restored.restore();
    dismissed.dismiss();
    gl.Enable(GL_BLEND);
    gl.Enable(GL_DEPTH_TEST);
  }
  EXPECT_TRUE(gl.IsEnabled(GL_BLEND) && gl.IsEnabled(GL_DEPTH_TEST));
}

TEST(OtherContext, RefusesASnapshotOfOtherState) {
  const Snapshot mine = capture(Scene("compat").context);
  const Scene other("es");
  other.gl.Enable(GL_BLEND);
  EXPECT_EQ(problems_of(restore(other.context, mine)), std::vector{Problem::other_context});
  EXPECT_TRUE(other.gl.IsEnabled(GL_BLEND));
}

TEST_F(Compatibility, ClearDepthKeepsDoublePrecision) {
  const Snapshot before = capture(context);
  gl.ClearDepth(1 - 1e-12);
  EXPECT_THAT(changes_since(before), HasSubstr("GL_DEPTH_CLEAR_VALUE: 1 -> 0.999999999999"));
}

TEST_F(Compatibility, LightsAndPlanesGoBackUnderAnyModelview) {
  const GLfloat position[] = {1, 2, 3, 1};
  const GLdouble plane[] = {0, 1, 0, 2};
  gl.Rotatef(30, 0, 0, 1);
  gl.Lightfv(GL_LIGHT1, GL_POSITION, position);
  gl.ClipPlane(GL_CLIP_PLANE2, plane);
  gl.MatrixMode(GL_PROJECTION);
  expect_undone(*this, [&] {
    gl.Lightfv(GL_LIGHT1, GL_POSITION, std::array<GLfloat, 4>{}.data());
    gl.ClipPlane(GL_CLIP_PLANE2, std::array<GLdouble, 4>{}.data());
  });
}

TEST_F(Compatibility, TheStippleIgnoresThePixelLayout) {
  std::array<GLubyte, 128> pattern{0x12, 0x34};
  gl.PolygonStipple(pattern.data());
  const Value plain = *get(context, Id::polygon_stipple_pattern);
  for (const GLenum token : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_PACK_LSB_FIRST})
    gl.PixelStorei(token, 5000);
  gl.PixelStorei(GL_PACK_ALIGNMENT, 8);
  gl.BindBuffer(GL_PIXEL_PACK_BUFFER, new_buffer());
  gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, new_buffer());
  EXPECT_EQ(get(context, Id::polygon_stipple_pattern), plain);
  expect_undone(*this, [&] { set(context, Id::polygon_stipple_pattern, std::array<GLuint, 32>{}); });
}

TEST_F(Compatibility, NothingIsRecordedIntoAnOpenList) {
  const Snapshot before = capture(context);
  Guard narrow(context, Group::depth);
  const GLuint list = gl.GenLists(1);
  gl.NewList(list, GL_COMPILE);
  EXPECT_FALSE(capture(context).valid());
  EXPECT_FALSE(get(context, Id::texture_binding_2d, 3));
  EXPECT_EQ(problems_of(narrow.restore()), std::vector{Problem::list_open});
  EXPECT_EQ(problems_of(Guard(context).restore()), std::vector{Problem::list_open});
  EXPECT_EQ(problems_of(reset_to_defaults(context, Group::depth)), std::vector{Problem::list_open});
  EXPECT_EQ(text_of(restore(context, before)), "");
  EXPECT_EQ(driver.integer(GL_LIST_INDEX), 0U);

  gl.Enable(GL_DEPTH_TEST);
  gl.ActiveTexture(GL_TEXTURE5);
  const Snapshot changed = capture(context);
  gl.CallList(list);
  EXPECT_EQ(changes_since(changed), "");
}

TEST_F(Compatibility, StateThatChangesWithNoSetterCall) {
  gl.DepthRange(0.25, 0.75);
  gl.TexCoord2f(0.5F, 0.25F);
  gl.RasterPos3f(0.5F, 0.5F, 0.5F);
  gl.TexCoord2f(0, 0);
  expect_undone(*this, [&] {
    gl.Enable(GL_COLOR_MATERIAL);
    gl.Color3f(1, 0, 0);
    gl.RasterPos2f(0, 0);
    gl.Bitmap(0, 0, 0, 0, 3, 4, nullptr);
    gl.PushAttrib(GL_ALL_ATTRIB_BITS);
  });
}

TEST_F(Compatibility, PopsAttributesIntoTheFramebufferThatPushedThem) {
  const GLuint own = new_object(ObjectType::framebuffer);
  expect_undone(*this, [&] {
    gl.PushAttrib(GL_ALL_ATTRIB_BITS);
    gl.BindFramebuffer(GL_FRAMEBUFFER, own);
    gl.ReadBuffer(GL_COLOR_ATTACHMENT1);
    gl.DrawBuffer(GL_COLOR_ATTACHMENT1);
  });
}

TEST_F(Compatibility, AFogColourThatClampsToTheOldOne) {
  expect_undone(*this, [&] { gl.Fogfv(GL_FOG_COLOR, std::array<GLfloat, 4>{-1, -1, -1, -1}.data()); });
}

TEST_F(Compatibility, ARasterPositionInPerspectiveIsReported) {
  gl.RasterPos4f(0, 0, 0, 2);
  Guard guard(context);
  gl.WindowPos2i(1, 1);
  EXPECT_THAT(text_of(guard.restore()), HasSubstr("GL_CURRENT_RASTER_POSITION: GL has no safe way"));
  EXPECT_EQ(get(context, Id::current_raster_position), Value(32, 32, 0.5, 1));
}

}  // namespace
