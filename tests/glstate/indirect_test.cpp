// Where a getter or a setter does not do what its name says.
#include "access.hpp"
#include "scene.hpp"
#include "token_names.hpp"

namespace {

using namespace glstate;

struct Indirect : GlTest {
  Indirect() : GlTest("compat") {}
};

TEST_F(Indirect, ATrackedMaterialIsTheCurrentColour) {
  gl.Materialfv(GL_FRONT_AND_BACK, GL_AMBIENT, std::array{0.5F, 0.5F, 0.5F, 0.5F}.data());
  gl.Enable(GL_COLOR_MATERIAL);
  const Snapshot before = capture(context);
  EXPECT_EQ(before.get(Id::ambient_front), Value(1, 1, 1, 1));
  gl.Disable(GL_COLOR_MATERIAL);
  EXPECT_EQ(text_of(restore(context, before)), "");
  EXPECT_EQ(changes_since(before), "");
  EXPECT_EQ(set(context, Id::ambient_front, {0, 0, 0, 1}).problem, Problem::no_setter);
  EXPECT_TRUE(set(context, Id::emission_front, {0, 1, 0, 1}));
}

TEST_F(Indirect, TheActiveStencilFaceDoesNotHideTheFrontOne) {
  gl.StencilFunc(GL_EQUAL, 3, 0xF);
  gl.ActiveStencilFaceEXT(GL_BACK);
  {
    const Guard guard(context, Group::stencil);
    gl.ActiveStencilFaceEXT(GL_FRONT);
    gl.StencilFunc(GL_NEVER, 1, 1);
  }
  EXPECT_EQ(driver.integer(GL_ACTIVE_STENCIL_FACE_EXT), GL_BACK);
  gl.ActiveStencilFaceEXT(GL_FRONT);
  EXPECT_EQ(driver.integer(GL_STENCIL_FUNC), GL_EQUAL);
}

TEST_F(Indirect, PutBackSucceedsOnlyWhereTheValueIsBack) {
  const auto put_back = [&](GLdouble depth) {
    alignas(8) std::array<table::Word, table::kMostWords> words{};
    std::memcpy(words.data(), &depth, sizeof depth);
    return table::put_back(driver, table::setting_of(Id::depth_clear_value), {}, words.data());
  };
  EXPECT_EQ(put_back(0.5), Problem::none);
  EXPECT_EQ(put_back(2), Problem::no_setter) << "GL clamps it, and raises no error";
}

TEST_F(Indirect, AHiddenPipelineBindingComesFromTheHooks) {
  GLuint told = new_object(table::ObjectType::program_pipeline);
  gl.BindProgramPipeline(told);
  table::Driver hiding = driver;
  hiding.hides_pipeline = true;
  hiding.hooked.pipeline = &told;
  const table::Word none = 0;
  EXPECT_EQ(put_back(hiding, table::setting_of(Id::program_pipeline_binding), {}, &none), Problem::none);
  EXPECT_EQ(driver.integer(GL_PROGRAM_PIPELINE_BINDING), 0U);
  EXPECT_EQ(told, 0U);
}

TEST(TokenNames, ABufferTargetIsNotNamedAfterItsBinding) {
  EXPECT_EQ(table::token_name(GL_TEXTURE_BUFFER), "GL_TEXTURE_BUFFER");
  EXPECT_EQ(table::token_name(GL_COPY_READ_BUFFER), "GL_COPY_READ_BUFFER");
  EXPECT_EQ(table::token_name(GL_COPY_WRITE_BUFFER), "GL_COPY_WRITE_BUFFER");
  EXPECT_EQ(table::token_name(GL_ARRAY_BUFFER_BINDING), "GL_ARRAY_BUFFER_BINDING");
}

}  // namespace
