// `oracle loops PROFILE SEED marked|unmarked|reading [sharing]` plays runs that each repeat a few seeded
// calls, which GL never rejects and whose arguments seldom change. `oracle short_runs` takes the same, and
// plays a few such routines once in each of many runs, with a busy host in between. With "reading" they print
// each difference as `oracle frames` does, and on stderr the host's values that each run draws with.
#include <array>
#include <set>
#include <string>
#include <vector>

#include "calls.hpp"
#include "readings.hpp"
#include "scene.hpp"

using namespace oracle;

namespace {

constexpr int kFrames = 1200;
constexpr GLuint kHostsTexture = 3;  // The loops bind 0 to 2, and blend with GL_ONE.

struct Watch {
  bool reading = false;
  bool has_set_blending = false;
  std::array<bool, kFew> has_bound{};
  std::set<std::string> inherited;
};

Watch watch;
std::array<GLuint, 2> samplers;

GLuint active_unit() { return scene::integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0; }
GLenum face(GLuint n) { return std::array<GLenum, 3>{GL_FRONT, GL_BACK, GL_FRONT_AND_BACK}.at(n); }

void note_draw() {
  if (!watch.reading) return;
  if (!watch.has_set_blending && glIsEnabled(GL_BLEND)) watch.inherited.insert("GL_BLEND_SRC_RGB None");
  GLint unit = 0;
  glGetUniformiv(scene::integer(GL_CURRENT_PROGRAM), 0, &unit);
  if (!watch.has_bound.at(unit)) watch.inherited.insert("GL_TEXTURE_BINDING_2D " + std::to_string(unit));
}

void draw(GLuint /*n*/) {
  glDrawArrays(GL_POINTS, 0, 1);
  note_draw();
}

void bind_texture(GLuint n) {
  glBindTexture(GL_TEXTURE_2D, n);
  if (watch.reading) watch.has_bound.at(active_unit()) = true;
}

void bind_texture_to_unit(GLuint n) {
  glBindTextureUnit(n, (n + 1) % kFew);
  watch.has_bound.at(n) = true;
}

void set_blending(GLuint n) {
  glBlendFunc(GL_ONE, n == 0 ? GL_ZERO : GL_ONE);
  watch.has_set_blending = true;
}

void draw_moved(GLuint n) {
  glPushMatrix();
  glTranslatef(static_cast<float>(n), 0, 0);
  glPopMatrix();
}

// Its one call has several keys and callers.
void switch_to(GLenum capability, bool on) { on ? glEnable(capability) : glDisable(capability); }

void switch_several(GLuint n) {
  switch_to(GL_BLEND, n == 0);
  switch_to(GL_CULL_FACE, n == 1);
  switch_to(GL_DEPTH_TEST, n != 2);
}

void write_inside_primitive(GLuint n) {
  const auto value = static_cast<float>(below(kFew));
  glBegin(GL_POINTS);
  n == 0 ? glColor3f(value, 0, 0) : glVertexAttrib1f(n, value);
  glEnd();
  note_draw();
}

// Each takes a number below kFew.
using Call = void (*)(GLuint);

std::vector<Call> calls_of_profile() {
  std::vector<Call> calls = {draw,
                             draw,
                             bind_texture,
                             set_blending,
                             switch_several,
                             [](GLuint n) { n == 0 ? glEnable(GL_BLEND) : glDisable(GL_BLEND); },
                             [](GLuint n) { n == 0 ? glEnable(GL_BLEND) : glDisable(GL_BLEND); },
                             [](GLuint n) { glUseProgram(samplers.at(n % 2)); },
                             [](GLuint n) { glUniform1i(0, static_cast<GLint>(n)); },
                             [](GLuint n) { glActiveTexture(GL_TEXTURE0 + n); },
                             [](GLuint n) { glStencilFunc(GL_LESS, static_cast<GLint>(n), 0xff); },
                             [](GLuint n) { glStencilFuncSeparate(face(n), GL_ALWAYS, 1, 0xf); },
                             [](GLuint n) { glStencilOpSeparate(face(n), GL_INCR, GL_KEEP, GL_KEEP); },
                             [](GLuint n) { glStencilOp(n == 0 ? GL_KEEP : GL_ZERO, GL_KEEP, GL_KEEP); },
                             [](GLuint n) { glBindBufferBase(GL_UNIFORM_BUFFER, n, 1 + (n / 2)); },
                             [](GLuint n) { glBindBuffer(GL_UNIFORM_BUFFER, n); },
                             [](GLuint n) { glBindSampler(n, 1); },
                             [](GLuint n) { glBindVertexArray(1 + n); },
                             [](GLuint n) { glEnableVertexAttribArray(n); },
                             [](GLuint n) { glDisableVertexAttribArray(n); }};
  if (scene::profile() != scene::Profile::es) calls.push_back(bind_texture_to_unit);
  if (scene::profile() != scene::Profile::compat) return calls;
  calls.insert(calls.end(),
               {draw_moved, write_inside_primitive,
                [](GLuint n) { glMatrixMode(n == 0 ? GL_PROJECTION : GL_MODELVIEW); },
                [](GLuint n) { n == 0 ? glLoadIdentity() : glTranslatef(1, 0, 0); },
                [](GLuint n) { glCallList(1 + n); }, [](GLuint n) { glDepthFunc(GL_NEVER + n); }});
  return calls;
}

void make_lists_of_depth_state() {
  for (GLuint list = 1; list <= kFew; ++list) {
    glNewList(list, GL_COMPILE);
    list == 1 ? glTranslatef(0, 1, 0) : glDepthFunc(GL_EQUAL + list);
    glEndList();
  }
}

void call_as_host(const std::vector<Call>& calls) { calls[2 + below(calls.size() - 2)](below(kFew)); }

void set_up_as_host() {
  for (GLuint unit = 0; unit < kFew; ++unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, kHostsTexture);
  }
  glBlendFunc(GL_SRC_ALPHA, GL_ZERO);
  watch = {watch.reading, false, {}, {}};
}

struct Step {
  Call call;
  GLuint number;
  GLuint changes_once_in;
};

struct Routine {
  std::vector<Step> steps;
  GLuint turns = 1;
  GLbitfield pushed = 0;
};

std::vector<Step> any_steps(const std::vector<Call>& calls, GLuint seldom) {
  std::vector<Step> steps(2 + below(6));
  for (Step& step : steps) step = {calls[below(calls.size())], below(kFew), seldom};
  return steps;
}

std::vector<Call> open_scene() {
  scene::open(scene::profile_named(cases::argument(0)));
  prepare(cases::number(1));
  if (scene::profile() == scene::Profile::compat) make_lists_of_depth_state();
  if (cases::argument_is(3, "sharing")) scene::create_context(scene::context);
  watch.reading = cases::argument_is(2, "reading");
  samplers = {scene::sampling_program(0), scene::sampling_program(1)};
  glUseProgram(samplers[0]);
  return calls_of_profile();
}

}  // namespace

extern "C" void play_loop(void* its_routine) {
  auto& routine = *static_cast<Routine*>(its_routine);
  if (routine.pushed != 0) glPushAttrib(routine.pushed);
  for (GLuint turn = 0; turn < routine.turns; ++turn) {
    for (Step& step : routine.steps) {
      if (below(step.changes_once_in) == 0) step.number = below(kFew);
      step.call(step.number);
    }
  }
  if (routine.pushed != 0) glPopAttrib();
}

namespace {

void play_run(Routine& routine, int frame) {
  const bool marked = cases::argument_is(2, "marked");
  set_up_as_host();
  const std::vector<Reading> before = watch.reading ? read_state() : std::vector<Reading>{};
  if (marked) GLSTATEWATCH_BEGIN("play_loop");
  play_loop(&routine);
  if (marked) GLSTATEWATCH_END();
  cases::require(glGetError() == GL_NO_ERROR, "no call fails");
  if (watch.reading) print_differences("play_loop", frame, before);
  for (const std::string& value : watch.inherited) std::fprintf(stderr, "inherited %s\n", value.c_str());
}

}  // namespace

CASE(loops) {
  const std::vector<Call> calls = open_scene();
  for (int frame = 0; frame < kFrames; ++frame) {
    for (GLuint count = below(8); count != 0; --count) call_as_host(calls);
    Routine routine{any_steps(calls, 12), 5 + below(25)};
    for (Step& step : routine.steps) step.changes_once_in = below(3) == 0 ? 1 : step.changes_once_in;
    play_run(routine, frame);
    scene::swap();
  }
}

CASE(short_runs) {
  constexpr int kRunsPerFrame = 6;
  constexpr int kFramesPerSet = 40;
  const std::vector<Call> calls = open_scene();
  std::vector<Routine> routines;
  for (int frame = 0; frame < kFrames; ++frame) {
    if (frame % kFramesPerSet == 0) {
      routines.assign(1 + below(2), {any_steps(calls, 60)});
      // They begin alike.
      routines.back().steps.back().call = calls[below(calls.size())];
      if (scene::profile() == scene::Profile::compat && below(2) == 0)
        routines.back().pushed = GL_ENABLE_BIT | GL_DEPTH_BUFFER_BIT | GL_TRANSFORM_BIT;
    }
    for (int run = 0; run < kRunsPerFrame; ++run) {
      Routine& routine = routines[below(routines.size())];
      for (const Step& step : routine.steps) {
        if (step.call != draw) step.call(0);
      }
      if (below(10) == 0) call_as_host(calls);
      const bool is_busy = frame / kFramesPerSet % 2 == 0;
      for (GLuint count = is_busy ? 60 : 0; count != 0; --count) glDepthMask(GL_TRUE);
      play_run(routine, frame);
    }
    scene::swap();
  }
}
