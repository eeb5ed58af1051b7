// Loaders that lack functions, and threads that lack a context.
#include <gmock/gmock.h>

#include "glstate/glstate.h"
#include "scene.hpp"

namespace {

using namespace glstate;

using Loader = GlTest;

// Its aliases go with it.
auto without(std::string_view stem) {
  return [stem](const char* name) {
    return std::string_view(name).starts_with(stem) ? nullptr : eglGetProcAddress(name);
  };
}

glstate_function like_wgl(const char* name) { return without("glGetString")(name); }

TEST_F(Loader, EveryUseOfAContextThatLacksAFunctionNamesIt) {
  const Context lacking(without("glDepthMask"));
  const std::string message = "the loader returned null for glDepthMask";
  EXPECT_FALSE(lacking.valid() || lacking.has(Id::blend));
  EXPECT_EQ(lacking.status().message(), message);
  EXPECT_STREQ(lacking.status().missing_function(), "glDepthMask");
  EXPECT_EQ(text_of(Guard(lacking, Group::blend).restore()), message + "\n");
  EXPECT_EQ(text_of(restore(lacking, capture(lacking))), message + "\n");
  EXPECT_EQ(text_of(reset_to_defaults(lacking, Group::blend)), message + "\n");
  EXPECT_EQ(set(lacking, Id::blend, true).message(), message);
  StateBlock block;
  block.set(Id::blend, true);
  EXPECT_EQ(block.apply(lacking).message(), message);
}

TEST_F(Loader, AGuardThatIsNotAskedSaysItOnce) {
  const Context lacking(like_wgl);
  testing::internal::CaptureStderr();
  for (int frame = 0; frame < 3; ++frame) const Guard guard(lacking);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "glstate: guards restore nothing: the loader returned null for glGetString\n");
}

TEST_F(Loader, TheCApiNamesItToo) {
  EXPECT_EQ(glstate_context_create(like_wgl), nullptr);
  EXPECT_STREQ(glstate_missing_function(like_wgl), "glGetString");
  EXPECT_EQ(glstate_missing_function(eglGetProcAddress), nullptr);
}

TEST_F(Loader, AnExtensionThatLacksAFunctionIsNamedAndLeftOut) {
  if (driver.version >= 46) GTEST_SKIP() << "the function is not an extension's here";
  ASSERT_TRUE(context.has(Id::polygon_offset_clamp));
  const Context lacking(without("glPolygonOffsetClamp"));
  EXPECT_THAT(lacking.status().message(), testing::HasSubstr("null for glPolygonOffsetClamp"));
  EXPECT_TRUE(lacking.valid() && !lacking.has(Id::polygon_offset_clamp));
  Guard guard(lacking);
  gl.Enable(GL_BLEND);
  EXPECT_EQ(text_of(guard.restore()), "");
  EXPECT_FALSE(gl.IsEnabled(GL_BLEND));
}

TEST_F(Loader, OnlyTheCompatibilityProfileNeedsTheFixedFunctions) {
  EXPECT_EQ(bool(Context(without("glLoadMatrixf")).status()), !driver.compatibility);
}

TEST(NoContext, HasNoStateAndIsHarmless) {
  EXPECT_EQ(glstate_context_create(eglGetProcAddress), nullptr);
  EXPECT_EQ(glstate_context_create(nullptr), nullptr);
  const Context none(eglGetProcAddress);
  EXPECT_EQ(none.status().problem, Problem::no_context);
  EXPECT_FALSE(none.valid() || none.has(Id::blend) || get(none, Id::blend));
  EXPECT_EQ(set(none, Id::blend, true).problem, Problem::unsupported);
  EXPECT_TRUE(Guard(none).restore().empty());
  EXPECT_TRUE(reset_to_defaults(none, Selection::everything()).empty());
  EXPECT_TRUE(diff(capture(none), Snapshot()).empty());
}

}  // namespace
