// State as data: values, ids, selections, blocks, and the C API.
#include <gmock/gmock.h>

#include <cstdlib>

#include "scene.hpp"

namespace {
thread_local std::size_t allocations = 0;
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(size);
}
void* operator new(std::size_t size) { return operator new(size, std::nothrow); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace {

using namespace glstate;
using table::ObjectType;
using testing::HasSubstr;

using Data = GlTest;

// Counts the library's GL calls in place of making them.
class CallCount {
 public:
  explicit CallCount(const GladGLContext& gl) : gl_(const_cast<GladGLContext&>(gl)), real_(gl) {
    calls = 0;
    void (*const count)() = [] { ++calls; };
    for (std::size_t at = offsetof(GladGLContext, Accum); at < sizeof gl; at += sizeof count)
      std::memcpy(reinterpret_cast<char*>(&gl_) + at, static_cast<const void*>(&count), sizeof count);
  }
  CallCount(const CallCount&) = delete;
  CallCount& operator=(const CallCount&) = delete;
  ~CallCount() { gl_ = real_; }

  static inline int calls = 0;

 private:
  GladGLContext& gl_;
  GladGLContext real_;
};

TEST(Value, HoldsEachKindOfNumber) {
  EXPECT_EQ(to_string(Value(true)), "true");
  EXPECT_EQ(to_string(Value(-3)), "-3");
  EXPECT_EQ(to_string(Value(~0U)), "4294967295");
  EXPECT_EQ(to_string(Value(0.1F)), "0.1");
  EXPECT_EQ(to_string(Value(0.2, 0.4, 0.6, 1)), "[0.2, 0.4, 0.6, 1]");
  EXPECT_EQ(to_string(Value(true, false, true, true)), "[true, false, true, true]");
  EXPECT_EQ(to_string(Value(offset(255))), "0xff");
  EXPECT_EQ(Value(std::int64_t{1} << 40).as<std::int64_t>(), std::int64_t{1} << 40);
  EXPECT_EQ(Value(1, 2).as<int>(7), 0);
}

TEST(Value, ComparesNumbersWhateverTheirType) {
  EXPECT_EQ(Value(1), Value(1.0F));
  EXPECT_EQ(Value(0.1), Value(0.1F));
  EXPECT_NE(Value(1), Value(1, 0));
  EXPECT_NE(Value(-1), Value(1));
  EXPECT_NE(Value(std::int64_t{1} << 60), Value((std::int64_t{1} << 60) + 1));
}

TEST(Value, OnlyALargeOneAllocates) {
  const std::size_t before = allocations;
  const Value colour(0.2, 0.4, 0.6, 1);
  Value copy = colour;
  EXPECT_EQ(allocations, before);
  const Value matrix(std::array<float, 16>{1, 2, 3});
  copy = matrix;
  const Value moved = std::move(copy);
  EXPECT_EQ(moved, matrix);
  EXPECT_LE(sizeof(Value), 24U);
}

TEST(Ids, ConvertToAndFromTheirNames) {
  for (std::size_t number = 0; number < kIdCount; ++number) {
    const auto id = static_cast<Id>(number);
    EXPECT_EQ(id_named(name_of(id)), id) << name_of(id);
  }
  EXPECT_EQ(name_of(Id::blend_src_rgb), "blend_src_rgb");
  EXPECT_EQ(id_named("GL_DEPTH_FUNC"), Id::depth_func);
  EXPECT_FALSE(id_named("GL_TRIANGLES") || id_named("") || id_named("GL_"));
}

TEST_F(Data, AGuardRestoresItsSelectionAndNothingElse) {
  const Snapshot before = capture(context);
  {
    const Guard guard(context, (Group::blend | Group::depth | Id::cull_face).without(Id::depth_func));
    for (const GLenum each : {GL_BLEND, GL_DEPTH_TEST, GL_CULL_FACE, GL_SCISSOR_TEST}) gl.Enable(each);
    gl.DepthFunc(GL_EQUAL);
  }
  EXPECT_EQ(changes_since(before), "GL_DEPTH_FUNC: GL_LESS -> GL_EQUAL\nGL_SCISSOR_TEST: false -> true\n");
}

TEST_F(Data, RangesNarrowUnitsAttributesAndBindingPoints) {
  gl.BindVertexArray(new_object(ObjectType::vertex_array));
  const GLuint texture = new_texture(), buffer = new_buffer();
  {
    const Selection indexed = Group::textures | Group::vertex_array_contents | Group::indexed_buffers;
    const Guard guard(context, indexed.units(1, 2).attributes(0, 2).binding_points(3, 1000));
    for (GLuint index = 0; index < 4; ++index) {
      gl.ActiveTexture(GL_TEXTURE0 + index);
      gl.BindTexture(GL_TEXTURE_2D, texture);
      gl.EnableVertexAttribArray(index);
      gl.BindBufferBase(GL_UNIFORM_BUFFER, index, buffer);
    }
  }
  for (GLuint index = 0; index < 4; ++index) {
    EXPECT_EQ(get(context, Id::texture_binding_2d, index), Value(index == 1 || index == 2 ? 0 : texture));
    EXPECT_EQ(get(context, Id::vertex_attrib_array_enabled, index), Value(index >= 2));
    EXPECT_EQ(get(context, Id::uniform_buffer_binding_indexed, index), Value(index == 3 ? 0 : buffer));
  }
  EXPECT_EQ(driver.integer(GL_ACTIVE_TEXTURE), GL_TEXTURE0);
  EXPECT_FALSE(get(context, Id::texture_binding_2d, 100000));
}

TEST(Selection, JoiningCoversBothRanges) {
  constexpr Selection kTwo = Selection(Group::textures).units(2, 1);
  const auto units = [](const Selection& each) {
    return std::pair<int, int>(each.ranges()[0].first, each.ranges()[0].end);
  };
  EXPECT_EQ(units(Group::blend | kTwo | Group::depth), std::pair(2, 3));
  EXPECT_EQ(units(kTwo | Selection(Group::samplers).units(5, 2)), std::pair(2, 7));
  EXPECT_EQ(units(kTwo | Group::samplers), std::pair(0, 0xFFFF));
}

TEST_F(Data, FirstIndexOnlyWritesIndexZeroToAll) {
  gl.Enablei(GL_BLEND, 0);
  {
    const Guard guard(context, Selection(Group::blend).first_index_only());
    gl.Disable(GL_BLEND);
  }
  EXPECT_TRUE(gl.IsEnabledi(GL_BLEND, 0) && gl.IsEnabledi(GL_BLEND, 3));
}

TEST_F(Data, ASmallGuardAllocatesNothing) {
  const Selection small = (Group::blend | Group::depth | Group::scissor | Group::viewport | Group::program |
                           Group::buffers | Group::textures)
                              .units(0, 4);
  const Snapshot state = capture(context);
  const GLuint texture = new_texture();
  const std::size_t before = allocations;
  {
    const Guard guard(context, small);
    gl.Enable(GL_BLEND);
    gl.BindTexture(GL_TEXTURE_2D, texture);
  }
  EXPECT_EQ(allocations, before);
  {
    const Guard guard(context);
  }
  EXPECT_GT(allocations, before);
  EXPECT_EQ(changes_since(state), "");
}

TEST_F(Data, RestoreWritesOnlyWhatDiffers) {
  const Snapshot before = capture(context);
  gl.DepthFunc(GL_EQUAL);
  const GladGLContext real = driver.gl;
  static int writes;
  writes = 0;
  auto& spied = const_cast<GladGLContext&>(driver.gl);
  spied.Enable = spied.Disable = spied.DepthFunc = spied.CullFace = [](GLenum) { ++writes; };
  restore(context, before);
  spied = real;
  EXPECT_EQ(writes, 1);
}

TEST_F(Data, ResetGivesKnownStateInsideAGuard) {
  const Snapshot fresh = capture(context, Group::blend | Group::depth | Group::textures);
  gl.Enablei(GL_BLEND, 1);
  gl.DepthMask(GL_FALSE);
  gl.Enable(GL_CULL_FACE);
  gl.Viewport(1, 2, 3, 4);
  gl.ActiveTexture(GL_TEXTURE7);
  gl.BindTexture(GL_TEXTURE_2D, new_texture());
  const Snapshot hosts = capture(context);
  {
    const Guard guard(context);
    EXPECT_EQ(text_of(reset_to_defaults(context, fresh.selection | Group::viewport)), "");
    EXPECT_EQ(changes_since(fresh), "");
    EXPECT_TRUE(gl.IsEnabled(GL_CULL_FACE));
    EXPECT_EQ(get(context, Id::viewport), Value(1, 2, 3, 4));
  }
  EXPECT_EQ(changes_since(hosts), "");
}

TEST_F(Data, ResetUnbindsAVertexArrayWithoutEmptyingIt) {
  const GLuint array = new_object(ObjectType::vertex_array);
  gl.BindVertexArray(array);
  gl.EnableVertexAttribArray(2);
  EXPECT_EQ(text_of(reset_to_defaults(context, Selection::everything())), "");
  EXPECT_EQ(driver.integer(GL_VERTEX_ARRAY_BINDING), 0U);
  gl.BindVertexArray(array);
  EXPECT_EQ(get(context, Id::vertex_attrib_array_enabled, 2), Value(true));
}

TEST_F(Data, SetLeavesTheRestOfItsSetterAloneOnEachIndex) {
  gl.BlendFuncSeparatei(1, GL_ONE, GL_DST_COLOR, GL_ONE, GL_ONE);
  const Snapshot before = capture(context);
  EXPECT_TRUE(set(context, Id::blend_src_rgb, GL_SRC_ALPHA));
  EXPECT_EQ(changes_since(before), "GL_BLEND_SRC_RGB: GL_ONE -> GL_SRC_ALPHA\n");
}

TEST_F(Data, BadValuesAndIdsAreErrorsAndMakeNoCall) {
  const Id lacking = driver.es ? Id::alpha_test : Id::texture_binding_external_oes;
  StateBlock block;
  const CallCount count(driver.gl);
  EXPECT_EQ(set(context, Id::depth_func, 0.5).message(),
            "GL_DEPTH_FUNC: the value has the wrong type; it takes 1 enum");
  for (const auto& [id, value] : std::vector<std::pair<Id, Value>>{{Id::blend, GL_LESS},
                                                                   {Id::blend, 1.0},
                                                                   {Id::line_width, true},
                                                                   {Id::depth_func, -1},
                                                                   {Id::viewport, Value(1, 2)},
                                                                   {Id::blend, Value()},
                                                                   {Id::current_program, Value(offset(4))}}) {
    EXPECT_EQ(set(context, id, value).problem, Problem::wrong_type) << name_of(id);
    EXPECT_EQ(block.set(id, value).problem, Problem::wrong_type) << name_of(id);
  }
  EXPECT_TRUE(block.empty());
  EXPECT_EQ(set(context, Id::blend, true, 1000).problem, Problem::bad_index);
  EXPECT_EQ(set(context, Id::depth_test, true, 1).problem, Problem::bad_index);
  EXPECT_EQ(set(context, Id::blend, true, UINT32_MAX).problem, Problem::bad_index);

  EXPECT_THAT(set(context, lacking, 0).message(), HasSubstr("this context does not have it"));
  block.set(Id::blend, true);
  block.set(lacking, 0);
  EXPECT_EQ(block.apply(context).id, lacking);
  EXPECT_EQ(CallCount::calls, 0);
}

TEST_F(Data, ABlockAddsReplacesRemovesAndIterates) {
  StateBlock block;
  block.set(Id::depth_func, GL_LESS);
  block.set(Id::blend, true);
  block.set(Id::blend, false, 1);
  block.set(Id::cull_face, true);
  block.set(Id::depth_func, GL_LEQUAL);
  EXPECT_TRUE(block.remove(Id::cull_face));
  EXPECT_FALSE(block.remove(Id::cull_face));
  std::string entries;
  for (const auto& [id, index, value] : block)
    entries += std::string(name_of(id)) + "=" + to_string(value) + " ";
  EXPECT_EQ(entries, "blend=true blend=false depth_func=GL_LEQUAL ");
  EXPECT_EQ(*block.find(Id::blend, 1), Value(false));

  EXPECT_TRUE(block.apply(context));
  EXPECT_TRUE(gl.IsEnabledi(GL_BLEND, 0) && !gl.IsEnabledi(GL_BLEND, 1) && !gl.IsEnabled(GL_CULL_FACE));
  EXPECT_EQ(driver.integer(GL_DEPTH_FUNC), GL_LEQUAL);
  block.clear();
  const CallCount count(driver.gl);
  EXPECT_TRUE(block.apply(context));
  EXPECT_EQ(CallCount::calls, 0);
}

TEST_F(Data, ABlockMakesOneCallForEachSetter) {
  StateBlock block;
  for (const Id id : {Id::blend_dst_alpha, Id::blend_src_rgb, Id::blend_dst_rgb, Id::blend_src_alpha})
    block.set(id, GL_SRC_ALPHA);
  block.set(Id::depth_test, true);
  block.set(Id::color_writemask, Value(true, false, true, true));
  block.set(Id::array_buffer_binding, 0);
  for (const Id id : {Id::stencil_fail, Id::stencil_pass_depth_fail, Id::stencil_pass_depth_pass})
    block.set(id, GL_INCR);
  const CallCount count(driver.gl);
  EXPECT_TRUE(block.apply(context));
  EXPECT_EQ(CallCount::calls, 5);
}

TEST_F(Data, ABlockBindsToItsUnitWhateverUnitItSelects) {
  const GLuint texture = new_texture();
  StateBlock block;
  block.set(Id::active_texture, GL_TEXTURE1);
  block.set(Id::texture_binding_2d, texture, 4);
  const Snapshot before = capture(context);
  EXPECT_TRUE(block.apply(context));
  EXPECT_EQ(changes_since(before), "GL_TEXTURE_BINDING_2D[4]: 0 -> " + std::to_string(texture) +
                                       "\nGL_ACTIVE_TEXTURE: GL_TEXTURE0 -> GL_TEXTURE1\n");
}

TEST_F(Data, ADiffConvertsToTheBlockThatUndoesIt) {
  gl.BindVertexArray(new_object(ObjectType::vertex_array));
  gl.BindFramebuffer(GL_FRAMEBUFFER, new_object(ObjectType::framebuffer));
  gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, new_texture(), 1);
  gl.Enablei(GL_BLEND, 2);
  const Snapshot before = capture(context);
  gl.Enable(GL_BLEND);
  gl.BlendFunc(GL_SRC_ALPHA, GL_ZERO);
  gl.ActiveTexture(GL_TEXTURE3);
  gl.BindTexture(GL_TEXTURE_2D, new_texture());
  gl.BindBuffer(GL_ARRAY_BUFFER, new_buffer());
  gl.VertexAttribPointer(1, 2, GL_SHORT, GL_TRUE, 12, offset(4));
  gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                             new_object(ObjectType::renderbuffer));
  begin_query(GL_ANY_SAMPLES_PASSED);
  const Result result = StateBlock::undoing(diff(before, capture(context))).apply(context);
  EXPECT_TRUE(result) << result.message();
  EXPECT_EQ(changes_since(before), "");
}

}  // namespace
