// `oracle frames PROFILE SEED [reading]` plays frames of random calls, in regions and between them.
// The regions are clean in the first EARLIER_RUNS frames. With "reading", it reads the state around each
// region and prints each difference as a line of JSON. Without, no getter comes to the watcher's aid.
#include "calls.hpp"
#include "readings.hpp"
#include "scene.hpp"

using namespace oracle;

namespace {

constexpr int kRandomFrames = 240;

void print_values(const char* key, const Reading& reading) {
  std::printf(R"(, "%s": [)", key);
  const char* separator = "";
  for (const double value : reading.values) {
    std::printf("%s%.17g", separator, value);
    separator = ", ";
  }
  std::printf("]");
}

void print_differences(const char* region, int frame, const std::vector<Reading>& before) {
  const std::vector<Reading> after = read_state();
  for (std::size_t at = 0; at < before.size(); ++at) {
    const Reading& old = before[at];
    if (old.values == after[at].values) continue;
    std::printf(R"({"region": "%s", "frame": %d, "state": "%s", "index": %d, "siblings": %d, )", region,
                frame, old.state, old.index, old.siblings);
    std::printf(R"("object_type": "%s", "object": %u)", old.object_type, old.object);
    print_values("before", old);
    print_values("after", after[at]);
    std::puts("}");
  }
}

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
