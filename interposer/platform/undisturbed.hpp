// Input and output that cannot end the program.
#pragma once

#include <pthread.h>

#include <csignal>
#include <ctime>
#include <initializer_list>

namespace glstatewatch {

// For its scope, a closed pipe or a file size limit is an error and not a signal, and the thread cannot be
// cancelled.
class Undisturbed {
 public:
  Undisturbed() {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
    sigset_t pending;
    sigpending(&pending);
    sigemptyset(&ours_);
    for (const int signal : {SIGPIPE, SIGXFSZ}) {
      if (sigismember(&pending, signal) == 0) sigaddset(&ours_, signal);
    }
    pthread_sigmask(SIG_BLOCK, &ours_, &mask_);
  }
  Undisturbed(const Undisturbed&) = delete;
  Undisturbed& operator=(const Undisturbed&) = delete;
  ~Undisturbed() {
    const timespec at_once{};
    while (sigtimedwait(&ours_, nullptr, &at_once) > 0) {
    }
    pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
    pthread_setcancelstate(cancel_state_, nullptr);
  }

 private:
  sigset_t ours_{};
  sigset_t mask_{};
  int cancel_state_ = 0;
};

}  // namespace glstatewatch
