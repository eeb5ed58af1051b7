// Random sequences of raw GL calls under a guard leave the state as it was.
#include <rapidcheck.h>

#include <functional>
#include <random>
#include <set>

#include "scene.hpp"

// Mesa leaks when a context ends with debug groups pushed or feedback active, as the hosts here leave them.
extern "C" const char* __lsan_default_suppressions() { return "leak:_dri.so"; }

namespace {

using namespace glstate;
using table::ObjectType;

// A scene, objects to choose from, and the random numbers for one step.
struct World : Scene {
  World() {
    for (int i = 0; i < 3; ++i) {
      for (const ObjectType type :
           {ObjectType::buffer, ObjectType::texture, ObjectType::sampler, ObjectType::renderbuffer,
            ObjectType::framebuffer, ObjectType::vertex_array, ObjectType::program_pipeline,
            ObjectType::transform_feedback}) {
        objects[type].push_back(new_object(type));
      }
      layered_textures.push_back(new_texture(GL_TEXTURE_2D_ARRAY));
    }
    objects[ObjectType::program] = {new_program(), new_program()};
    gl.BindVertexArray(objects[ObjectType::vertex_array].front());
  }

  GLuint below(GLuint end) { return random() % end; }
  GLboolean flag() { return below(2); }
  GLfloat fraction() { return static_cast<GLfloat>(below(1000)) / 999; }
  GLfloat real() { return (fraction() * 4) - 2; }
  GLuint any(const std::vector<GLuint>& choices) { return choices[below(choices.size())]; }
  GLuint object(ObjectType type) { return below(4) == 0 ? 0 : any(objects[type]); }
  // Mostly the ends of the range, so that steps meet.
  GLuint index(Id id) { return any({0, 1, context.count(id) - 1, below(context.count(id))}); }
  GLenum factor() { return any({GL_ZERO, GL_ONE, GL_SRC_ALPHA, GL_DST_COLOR, GL_CONSTANT_ALPHA}); }
  GLenum equation() { return any({GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_MIN, GL_MAX}); }
  GLenum comparison() { return GL_NEVER + below(8); }
  GLenum face() { return any({GL_FRONT, GL_BACK, GL_FRONT_AND_BACK}); }
  GLenum framebuffer() { return any({GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER}); }
  GLenum attachment() { return any({GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_DEPTH_ATTACHMENT}); }
  GLuint buffer() { return object(ObjectType::buffer); }
  GLenum buffer_points() { return any({GL_UNIFORM_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER}); }
  [[nodiscard]] bool has_matrix() const {
    return driver.integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0 < context.count(Id::texture_matrix);
  }
  void start_feedback() {
    gl.UseProgram(objects[ObjectType::program].front());
    gl.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, objects[ObjectType::buffer].front());
    gl.BeginTransformFeedback(GL_POINTS);
    if (flag() != 0) gl.PauseTransformFeedback();
  }
  // A vertex array object takes no pointer to memory.
  const void* pointer() {
    const bool legal =
        driver.integer(GL_ARRAY_BUFFER_BINDING) != 0 || driver.integer(GL_VERTEX_ARRAY_BINDING) == 0;
    return offset(legal ? 4 * below(3) : 0);
  }
  [[nodiscard]] std::pair<GLuint, GLuint> framebuffers() const {
    return {driver.integer(GL_DRAW_FRAMEBUFFER_BINDING), driver.integer(GL_READ_FRAMEBUFFER_BINDING)};
  }
  // Leaves out the two pops that docs/library.md says can raise an error.
  GLbitfield attribute_bits() {
    GLbitfield bits = any({GL_ALL_ATTRIB_BITS, GL_ENABLE_BIT, GL_TEXTURE_BIT});
    if (framebuffers() != hosts_framebuffers) bits &= ~(GL_COLOR_BUFFER_BIT | GL_PIXEL_MODE_BIT);
    for (GLuint buffer = 0; buffer < context.count(Id::blend); ++buffer) {
      if (get(context, Id::blend_equation_rgb, buffer) == Value(GL_MULTIPLY_KHR))
        bits &= ~GL_COLOR_BUFFER_BIT;
    }
    return bits;
  }
  GLuint attribute() { return index(Id::vertex_attrib_array_enabled); }
  const GLfloat* reals() {
    for (GLfloat& each : numbers) each = real();
    return numbers.data();
  }
  void toggle(const std::vector<GLuint>& switches) { (flag() != 0 ? gl.Enable : gl.Disable)(any(switches)); }

  std::minstd_rand random;
  std::pair<GLuint, GLuint> hosts_framebuffers;
  std::map<ObjectType, std::vector<GLuint>> objects;
  std::vector<GLuint> layered_textures;
  std::array<GLfloat, 16> numbers{};
};

struct Action {
  Id needs;
  const char* text;
  void (*run)(World&, const GladGLContext&);
};

#define ACTION(needs, ...)                                                                       \
  Action {                                                                                       \
    Id::needs, #__VA_ARGS__,                                                                     \
        []([[maybe_unused]] World& w, [[maybe_unused]] const GladGLContext& gl) { __VA_ARGS__; } \
  }

// One to a line reads best.
// clang-format off
const Action kActions[] = {
  ACTION(blend, w.toggle({GL_BLEND, GL_DEPTH_TEST, GL_CULL_FACE, GL_SCISSOR_TEST, GL_STENCIL_TEST})),
  ACTION(blend, w.toggle({GL_DITHER, GL_POLYGON_OFFSET_FILL, GL_RASTERIZER_DISCARD, GL_SAMPLE_MASK})),
  ACTION(blend, w.toggle({GL_DEPTH_CLAMP, GL_FRAMEBUFFER_SRGB, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE7})),
  ACTION(blend, gl.Enablei(GL_BLEND, w.index(Id::blend))),
  ACTION(blend, gl.Enablei(GL_SCISSOR_TEST, w.index(Id::scissor_test))),
  ACTION(blend, gl.BlendFuncSeparate(w.factor(), w.factor(), w.factor(), w.factor())),
  ACTION(blend, gl.BlendFunci(w.index(Id::blend), w.factor(), w.factor())),
  ACTION(blend, gl.BlendEquationSeparatei(w.index(Id::blend), w.equation(), w.equation())),
  ACTION(blend, gl.BlendEquation(w.any({GL_FUNC_SUBTRACT, GL_MULTIPLY_KHR}))),
  ACTION(blend, gl.BlendColor(w.real(), w.real(), w.real(), w.real())),
  ACTION(blend, gl.ClearColor(w.real(), w.real(), w.real(), w.real())),
  ACTION(blend, gl.ColorMaski(w.index(Id::color_writemask), w.flag(), w.flag(), w.flag(), w.flag())),
  ACTION(depth_func, gl.DepthFunc(w.comparison()), gl.DepthMask(w.flag()), gl.ClearDepthf(w.fraction())),
  ACTION(depth_range, gl.DepthRangef(w.fraction(), w.fraction())),
  ACTION(stencil_func, gl.StencilFuncSeparate(w.face(), w.comparison(), w.below(256), w.any({~0U, 15}))),
  ACTION(stencil_func, gl.StencilMaskSeparate(w.face(), w.any({~0U, 0, 0xF0}))),
  ACTION(stencil_func, gl.StencilOpSeparate(w.face(), GL_INCR, GL_KEEP, w.any({GL_ZERO, GL_INVERT}))),
  ACTION(viewport, gl.Viewport(w.below(9), w.below(9), w.below(99), w.below(99))),
  ACTION(viewport, gl.ViewportIndexedf(w.index(Id::viewport), w.real(), w.real(), w.fraction(), 8)),
  ACTION(scissor_box, gl.Scissor(w.below(9), w.below(9), w.below(99), w.below(99))),
  ACTION(scissor_box, gl.ScissorIndexed(w.index(Id::scissor_box), 1, 2, w.below(99), w.below(99))),
  ACTION(front_face, gl.FrontFace(w.any({GL_CW, GL_CCW})), gl.CullFace(w.face())),
  ACTION(polygon_mode, gl.PolygonMode(w.face(), w.any({GL_POINT, GL_LINE, GL_FILL}))),
  ACTION(polygon_offset_factor, gl.PolygonOffset(w.real(), w.real())),
  ACTION(polygon_offset_clamp, gl.PolygonOffsetClamp(w.real(), w.real(), w.real())),
  ACTION(pack_alignment, gl.PixelStorei(w.any({GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT}), 1 << w.below(4))),
  ACTION(pack_row_length, gl.PixelStorei(w.any({GL_PACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS}), w.below(999))),
  ACTION(active_texture, gl.ActiveTexture(GL_TEXTURE0 + w.index(Id::texture_binding_2d))),
  ACTION(active_texture, gl.BindTexture(GL_TEXTURE_2D, w.object(ObjectType::texture))),
  ACTION(active_texture, gl.BindTexture(GL_TEXTURE_2D_ARRAY, w.any(w.layered_textures))),
  ACTION(sampler_binding, gl.BindSampler(w.index(Id::sampler_binding), w.object(ObjectType::sampler))),
  ACTION(image_binding_name, gl.BindImageTexture(w.index(Id::image_binding_name), w.any(w.layered_textures),
                                                 w.below(2), w.flag(), w.below(3), GL_READ_WRITE, GL_RGBA8)),
  ACTION(array_buffer_binding, gl.BindBuffer(GL_ARRAY_BUFFER, w.object(ObjectType::buffer))),
  ACTION(array_buffer_binding, gl.BindBuffer(w.any({GL_ELEMENT_ARRAY_BUFFER, GL_UNIFORM_BUFFER,
      GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER}), w.buffer())),
  ACTION(uniform_buffer_binding, gl.BindBufferBase(w.buffer_points(), w.below(4), w.buffer())),
  ACTION(uniform_buffer_binding, gl.BindBufferRange(w.buffer_points(), w.below(4), w.buffer(), 256, 512)),
  ACTION(current_program, gl.UseProgram(w.object(ObjectType::program))),
  ACTION(current_program, gl.BindProgramPipeline(w.object(ObjectType::program_pipeline))),
  ACTION(transform_feedback_binding,
         gl.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, w.object(ObjectType::transform_feedback))),
  ACTION(draw_buffer0, gl.BindFramebuffer(w.framebuffer(), w.object(ObjectType::framebuffer))),
  ACTION(draw_buffer0, gl.BindFramebuffer(GL_FRAMEBUFFER, w.object(ObjectType::framebuffer))),
  ACTION(draw_buffer0, gl.BindRenderbuffer(GL_RENDERBUFFER, w.object(ObjectType::renderbuffer))),
  ACTION(draw_buffer0, gl.FramebufferTexture2D(w.framebuffer(), w.attachment(), GL_TEXTURE_2D,
                                               w.object(ObjectType::texture), w.below(2))),
  ACTION(draw_buffer0, gl.FramebufferTextureLayer(w.framebuffer(), w.attachment(), w.any(w.layered_textures),
                                                  w.below(2), w.below(2))),
  ACTION(draw_buffer0, gl.FramebufferTexture(w.framebuffer(), w.attachment(), w.any(w.layered_textures), 0)),
  ACTION(draw_buffer0, gl.FramebufferRenderbuffer(w.framebuffer(), w.attachment(), GL_RENDERBUFFER,
                                                  w.object(ObjectType::renderbuffer))),
  ACTION(draw_buffer0, const GLenum both[] = {GL_NONE, GL_COLOR_ATTACHMENT1};
         gl.DrawBuffers(1 + w.flag(), both)),
  ACTION(read_buffer, gl.ReadBuffer(w.any({GL_NONE, GL_BACK, GL_COLOR_ATTACHMENT1}))),
  ACTION(vertex_array_binding, gl.BindVertexArray(w.object(ObjectType::vertex_array))),
  ACTION(vertex_array_binding, gl.EnableVertexAttribArray(w.attribute())),
  ACTION(vertex_array_binding, gl.VertexAttribPointer(w.attribute(), 1 + w.below(4), GL_SHORT, w.flag(),
                                                      4 * w.below(3), w.pointer())),
  ACTION(vertex_array_binding, gl.VertexAttribIPointer(w.attribute(), 2, GL_INT, 0, w.pointer())),
  ACTION(vertex_array_binding, gl.VertexAttribDivisor(w.attribute(), w.below(3))),
  ACTION(vertex_attrib_binding, gl.VertexAttribFormat(w.attribute(), 3, GL_FLOAT, GL_FALSE, 4 * w.below(3))),
  ACTION(vertex_attrib_binding, gl.VertexAttribBinding(w.attribute(), w.attribute())),
  ACTION(vertex_attrib_binding, gl.VertexBindingDivisor(w.attribute(), w.below(3))),
  ACTION(vertex_attrib_binding, gl.BindVertexBuffer(w.attribute(), w.buffer(), 4 * w.below(3), 24)),
  ACTION(current_vertex_attrib, gl.VertexAttrib4fv(w.attribute(), w.reals())),
  ACTION(current_vertex_attrib, gl.VertexAttribI4i(w.attribute(), -1, 0, 7, w.below(99))),

  // What is left open.
  ACTION(current_query_any_samples_passed,
         w.begin_query(w.any({GL_ANY_SAMPLES_PASSED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN}))),
  ACTION(debug_group_stack_depth, gl.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "open")),
  ACTION(transform_feedback_active, w.start_feedback()),
  ACTION(attrib_stack_depth, gl.PushAttrib(w.attribute_bits())),
  ACTION(attrib_stack_depth, gl.PushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS)),
  ACTION(matrix_mode, if (w.has_matrix()) gl.PushMatrix()),

  // The compatibility profile.
  ACTION(matrix_mode, gl.MatrixMode(w.any({GL_MODELVIEW, GL_PROJECTION, GL_TEXTURE}))),
  ACTION(matrix_mode, if (w.has_matrix()) gl.Translatef(w.real(), w.real(), w.real())),
  ACTION(matrix_mode, if (w.has_matrix()) gl.Rotatef(40 * w.real(), 0, 1, 1)),
  ACTION(lighting, w.toggle({GL_LIGHTING, GL_LIGHT0, GL_LIGHT7, GL_FOG, GL_ALPHA_TEST, GL_TEXTURE_2D})),
  ACTION(lighting, w.toggle({GL_COLOR_MATERIAL})),
  ACTION(lighting, gl.ColorMaterial(w.face(), w.any({GL_AMBIENT_AND_DIFFUSE, GL_EMISSION, GL_SPECULAR}))),
  ACTION(lighting, gl.Materialfv(w.face(), w.any({GL_AMBIENT, GL_DIFFUSE, GL_EMISSION}), w.reals())),
  ACTION(lighting, gl.Lightfv(GL_LIGHT0, w.any({GL_POSITION, GL_SPOT_DIRECTION, GL_DIFFUSE}), w.reals())),
  ACTION(clip_plane0, const GLdouble plane[] = {w.real(), w.real(), 1, 0};
         gl.ClipPlane(GL_CLIP_PLANE0, plane)),
  ACTION(current_color, gl.Color4fv(w.reals())),
  ACTION(current_color, gl.Normal3fv(w.reals()), gl.MultiTexCoord4fv(GL_TEXTURE0 + w.below(2), w.reals())),
  ACTION(current_color, gl.WindowPos3f(w.below(64), w.below(64), w.fraction())),
  ACTION(current_color, gl.Fogfv(GL_FOG_COLOR, w.reals()), gl.AlphaFunc(w.comparison(), w.real())),
  ACTION(clamp_fragment_color, gl.ClampColor(GL_CLAMP_FRAGMENT_COLOR, w.any({GL_TRUE, GL_FALSE}))),
  ACTION(texture_env_mode, gl.TexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, w.reals())),
  ACTION(texture_env_mode, gl.TexGenfv(w.any({GL_S, GL_Q}), GL_EYE_PLANE, w.reals())),
  ACTION(client_active_texture, gl.ClientActiveTexture(GL_TEXTURE0 + w.below(3))),
  ACTION(client_active_texture, gl.EnableClientState(w.any({GL_VERTEX_ARRAY, GL_TEXTURE_COORD_ARRAY}))),
  ACTION(client_active_texture, gl.TexCoordPointer(2, GL_SHORT, 4 * w.below(3), w.pointer())),
  ACTION(client_active_texture, gl.VertexPointer(3, GL_FLOAT, 0, w.pointer())),
};
// clang-format on

// Which action, and the seed of its arguments.
using Step = std::pair<std::uint16_t, std::uint32_t>;
using Steps = std::vector<Step>;

class Property : public testing::Test {
 protected:
  Property() {
    const Scene scene;
    for (const Action& action : kActions) {
      if (scene.context.has(action.needs)) actions_.push_back(&action);
    }
  }

  void run(World& world, const Steps& steps) {
    for (const auto& [choice, seed] : steps) {
      const Action& action = *actions_[choice];
      RC_LOG() << action.text << "\n";
      world.random.seed(seed);
      const bool unproven = !effective_.contains(&action);
      const Snapshot before = unproven ? capture(world.context) : Snapshot();
      action.run(world, world.gl);
      if (unproven && capture(world.context).words != before.words) effective_.insert(&action);
    }
    World::complaints();  // Not every step is legal in every state.
  }

  // ctest fixes the seed with RC_PARAMS.
  void check(const std::function<void(World&, const Steps&)>& guarded) {
    const auto choice =
        rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint16_t>(0, actions_.size()));
    const auto seed =
        rc::gen::resize(rc::kNominalSize, rc::gen::noShrink(rc::gen::arbitrary<std::uint32_t>()));
    const auto steps = rc::gen::container<Steps>(rc::gen::pair(choice, seed));
    EXPECT_TRUE(rc::check([&] {
      const Steps host = *steps;
      const Steps guest = *steps;
      World world;
      run(world, host);
      world.hosts_framebuffers = world.framebuffers();
      const Snapshot before = capture(world.context);
      RC_LOG() << "-- guarded:\n";
      guarded(world, guest);
      RC_ASSERT(World::complaints() == "");
      RC_ASSERT(world.changes_since(before) == "");
    }));
    for (const Action* action : actions_)
      EXPECT_TRUE(effective_.contains(action)) << "idle: " << action->text;
  }

 private:
  std::vector<const Action*> actions_;
  std::set<const Action*> effective_;
};

TEST_F(Property, AGuardUndoesAnySequenceOfCalls) {
  check([&](World& world, const Steps& steps) {
    const Guard guard(world.context);
    run(world, steps);
  });
}

// A small guard writes plain state without reading it first, so it takes another path.
TEST_F(Property, ASmallGuardDoesItsShare) {
  const Selection share = Group::blend | Group::color | Group::clear | Group::depth | Group::stencil |
                          Group::scissor | Group::viewport | Group::cull | Group::raster | Group::clip |
                          Group::pixel_store | Group::buffers;
  check([&](World& world, const Steps& steps) {
    const Guard small(world.context, share);
    const Guard the_rest(world.context, Selection::everything().without(share));
    run(world, steps);
  });
}

}  // namespace
