// Frame loops that each lean on another part of the watcher.
//
//   loads list                    prints a line for each: its name, and the library that its SDK is in
//   loads frame NAME [unmarked]   prints the microseconds of CPU time that a frame takes, on all threads
#include <ctime>
#include <string>
#include <vector>

#include "layers.hpp"
#include "panels.hpp"
#include "video.hpp"
#include "world.hpp"

namespace {

constexpr int kMany = 2000;
constexpr int kFew = 20;
constexpr int kMeshes = 200;

bool marked = true;

template <class Body>
void in_sdk(Body body, const char* region = "layer") {
  if (marked) GLSTATEWATCH_BEGIN(region);
  body();
  if (marked) GLSTATEWATCH_END();
}

void draw_hud() {
  in_sdk([] { layer_sprites(10); });
}

// Each leaf has a stack of its own.
[[gnu::noinline]] void walk_tree(const World& world, int first, int leaves) {
  if (leaves == 1) return world.draw_one(first);
  walk_tree(world, first, leaves / 2);
  walk_tree(world, first + (leaves / 2), leaves / 2);
  asm volatile("");
}

[[gnu::noinline]] void descend(const World& world, int frames) {
  frames == 0 ? world.draw(kMany) : descend(world, frames - 1);
  asm volatile("");
}

void draw_icons(const World& world, int names, void (*draw_icon)() = layer_icon) {
  static std::vector<std::string> regions;
  while (std::ssize(regions) < names) regions.push_back("icon " + std::to_string(regions.size()));
  world.draw(1);
  for (int icon = 0; icon < kMany; ++icon) {
    glUniform4f(world.tint, static_cast<float>(icon), 0, 0, 1);
    in_sdk(draw_icon, regions[icon % names].c_str());
  }
}

void draw_icons_between_objects(const World& world, void (*draw_icon)()) {
  world.draw(0);
  for (int object = 0; object < kMany; ++object) {
    world.draw_one(2 * object);
    in_sdk(draw_icon);
  }
}

void draw_after_video_planes(const World& world, bool switch_programs) {
  static const GLuint kOther = scene::flat_program();
  glBindTextures(kFirstPlaneUnit, kPlanes, nullptr);
  in_sdk([] { layer_video_planes(); });
  world.draw(0);
  for (int object = 0; object < kMany; ++object) {
    if (switch_programs && object % 5 == 0) glUseProgram(object % 2 == 0 ? kOther : world.program);
    world.draw_one(object);
  }
}

void use_fixed_function(const World& world) {
  world.draw(1);
  glUseProgram(0);
  glBindVertexArray(0);
}

void draw_labels(const World& world) {
  use_fixed_function(world);
  for (int label = 0; label < kMany / 2; ++label) {
    glLoadIdentity();
    in_sdk(layer_label);
  }
}

void draw_glyphs(const World& world, bool bind_each) {
  use_fixed_function(world);
  in_sdk([&] { layer_glyphs(kMany, bind_each); });
}

void stream_in_sdk(const World& world, bool keep_for_a_frame) {
  world.draw(kFew);
  in_sdk([&] { layer_streamed_meshes(kMeshes, keep_for_a_frame); });
}

// The picture stands still, so that no decoding is measured.
void show_video(const World& world, int objects) {
  static const Video* video = nullptr;
  glViewport(0, 0, 1, 1);
  world.draw(objects);
  if (video == nullptr) {
    in_sdk([] { video = new Video(Video::Paused::yes); });
    video->wait_for_frame();
  }
  in_sdk([] { video->render(); });
}

struct Load {
  const char* name;
  void (*frame)(const World& world);
  const char* library = "libbenchmark_layers.so";
};

const Load kLoads[] = {
    {"Busy host", [](const World& world) { world.draw(kMany), draw_hud(); }},
    {"Host 40 frames deep", [](const World& world) { descend(world, 40), draw_hud(); }},
    {"Host walks a tree of 4,096 leaves",
     [](const World& world) { world.draw(1), walk_tree(world, 0, 4096), draw_hud(); }},
    {"Host in immediate mode",
     [](const World&) {
       glUseProgram(0);
       for (int square = 0; square < kMany; ++square) immediate_square(square);
       draw_hud();
     }},
    {"Host streams buffers",
     [](const World& world) {
       world.draw(1);
       for (int number = 0; number < kMeshes; ++number) {
         const GLuint mesh = draw_new_mesh();
         glDeleteBuffers(1, &mesh);
       }
       draw_hud();
     }},
    {"Live leak of a pack setting",
     [](const World& world) {
       glPixelStorei(GL_PACK_ROW_LENGTH, 0);
       in_sdk([] { layer_screenshot_settings(); });
       world.draw(kMany);
     }},
    {"Live leaks on texture units", [](const World& world) { draw_after_video_planes(world, false); }},
    {"The same, and programs change", [](const World& world) { draw_after_video_planes(world, true); }},
    {"Busy SDK", [](const World& world) { world.draw(kFew), in_sdk([] { layer_sprites(kMany); }); }},
    {"SDK walks a tree of 2,048 leaves",
     [](const World& world) { world.draw(kFew), in_sdk([] { layer_tree(2048); }); }},
    {"SDK sets its enables through a helper",
     [](const World& world) { world.draw(kFew), in_sdk([] { layer_switched_shapes(kMany / 2); }); }},
    {"SDK sets much for each draw",
     [](const World& world) { world.draw(kFew), in_sdk([] { layer_clipped_shapes(kMany / 2); }); }},
    {"SDK binds on two units for each draw",
     [](const World& world) { world.draw(kFew), in_sdk([] { layer_materials(kMany / 2); }); }},
    {"The same, by glBindTextureUnit",
     [](const World& world) { world.draw(kFew), in_sdk([] { layer_direct_materials(kMany / 2); }); }},
    {"SDK changes its framebuffer for each draw",
     [](const World& world) { world.draw(kFew), in_sdk([] { layer_passes(kMeshes); }); }},
    {"SDK draws from client arrays",
     [](const World& world) { use_fixed_function(world), in_sdk([] { layer_client_arrays(kMany / 2); }); }},
    {"SDK moves and calls display lists",
     [](const World& world) { use_fixed_function(world), in_sdk([] { layer_listed_glyphs(kMany / 2); }); }},
    {"SDK in immediate mode", [](const World& world) { draw_glyphs(world, false); }},
    {"The same, with textures", [](const World& world) { draw_glyphs(world, true); }},
    {"SDK streams buffers", [](const World& world) { stream_in_sdk(world, false); }},
    {"The same, deleted a frame later", [](const World& world) { stream_in_sdk(world, true); }},
    {"SDK streams vertex arrays",
     [](const World& world) { world.draw(kFew), in_sdk([] { layer_streamed_layouts(kMeshes); }); }},
    {"2,000 regions of four calls", [](const World& world) { draw_icons(world, 1); }},
    {"The same, each with its own name", [](const World& world) { draw_icons(world, kMany); }},
    {"The same, all inside another",
     [](const World& world) { in_sdk([&] { draw_icons(world, 1); }, "panel"); }},
    {"The same, in a context that shares",
     [](const World& world) {
       [[maybe_unused]] static EGLContext loaders = scene::create_context(scene::context);
       draw_icons(world, 1);
     }},
    {"The same, with nothing saved", [](const World& world) { draw_icons(world, 1, layer_careless_icon); }},
    {"The same, each after a draw of the host's",
     [](const World& world) { draw_icons_between_objects(world, layer_icon); }},
    {"2,000 regions that go four ways", [](const World& world) { draw_icons(world, 1, layer_varied_icon); }},
    {"2,000 regions that each leak",
     [](const World& world) { draw_icons_between_objects(world, layer_careless_icon); }},
    {"1,000 regions in immediate mode", draw_labels},
    {"Dear ImGui", [](const World& world) { world.draw(kFew), panels_lay_out(), in_sdk(panels_draw); },
     "libbenchmark_panels.so"},
    {"libmpv", [](const World& world) { show_video(world, kFew); }, "libmpv.so*"},
    {"libmpv in a busy host", [](const World& world) { show_video(world, kMany); }, "libmpv.so*"},
};

double cpu_microseconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return (static_cast<double>(now.tv_sec) * 1e6) + (static_cast<double>(now.tv_nsec) / 1e3);
}

// The mean, so that the watcher's audits count, which come only now and then.
double microseconds_per_frame(const Load& load) {
  constexpr int kWarmUpFrames = 40;  // Past those in which --prove tries every reader.
  constexpr int kFramesPerReading = 10;
  constexpr double kMeasured = 200'000;
  const World world;
  glViewport(0, 0, 1, 1);
  in_sdk(layer_prepare);
  const auto play = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      load.frame(world);
      glFlush();
      scene::swap();
    }
  };
  play(kWarmUpFrames);
  const double start = cpu_microseconds();
  int frames = 0;
  for (; cpu_microseconds() - start < kMeasured; frames += kFramesPerReading) play(kFramesPerReading);
  const double each = (cpu_microseconds() - start) / frames;
  cases::require(glGetError() == GL_NO_ERROR, "the load raises no error");
  return each;
}

}  // namespace

CASE(list) {
  for (const Load& load : kLoads) std::printf("%s\t%s\n", load.name, load.library);
}

GL_CASE(frame, compat) {
  marked = !cases::argument_is(1, "unmarked");
  for (const Load& load : kLoads) {
    if (cases::argument_is(0, load.name)) return void(std::printf("%f\n", microseconds_per_frame(load)));
  }
  cases::require(false, "the name is one that `loads list` prints");
}
