// Processes that fork, crash or never end.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "scene.hpp"

using namespace scene;

namespace {

void leak_in_numbered_region(int number) {
  char name[32];
  std::snprintf(name, sizeof name, "region %d", number);
  leak_in(name);
}

void in_child(void (*body)()) {
  const pid_t child = fork();
  if (child == 0) {
    body();
    std::exit(0);
  }
  int status = -1;
  cases::require(waitpid(child, &status, 0) == child && status == 0, "the child succeeds");
}

void become_leaky_program() {
  execl("/proc/self/exe", "scenarios", "name_from_argument", "child", nullptr);
  cases::require(false, "exec");
}

}  // namespace

// The first argument is how the process ends. With "clean" after it, the region does not leak.
GL_CASE(end_after_one_region, core) {
  GLSTATEWATCH_BEGIN("sdk");
  if (!cases::argument_is(1, "clean")) glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  if (cases::argument_is(0, "abort")) std::abort();
  if (cases::argument_is(0, "_exit")) _exit(0);
  if (cases::argument_is(0, "kill")) std::raise(SIGKILL);
  if (cases::argument_is(0, "segfault")) std::raise(SIGSEGV);
  std::exit(cases::number(0));
}

GL_CASE(fork_a_child_that_uses_gl, core) {
  leak_in("parent");
  in_child([] { leak_in("child"); });
  leak_in("parent");
}

GL_CASE(fork_an_idle_child_inside_a_region, core) {
  leak_in("parent");
  GLSTATEWATCH_SCOPE("parent");
  in_child([] {});
}

GL_CASE(fork_and_exec, core) {
  leak_in("parent");
  in_child(become_leaky_program);
  leak_in("parent");
}

// Both programs have the same process id.
GL_CASE(exec_without_fork, core) {
  leak_in("parent");
  become_leaky_program();
}

GL_CASE(change_folder_between_leaks, core) {
  leak_in("before");
  cases::require(chdir(cases::argument(0)) == 0, "chdir");
  leak_in("after");
}

// A program may close what it did not open, and get the same numbers for its own files.
GL_CASE(close_all_files_between_leaks, core) {
  leak_in("before");
  closefrom(3);
  std::FILE* saves[8];
  for (std::FILE*& save : saves) save = std::fopen("save.txt", "w");
  leak_in("after");
  for (std::FILE* save : saves) cases::require(std::fclose(save) == 0, "the program's file is still open");
}

// Prints each region's number once it has ended.
GL_CASE(new_finding_in_every_frame, core) {
  for (int frame = 0; frame < cases::number(0); ++frame) {
    leak_in_numbered_region(frame);
    std::printf("%d\n", frame);
  }
}

// Writing past the limit raises SIGXFSZ, which ends a process by default.
GL_CASE(findings_under_a_file_size_limit, core) {
  const rlimit limit{8192, 8192};
  cases::require(setrlimit(RLIMIT_FSIZE, &limit) == 0, "setrlimit");
  std::signal(SIGXFSZ, SIG_DFL);
  for (int frame = 0; frame < 100; ++frame) leak_in_numbered_region(frame);
  std::puts("finished");
}

GL_CASE(endless_frames, core) {
  for (;;) {
    leak_in("sdk");
    swap();
  }
}

GL_CASE(output_buffered_until_exit, core) {
  static char buffer[BUFSIZ];
  std::setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  std::atexit([] { std::puts("from an exit handler"); });
  leak_in("sdk");
  std::puts("from main");
}
