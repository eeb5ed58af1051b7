// `oracle widgets PROFILE SEED marked|nested|unmarked NAMES tidy|careless [reading]` draws seeded widgets in
// long bursts, each in a small run. Now and then one strays from its routine, and the host sets things in
// between. "nested" puts a region around each frame. Careless widgets set one value without saving it. With
// "reading" it prints each difference as `oracle frames` does, and on stderr the host's values that each run
// draws with, and those that it sets unsaved and leaves as they were.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "calls.hpp"
#include "readings.hpp"
#include "scene.hpp"

using namespace oracle;

namespace {

constexpr int kFrames = 60;
constexpr int kRunsPerFrame = 400;
constexpr int kFirstStrayingFrame = 20;

struct Knob {
  GLenum getter;
  void (*set)(GLuint);
  std::vector<GLuint> values;
};

// The first three never leak, so whose value a draw finds is plain.
enum : std::uint8_t { kCulling, kBlending, kBlendFactor, kFirstThatLeaks };
constexpr std::array kNamesOfPlainKnobs = {"GL_DEPTH_FUNC", "GL_FRONT_FACE", "GL_LINE_WIDTH"};  // From there.

std::vector<Knob> make_knobs() {
  std::vector<Knob> knobs = {
      {GL_CULL_FACE, [](GLuint on) { on ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE); }, {0, 1}},
      {GL_BLEND, [](GLuint on) { on ? glEnable(GL_BLEND) : glDisable(GL_BLEND); }, {0, 1}},
      {GL_BLEND_SRC_RGB, [](GLuint value) { glBlendFunc(value, GL_ZERO); }, {GL_ONE, GL_SRC_ALPHA}},
      {GL_DEPTH_FUNC, [](GLuint value) { glDepthFunc(value); }, {GL_LESS, GL_LEQUAL, GL_ALWAYS}},
      {GL_FRONT_FACE, [](GLuint value) { glFrontFace(value); }, {GL_CW, GL_CCW}},
      {GL_LINE_WIDTH, [](GLuint value) { glLineWidth(static_cast<float>(value)); }, {1, 2, 3}},
      {GL_ACTIVE_TEXTURE, [](GLuint value) { glActiveTexture(value); }, {GL_TEXTURE0, GL_TEXTURE1}},
      {GL_TEXTURE_BINDING_2D, [](GLuint value) { glBindTexture(GL_TEXTURE_2D, value); }, {1, 2, 3}},
      {GL_ARRAY_BUFFER_BINDING, [](GLuint value) { glBindBuffer(GL_ARRAY_BUFFER, value); }, {1, 2, 3}},
      {GL_VERTEX_ARRAY_BINDING, [](GLuint value) { glBindVertexArray(value); }, {1, 2, 3}},
      {GL_CURRENT_PROGRAM,
       [](GLuint value) { glUseProgram(value); },
       {scene::flat_program(), scene::flat_program()}}};
  return knobs;
}

GLuint any_value(const Knob& knob) { return knob.values[below(knob.values.size())]; }

// A factor that is set back unsaved would count as the widget's own.
GLuint save(const Knob& knob) {
  if (knob.getter == GL_BLEND_SRC_RGB) {
    for (const GLenum other : {GL_BLEND_SRC_ALPHA, GL_BLEND_DST_RGB, GL_BLEND_DST_ALPHA})
      scene::integer(other);
  }
  return scene::integer(knob.getter);
}

enum class Verb : std::uint8_t { save, set, draw, put_back };

struct Action {
  Verb verb;
  std::size_t knob = 0;
  GLuint value = 0;
};

using Routine = std::vector<Action>;

Routine make_routine(const std::vector<Knob>& knobs, bool careless) {
  Routine routine{{Verb::draw}};
  const auto uses = [&](std::size_t knob) {
    return std::ranges::any_of(
        routine, [&](const Action& each) { return each.verb == Verb::save && each.knob == knob; });
  };
  for (GLuint count = 1 + below(4); count != 0; --count) {
    const std::size_t knob = below(knobs.size());
    if (uses(knob)) continue;
    routine.insert(routine.begin(), {{Verb::save, knob}, {Verb::set, knob, any_value(knobs[knob])}});
    routine.push_back({Verb::put_back, knob});
    if (below(4) == 0) routine.insert(routine.begin(), {Verb::draw});
  }
  if (careless) {
    const std::size_t knob = kFirstThatLeaks + below(knobs.size() - kFirstThatLeaks);
    if (!uses(knob)) routine.insert(routine.begin(), {Verb::set, knob, any_value(knobs[knob])});
  }
  return routine;
}

Routine stray_from(Routine routine, const std::vector<Knob>& knobs) {
  const auto place = routine.begin() + below(routine.size());
  const std::size_t other = kFirstThatLeaks + below(knobs.size() - kFirstThatLeaks);
  const bool may_leak = place->knob >= kFirstThatLeaks;
  const GLuint way = below(5);
  if (way == 0 && place->verb == Verb::set) {
    place->value = any_value(knobs[place->knob]);
  } else if (way <= 1 && place->verb == Verb::put_back && may_leak) {
    place->value = 1;  // It puts back another value than it has saved.
  } else if (way == 2 && place->verb == Verb::put_back && may_leak) {
    routine.erase(place);
  } else if (way == 3) {
    routine.insert(place + below(2), {Verb::set, other, any_value(knobs[other])});
  } else if (place->verb == Verb::draw) {
    routine.erase(place);
  } else {
    routine.insert(place + below(2), {Verb::draw});
  }
  return routine;
}

bool begins_with_a_change(const Routine& routine, const std::vector<Knob>& knobs) {
  const Action& first = routine.front();
  return first.verb == Verb::set && save(knobs[first.knob]) != first.value;
}

std::vector<GLuint> values_of(const std::vector<Knob>& knobs) {
  std::vector<GLuint> values(knobs.size());
  std::ranges::transform(knobs, values.begin(), save);
  return values;
}

void print_latent(const std::string& name, const Routine& routine, const std::vector<Knob>& knobs,
                  const std::vector<GLuint>& before) {
  for (std::size_t at = 0; at < kNamesOfPlainKnobs.size(); ++at) {
    const std::size_t knob = kFirstThatLeaks + at;
    const auto first = std::ranges::find(routine, knob, &Action::knob);
    if (first != routine.end() && first->verb == Verb::set && save(knobs[knob]) == before[knob])
      std::fprintf(stderr, "latent\t%s\t%s\n", name.c_str(), kNamesOfPlainKnobs.at(at));
  }
}

struct Widget {
  const std::vector<Knob>& knobs;
  const Routine& routine;
  bool reading = false;
  bool draws_with_hosts_culling = false;
  bool draws_with_hosts_factor = false;
};

void draw(Widget& widget, unsigned written) {
  glDrawArrays(GL_TRIANGLES, 0, 3);
  if (!widget.reading) return;
  if ((written & (1U << kCulling)) == 0 && glIsEnabled(GL_CULL_FACE)) widget.draws_with_hosts_culling = true;
  if ((written & (1U << kBlendFactor)) == 0 && glIsEnabled(GL_BLEND) &&
      scene::integer(GL_BLEND_SRC_RGB) != GL_ONE)
    widget.draws_with_hosts_factor = true;
}

}  // namespace

extern "C" void draw_widget(void* which) {
  auto& widget = *static_cast<Widget*>(which);
  std::vector<GLuint> saved(widget.knobs.size());
  unsigned written = 0;
  for (const Action& action : widget.routine) {
    const Knob& knob = widget.knobs[action.knob];
    if (action.verb == Verb::save) saved[action.knob] = save(knob);
    if (action.verb == Verb::draw) draw(widget, written);
    if (action.verb == Verb::set) knob.set(action.value);
    if (action.verb == Verb::put_back) knob.set(action.value == 0 ? saved[action.knob] : knob.values.back());
    if (action.verb == Verb::set) written |= 1U << action.knob;
  }
}

CASE(widgets) {
  scene::open(scene::profile_named(cases::argument(0)));
  prepare(cases::number(1));
  const bool nested = cases::argument_is(2, "nested");
  const bool marked = nested || cases::argument_is(2, "marked");
  const bool reading = cases::argument_is(5, "reading");
  const std::vector<Knob> knobs = make_knobs();
  const auto set_up = [&] {
    for (const Knob& knob : knobs) knob.set(any_value(knob));
  };
  std::vector<Routine> routines(cases::number(3));
  for (Routine& routine : routines) routine = make_routine(knobs, cases::argument_is(4, "careless"));

  for (int frame = 0; frame < kFrames; ++frame) {
    if (nested) GLSTATEWATCH_BEGIN("frame");
    set_up();
    const Knob& restless = knobs[below(knobs.size())];
    std::size_t kind = 0;
    for (int run = 0; run < kRunsPerFrame; ++run) {
      if (below(20) == 0) kind = below(routines.size());
      const std::string name = marked ? "widget " + std::to_string(kind) : "draw_widget";
      const bool strays = frame >= kFirstStrayingFrame && below(25) == 0;
      const Routine routine = strays ? stray_from(routines[kind], knobs) : routines[kind];
      Widget widget{knobs, routine, reading};
      const bool may_leak = reading && (strays || begins_with_a_change(routine, knobs));
      const std::vector<Reading> before = may_leak ? read_state() : std::vector<Reading>{};
      const std::vector<GLuint> values = reading ? values_of(knobs) : std::vector<GLuint>{};
      if (marked) GLSTATEWATCH_BEGIN(name.c_str());
      draw_widget(&widget);
      if (marked) GLSTATEWATCH_END();
      glIsBuffer(1);  // Only a call of the host's ends a run that has no markers.
      if (may_leak) print_differences(name.c_str(), frame, before);
      if (reading) {
        print_latent(name, routine, knobs, values);
        std::fprintf(stderr, "run\t%s\t%s\t%s\n", name.c_str(),
                     widget.draws_with_hosts_culling ? "GL_CULL_FACE" : "",
                     widget.draws_with_hosts_factor ? "GL_BLEND_SRC_RGB" : "");
      }
      if (strays) set_up();
      if (const Knob& knob = knobs[below(knobs.size())]; below(10) == 0) knob.set(any_value(knob));
      if (frame % 2 == 0) restless.set(any_value(restless));
    }
    if (nested) GLSTATEWATCH_END();
    scene::swap();
  }
  cases::require(glGetError() == GL_NO_ERROR, "no call fails");
}
