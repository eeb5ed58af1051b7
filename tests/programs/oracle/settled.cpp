// `oracle settled PROFILE SEED marked|unmarked|reading` repeats one seeded, tidy pass 100,000 times. After
// that, each state that the pass sets is left changed in one single run, with a long calm before the next.
// With "reading" it prints each difference as `oracle frames` does, and on stderr what made the value.
#include <vector>

#include "calls.hpp"
#include "readings.hpp"
#include "scene.hpp"

using namespace oracle;

namespace {

constexpr int kRunsPerFrame = 50;
constexpr int kSettledFrames = 100'000 / kRunsPerFrame;
constexpr int kFramesBetweenSlips = 7;
constexpr GLuint kRejected = 0xbad;

struct Habit {
  const char* setter;
  GLenum getter;
  void (*set)(GLuint);
  std::vector<GLuint> values;  // The host has the first.
  bool can_reject = true;
};

#define HABIT(setter, arguments, getter, ...)                            \
  Habit {                                                                \
    #setter, getter, [](GLuint value) { setter arguments; }, __VA_ARGS__ \
  }

enum class Slip { none, no_restore, wrong_restore, rejected_restore, write_after_restore };

struct Step {
  Habit habit;
  Slip slip = Slip::none;
  GLuint saved = 0;

  [[nodiscard]] GLuint value(std::size_t batch) const { return habit.values[1 + (batch % 2)]; }
};

std::vector<Step> choose_steps() {
  std::vector<Habit> habits = {
      HABIT(glDepthFunc, (value), GL_DEPTH_FUNC, {GL_LESS, GL_LEQUAL, GL_ALWAYS}),
      HABIT(glCullFace, (value), GL_CULL_FACE_MODE, {GL_BACK, GL_FRONT, GL_FRONT_AND_BACK}),
      HABIT(glBlendEquation, (value), GL_BLEND_EQUATION_RGB, {GL_MAX, GL_FUNC_ADD, GL_MIN}),
      HABIT(glPixelStorei, (GL_UNPACK_ALIGNMENT, value), GL_UNPACK_ALIGNMENT, {4, 1, 2}),
      HABIT(glBindTexture, (GL_TEXTURE_2D, value), GL_TEXTURE_BINDING_2D, {1, 2, 3}, false),
      HABIT(glBindSampler, (0, value), GL_SAMPLER_BINDING, {0, 1, 2}),
      HABIT(glBindBuffer, (GL_ARRAY_BUFFER, value), GL_ARRAY_BUFFER_BINDING, {1, 2, 3}, false),
      HABIT(glBindVertexArray, (value), GL_VERTEX_ARRAY_BINDING, {1, 2, 3}),
      HABIT(glScissor, (value, 0, 2, 2), GL_SCISSOR_BOX, {0, 1, 2}, false)};
  if (scene::profile() == scene::Profile::compat)
    habits.push_back(HABIT(glColor3f, (value, 1, 1), GL_CURRENT_COLOR, {1, 0, 2}, false));
  std::vector<Step> steps;
  for (const Habit& habit : habits) steps.insert(steps.begin() + below(steps.size() + 1), {habit});
  return steps;
}

GLuint first_number_of(GLenum getter) {
  GLfloat values[4] = {};
  glGetFloatv(getter, values);
  return static_cast<GLuint>(values[0]);
}

void set_for_batch(const Step& step, int batch) { step.habit.set(step.value(batch)); }

void set_once_more(const Step& step) { step.habit.set(step.value(0)); }

void put_back(const Step& step) {
  if (step.slip == Slip::no_restore) return;
  step.habit.set(step.slip == Slip::wrong_restore      ? step.value(0)
                 : step.slip == Slip::rejected_restore ? kRejected
                                                       : step.saved);
  if (step.slip == Slip::write_after_restore) set_once_more(step);
}

const char* culprit_of(Slip slip) {
  return slip == Slip::wrong_restore         ? "put_back"
         : slip == Slip::write_after_restore ? "set_once_more"
                                             : "set_for_batch";
}

// The colour is set where nothing can be read.
void draw_batch(const std::vector<Step>& steps, int batch) {
  const Step* colour = nullptr;
  for (const Step& step : steps)
    step.habit.getter == GL_CURRENT_COLOR ? void(colour = &step) : set_for_batch(step, batch);
  if (colour == nullptr) return glDrawArrays(GL_POINTS, 0, 1);
  glBegin(GL_POINTS);
  for (int vertex = 0; vertex < 4; ++vertex) {
    set_for_batch(*colour, batch + vertex + 1);
    glVertex2f(0, 0);
  }
  glEnd();
}

}  // namespace

extern "C" void settled_pass(void* its_steps) {
  auto& steps = *static_cast<std::vector<Step>*>(its_steps);
  for (Step& step : steps) step.saved = first_number_of(step.habit.getter);
  for (int batch = 0; batch < 2; ++batch) draw_batch(steps, batch);
  for (const Step& step : steps) put_back(step);
}

CASE(settled) {
  scene::open(scene::profile_named(cases::argument(0)));
  prepare(cases::number(1));
  const bool marked = cases::argument_is(2, "marked");
  const bool reading = cases::argument_is(2, "reading");
  std::vector<Step> steps = choose_steps();
  for (const Step& step : steps) step.habit.set(step.habit.values[0]);

  int frame = 0;
  const auto play_frame = [&](Step* slipping, Slip slip) {
    const GLuint slipping_run = below(kRunsPerFrame);
    for (GLuint run = 0; run < kRunsPerFrame; ++run) {
      const bool slips = slipping != nullptr && run == slipping_run;
      if (reading && !slips) continue;
      const std::vector<Reading> before = reading ? read_state() : std::vector<Reading>{};
      if (slips) slipping->slip = slip;
      if (marked) GLSTATEWATCH_BEGIN("settled_pass");
      settled_pass(&steps);
      if (marked) GLSTATEWATCH_END();
      glGetError();
      if (!slips) continue;
      if (reading) {
        print_differences("settled_pass", frame, before);
        std::fprintf(stderr, "frame %d %s %s\n", frame, slipping->habit.setter, culprit_of(slip));
      }
      slipping->slip = Slip::none;
      slipping->habit.set(slipping->habit.values[0]);
    }
    scene::swap();
    ++frame;
  };

  while (frame < kSettledFrames) play_frame(nullptr, Slip::none);
  GLuint turn = below(4);
  for (Step& step : steps) {
    const auto slip = static_cast<Slip>(1 + (turn++ % 4));
    play_frame(&step, slip == Slip::rejected_restore && !step.habit.can_reject ? Slip::no_restore : slip);
    for (int calm = 0; calm < kFramesBetweenSlips; ++calm) play_frame(nullptr, Slip::none);
  }
}
