#include "findings/upkeep.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

#include "platform/system.hpp"
#include "support/announce.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kRefreshInterval = std::chrono::milliseconds(250);

constinit std::atomic<bool> refresher_running = false;
constinit std::atomic<bool> uses_gl = false;
constinit std::atomic<pid_t> reporting_process = 0;

Clock::time_point deadline() {
  static const Clock::time_point kStart = Clock::now();
  if (options().timeout == 0) return Clock::time_point::max();
  return kStart +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(options().timeout));
}

// It ends when there is nothing to do, so that it never keeps a process alive.
void refresh_until_idle() {
  for (bool busy = true; busy || options().timeout != 0;) {
    std::this_thread::sleep_until(std::min(Clock::now() + kRefreshInterval, deadline()));
    if (Clock::now() >= deadline()) stop_process();
    busy = journal().refresh();
  }
  refresher_running = false;
  // A count may have changed just as it was found idle.
  std::this_thread::sleep_for(kRefreshInterval);
  journal().refresh();
}

[[gnu::noinline]] void start_refresher() {
  if (uses_gl && !refresher_running.exchange(true))
    start_quiet_thread("glstatewatch", [] { unwatched(refresh_until_idle); });
}

}  // namespace

void start_clock() { deadline(); }

void note_context(Context& context) {
  if (std::exchange(context.noted_in, &journal()) == &journal()) return;
  journal().add_context(context.info);
  reporting_process = getpid();
  uses_gl = true;
  keep_report_fresh();
}

void keep_report_fresh() {
  if (!refresher_running.load(std::memory_order_relaxed)) start_refresher();
}

bool has_report() { return uses_gl && getpid() == reporting_process; }

int finish_report(Journal::Ending ending, int status) {
  if (!has_report()) return status;
  announce(ReportClosing{});
  return journal().finish(ending, status) && status == 0 ? options().exit_code.value_or(0) : status;
}

void start_report_of_child() {
  refresher_running = uses_gl = false;
  start_new_journal();
}

void stop_process() {
  const int status = finish_report(Journal::Ending::stopped, 0);
  // Another thread may hold the stream for good.
  if (ftrylockfile(stdout) == 0) std::fflush(stdout);
  end_process_now(status);
}

void give_up(const char* cause) noexcept {
  try {
    journal().gap(std::string("a thread is no longer watched after an internal error: ") + cause);
  } catch (const std::exception&) {
    return;  // With no memory left, nothing can be said.
  }
}

}  // namespace glstatewatch
