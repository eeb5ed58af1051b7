// `oracle frames PROFILE SEED [reading]` plays frames of random calls, in regions and between them.
// The regions are clean in the first EARLIER_RUNS frames. With "reading", it reads the state around each
// region and prints each difference as a line of JSON. Without, no getter comes to the watcher's aid.
#include "calls.hpp"
#include "readings.hpp"
#include "scene.hpp"

using namespace oracle;

namespace {

constexpr int kRandomFrames = 240;

}  // namespace

CASE(frames) {
  scene::open(scene::profile_named(cases::argument(0)));
  prepare(cases::number(1));
  const bool reading = cases::argument_is(2, "reading");
  const int clean_frames = scene::earlier_runs();
  for (int frame = 0; frame < clean_frames + kRandomFrames; ++frame) {
    const bool single_indices = frame >= clean_frames + kRandomFrames / 2;
    for (const char* region : {"first", "second", "third"}) {
      // For a while the host leaves most state at its default, which the watcher then stops reading.
      call_at_random(frame < clean_frames / 2 ? 0 : below(6), single_indices);
      const std::vector<Reading> before = reading ? read_state() : std::vector<Reading>{};
      GLSTATEWATCH_BEGIN(region);
      frame < clean_frames ? draw_tidily() : call_at_random(below(10), single_indices);
      GLSTATEWATCH_END();
      if (reading) print_differences(region, frame, before);
    }
    scene::swap();
  }
}
