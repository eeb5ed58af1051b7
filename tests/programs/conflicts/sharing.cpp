// Threads with another context, or with none.
#include <semaphore.h>

#include "pair.hpp"
#include "threads.hpp"

using namespace pair;

namespace {

GLuint shared_texture;
EGLContext second;
sem_t written;
sem_t was_read;

void synchronize() {
  if (broken()) return;
  if (cases::argument_is(4, "flush")) glFlush();
  if (cases::argument_is(4, "finish")) glFinish();
  if (cases::argument_is(4, "fence")) glClientWaitSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), 0, 0);
  if (cases::argument_is(4, "switch")) {
    scene::release();
    scene::make_current(second, EGL_NO_SURFACE);
  }
}

void write_texture() {
  glBindTexture(GL_TEXTURE_2D, shared_texture);
  upload(kGreen);
  glBindTexture(GL_TEXTURE_2D, 0);
  synchronize();
}

void read_texture() {
  glBindTexture(GL_TEXTURE_2D, shared_texture);
  draw_politely(program(Paint::texture));
  glBindTexture(GL_TEXTURE_2D, 0);
}

// The writer's context stays current until the reader is done.
template <bool sdk_writes>
void write_and_read(int thread) {
  const bool writes = thread == 0;
  scene::make_current(writes ? second : scene::context, writes ? EGL_NO_SURFACE : scene::surface);
  if (!writes) sem_wait(&written);
  void (*const work)() = writes ? write_texture : read_texture;
  writes == sdk_writes ? sdk([&] { work(); }) : work();
  sem_post(writes ? &written : &was_read);
  if (writes) sem_wait(&was_read);
  scene::release();
}

void share(void (*body)(int)) {
  shared_texture = texture(kRed);
  glBindTexture(GL_TEXTURE_2D, 0);
  second = scene::create_context(scene::context);
  sem_init(&written, 0, 0);
  sem_init(&was_read, 0, 0);
  scene::release();
  run_threads(2, body);
}

}  // namespace

PAIR(sdk_writes_shared_texture) { share(write_and_read<true>); }
PAIR(host_writes_shared_texture) { share(write_and_read<false>); }

PAIR(thread_without_context) {
  sdk([] { glFlush(); });
  run_threads(1, [](int) {
    sdk([] {
      GLuint name = 0;
      if (glGetString(GL_VERSION) == nullptr && broken()) glGenTextures(1, &name);
      glDeleteTextures(1, &name);
    });
  });
}

PAIR(sdk_in_its_own_context) {
  run_threads(1, [](int) {
    sdk([] {
      scene::make_current(scene::create_context(), scene::create_surface());
      scene::bind_new_vertex_array();
      glEnable(GL_BLEND);
      const GLuint shader = program(kGreen);
      while (next_frame()) draw(shader);
    });
  });
}
