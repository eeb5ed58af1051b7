// Qt Quick with something drawn under its scene: `qt_quick_host alone|careless|mended|video|video_mended`.
// Prints whether the last frame has Qt's green square and the underlay.
#include <mpv/client.h>
#include <mpv/render_gl.h>

#include <QGuiApplication>
#include <QOpenGLContext>
#include <QQuickView>
#include <array>
#include <clocale>
#include <cstdio>
#include <string>

namespace {

constexpr int kFrames = 8;
constexpr int kWidth = 128;
constexpr int kHeight = 96;

void paint_underlay(QQuickView& view, bool mended) {
  glClearColor(1, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  glEnable(GL_DEPTH_TEST);
  if (!mended) return;
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  view.resetOpenGLState();
}

class Video {
 public:
  Video() {
    mpv_set_option_string(player_, "vo", "libmpv");
    mpv_initialize(player_);
    mpv_opengl_init_params loader{
        [](void*, const char* name) {
          return reinterpret_cast<void*>(QOpenGLContext::currentContext()->getProcAddress(name));
        },
        nullptr};
    std::string api = MPV_RENDER_API_TYPE_OPENGL;
    std::array<mpv_render_param, 3> parameters{
        {{MPV_RENDER_PARAM_API_TYPE, api.data()}, {MPV_RENDER_PARAM_OPENGL_INIT_PARAMS, &loader}, {}}};
    mpv_render_context_create(&renderer_, player_, parameters.data());
    mpv_command_string(player_, "loadfile av://lavfi:color=red:size=64x48");
  }

  // Returns whether there was a new picture.
  bool paint() {
    const bool is_new = (mpv_render_context_update(renderer_) & MPV_RENDER_UPDATE_FRAME) != 0;
    mpv_opengl_fbo target{0, kWidth, kHeight, 0};
    std::array<mpv_render_param, 2> parameters{{{MPV_RENDER_PARAM_OPENGL_FBO, &target}, {}}};
    mpv_render_context_render(renderer_, parameters.data());
    return is_new;
  }

 private:
  mpv_handle* player_ = mpv_create();
  mpv_render_context* renderer_ = nullptr;
};

// Whether that channel is bright. Qt's own reader makes the call, so the program stays out of GL.
const char* presence(const QImage& picture, int x, int y, int (*channel)(QRgb)) {
  return channel(picture.pixel(x, y)) > 64 ? "shown" : "missing";
}

}  // namespace

int main(int count, char** arguments) {
  const std::string mode = arguments[1];
  const QGuiApplication application(count, arguments);
  std::setlocale(LC_NUMERIC, "C");  // libmpv insists.
  QQuickView view(QUrl::fromLocalFile(SCENE_FILE));
  view.setClearBeforeRendering(mode == "alone");
  int frames = 0;
  const auto paint = [&] {
    if (mode == "careless" || mode == "mended") paint_underlay(view, mode == "mended");
    if (mode == "video_mended") glDisable(GL_DEPTH_TEST);
    static Video* const kVideo = mode.starts_with("video") ? new Video : nullptr;
    if (kVideo == nullptr || kVideo->paint()) ++frames;
  };
  const auto go_on = [&] {
    if (frames < kFrames) return view.update();
    const QImage picture = view.grabWindow();
    std::printf("square %s, underlay %s\n", presence(picture, 8, 20, qGreen),
                presence(picture, 48, 20, qRed));
    std::fflush(stdout);
    view.disconnect();
    QGuiApplication::quit();
  };
  QObject::connect(&view, &QQuickWindow::beforeRendering, &view, paint, Qt::DirectConnection);
  QObject::connect(&view, &QQuickWindow::frameSwapped, &view, go_on, Qt::QueuedConnection);
  view.show();
  return QGuiApplication::exec();
}
