// A plain red video, played through libmpv's render API into the default framebuffer.
#pragma once

#include <mpv/client.h>
#include <mpv/render_gl.h>
#include <unistd.h>

#include "scene.hpp"

class Video {
 public:
  enum class Paused : bool { no, yes };

  explicit Video(Paused paused = Paused::no) : waits_(paused == Paused::no ? 1 : 0) {
    for (const char* unwanted : {"config", "load-scripts", "ytdl", "osc", "audio", "hwdec"}) {
      mpv_set_option_string(player_, unwanted, "no");
    }
    mpv_set_option_string(player_, "vo", "libmpv");
    if (paused == Paused::yes) mpv_set_option_string(player_, "pause", "yes");
    cases::require(mpv_initialize(player_) == 0, "mpv_initialize");
    mpv_opengl_init_params loader{};
    loader.get_proc_address = [](void*, const char* name) { return scene::extension<void*>(name); };
    char api[] = MPV_RENDER_API_TYPE_OPENGL;
    mpv_render_param parameters[] = {
        {MPV_RENDER_PARAM_API_TYPE, api}, {MPV_RENDER_PARAM_OPENGL_INIT_PARAMS, &loader}, {}};
    cases::require(mpv_render_context_create(&renderer_, player_, parameters) == 0, "a render context");
    mpv_command_string(player_, "loadfile av://lavfi:color=red:size=64x48:rate=25,format=yuv420p");
  }

  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;

  ~Video() {
    mpv_render_context_free(renderer_);
    mpv_terminate_destroy(player_);
  }

  void wait_for_frame() const {
    while (!(mpv_render_context_update(renderer_) & MPV_RENDER_UPDATE_FRAME)) usleep(1000);
  }

  void render() const {
    mpv_opengl_fbo target{0, scene::kSize, scene::kSize, 0};
    int waits = waits_;
    mpv_render_param parameters[] = {
        {MPV_RENDER_PARAM_OPENGL_FBO, &target}, {MPV_RENDER_PARAM_BLOCK_FOR_TARGET_TIME, &waits}, {}};
    mpv_render_context_render(renderer_, parameters);
  }

 private:
  int waits_;  // For the time at which a frame is due.
  mpv_handle* player_ = mpv_create();
  mpv_render_context* renderer_ = nullptr;
};
