#include "cli/run/supervisor.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <optional>
#include <system_error>

#include "cli/console.hpp"
#include "report/text.hpp"

namespace glstatewatch::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Seconds kGraceBeforeKill{3};
constexpr timespec kPollInterval{0, 50'000'000};

std::vector<char*> c_strings(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(),
                 [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

// Holds signals back so that they can be taken one at a time, with no handler.
class BlockedSignals {
 public:
  BlockedSignals() {
    std::signal(SIGCHLD, SIG_DFL);  // Ignored, it would discard exit statuses.
    sigemptyset(&blocked_);
    for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
      struct sigaction action{};
      sigaction(number, nullptr, &action);
      if (action.sa_handler != SIG_IGN) sigaddset(&blocked_, number);
    }
    sigprocmask(SIG_BLOCK, &blocked_, &original_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() {
    // A signal that came with the program's end must not cost the report.
    while (next({})) {
    }
    sigprocmask(SIG_SETMASK, &original_, nullptr);
  }

  [[nodiscard]] const sigset_t& original_mask() const { return original_; }

  [[nodiscard]] std::optional<siginfo_t> next(const timespec& patience) const {
    siginfo_t info{};
    if (sigtimedwait(&blocked_, &info, &patience) < 0) return std::nullopt;
    return info;
  }

 private:
  sigset_t blocked_{};
  sigset_t original_{};
};

class Supervisor {
 public:
  Supervisor(const RunOptions& options, const WorkFolder& folder) : options_(options), folder_(folder) {}

  // The program stays in our process group, so that it keeps the terminal and job control works.
  void start(const std::vector<std::string>& environment) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);  // A launcher's orphans become our children.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &signals_.original_mask());
    const std::string& name = options_.command.front();
    const int error = posix_spawnp(&program_, name.c_str(), nullptr, &attributes,
                                   c_strings(options_.command).data(), c_strings(environment).data());
    posix_spawnattr_destroy(&attributes);
    std::signal(SIGPIPE,
                SIG_IGN);  // A closed stderr must not cost the report. Too late for the program to inherit.
    if (error != 0)
      throw std::system_error(error, std::generic_category(), "cannot start " + report::in_quotes(name));
  }

  Outcome wait() {
    while (reap()) {
      if (!stop_began_ && options_.timeout_seconds > 0 && since(started_) >= options_.timeout_seconds) {
        timed_out_ = true;
        folder_.announce_stop();
        begin_stop();
      }
      if (!stop_began_ && program_ == 0 && interrupted_) begin_stop();
      if (stop_began_ && since(*stop_began_) >= kGraceBeforeKill.count()) {
        if (!signal_all(SIGKILL)) break;
      }
      if (!stop_began_ && program_ == 0 && !worth_waiting_for_orphans()) break;
      if (const std::optional<siginfo_t> received = signals_.next(kPollInterval)) pass_on(*received);
    }
    return outcome_;
  }

 private:
  static double since(Clock::time_point moment) { return Seconds(Clock::now() - moment).count(); }

  // False once no child is left.
  bool reap() {
    int status = 0;
    pid_t pid = 0;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
      if (pid != program_) continue;
      program_ = 0;
      last_activity_ = Clock::now();
      if (timed_out_) continue;
      if (WIFEXITED(status)) outcome_.ending.status = WEXITSTATUS(status);
      if (WIFSIGNALED(status)) outcome_.ending.signal = WTERMSIG(status);
    }
    return pid == 0;
  }

  void pass_on(const siginfo_t& received) {
    const int number = received.si_signo;
    if (number == SIGCHLD) return;
    const bool asks_to_end = number != SIGUSR1 && number != SIGUSR2;
    interrupted_ = interrupted_ || asks_to_end;
    // The terminal sends Ctrl-C and Ctrl-\ to the whole group, so the program already has those.
    const bool from_keyboard = received.si_code == SI_KERNEL && number != SIGHUP;
    if (program_ != 0 && !from_keyboard) kill(program_, number);
    if (program_ == 0 && asks_to_end && !outcome_.ending.failed()) outcome_.ending.signal = number;
  }

  void begin_stop() {
    stop_began_ = Clock::now();
    signal_all(SIGTERM);
  }

  // False if there was none that we may signal.
  bool signal_all(int number) {
    bool delivered = false;
    for (const Descendant& process : descendants()) {
      if (timed_out_ && !process.has_ended) outcome_.stopped.insert(process.pid);
      if (kill(process.pid, number) == 0) delivered = true;
    }
    return delivered;
  }

  // A game that outlives its launcher is waited for. An X server or a daemon must not hang the run.
  bool worth_waiting_for_orphans() {
    std::vector<Descendant> orphans = descendants();
    const auto user = std::find_if(orphans.begin(), orphans.end(), [this](const Descendant& process) {
      return folder_.has_report_of(process.pid);
    });
    if (user != orphans.end()) {
      if (!told_of_orphan_) tell("the program has ended; waiting for its child " + user->name);
      told_of_orphan_ = true;
      last_activity_ = Clock::now();
      return true;
    }
    if (since(last_activity_) < options_.linger_seconds) return true;
    outcome_.abandoned = std::move(orphans);
    return false;
  }

  const RunOptions& options_;
  const WorkFolder& folder_;
  BlockedSignals signals_;
  pid_t program_ = 0;  // 0 once it has ended.
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_activity_;
  std::optional<Clock::time_point> stop_began_;
  bool timed_out_ = false;
  bool interrupted_ = false;
  bool told_of_orphan_ = false;
  Outcome outcome_;
};

}  // namespace

Outcome supervise(const RunOptions& options, const std::vector<std::string>& environment,
                  const WorkFolder& folder) {
  Supervisor supervisor(options, folder);
  supervisor.start(environment);
  return supervisor.wait();
}

}  // namespace glstatewatch::cli
