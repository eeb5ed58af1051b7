#include "regions/loans.hpp"

#include <list>
#include <mutex>

#include "regions/run_stack.hpp"

namespace glstatewatch {
namespace {

// A borrower's run, with copies of its calls, since the borrower's thread may end.
struct Returned {
  explicit Returned(const Run& run)
      : log(run.log), deletions(run.deletions), error(run.error), error_call(run.error_call) {
    const auto copy = [&](CallRef& call) {
      if (!call) return;
      stacks.push_back(call->stack->shared_from_this());
      call = pool.copy(*call);
    };
    log.for_each_call(copy);
    for (Deletion& deletion : deletions) copy(deletion.call);
    copy(error_call);
  }

  CallPool pool;
  std::vector<std::shared_ptr<const Stack>> stacks;
  TouchLog log;
  std::vector<Deletion> deletions;
  GLenum error;
  CallRef error_call;
};

// Of a context, and shared by lender and borrower.
struct Offer {
  std::mutex mutex;
  std::atomic<std::uint64_t> lending_run = 0;  // Its serial number.
  std::string region;
  std::list<Returned> returned;
};

struct OfRun {
  std::uint64_t lending_run = 0;  // For a loan.
  std::list<Returned> taken_in;   // The run's marks point into these.
};

// Selected code needs no loan: the other thread's own stack says whose its calls are.
void offer(Run& run) {
  if (run.opener == Opener::selected_code) return;
  auto& offer = data_of<Offer>(*run.home);
  const std::scoped_lock lock(offer.mutex);
  offer.region = run.region->name;
  offer.lending_run = run.serial;
  run.has_lent = true;
}

void withdraw(Run& run) {
  if (!std::exchange(run.has_lent, false)) return;
  auto& offer = data_of<Offer>(*run.home);
  std::list<Returned> returned;
  {
    const std::scoped_lock lock(offer.mutex);
    if (offer.lending_run != run.serial) return;
    offer.lending_run = 0;
    returned.swap(offer.returned);
  }
  for (Returned& each : returned) {
    run.log.absorb(run.home->gl(), each.log, TouchLog::Absorb::as_own);
    for (const Deletion& deletion : each.deletions) run.note_deletion(deletion);
    if (run.error != GL_NO_ERROR || each.error == GL_NO_ERROR) continue;
    run.error = each.error;
    run.error_call = each.error_call;
  }
  auto& own = data_of<OfRun>(run);
  if (std::exchange(own.lending_run, run.serial) != run.serial) own.taken_in.clear();
  own.taken_in.splice(own.taken_in.end(), returned);
}

void borrow(Call& call) {
  auto& offer = data_of<Offer>(call.context());
  std::unique_lock lock(offer.mutex);
  const std::uint64_t lending_run = offer.lending_run;
  const std::string region = offer.region;
  lock.unlock();
  if (lending_run == 0) return;
  if (Run* loan = begin_run(call, region_named(call.thread, region), Opener::loan))
    data_of<OfRun>(*loan).lending_run = lending_run;
}

}  // namespace

bool Loans::has_lapsed(Run& loan) {
  return !loan.home || data_of<Offer>(*loan.home).lending_run != data_of<OfRun>(loan).lending_run;
}

void Loans::ask(Thread& thread, Needs& needs) {
  if (needs_key(thread) != 0) needs.add_every_call();
  needs.add({Role::make_current, Role::make_current_on_one, Role::release_thread});
}

[[gnu::noinline]] void Loans::on(const CallArrives& event) {
  Call& call = event.call;
  Thread& thread = call.thread;
  if (!is_borrowing(thread)) return;
  const bool leaves = is_switch(call.behaviour.role) && asked_for_by(call).context != thread.current.context;
  if (leaves || has_lapsed(*thread.top)) end_run(thread, *thread.top);
}

// Before the call, since another thread may take the context right after it.
[[gnu::noinline]] Follow Loans::on(const BeforeCall& event) {
  Call& call = event.call;
  if (!is_switch(call.behaviour.role)) return Follow::no;
  if (Run* run = call.thread.run; run != nullptr && run->opener != Opener::loan) offer(*run);
  return Follow::yes;
}

void Loans::on(const AfterCall& event) {
  Thread& thread = event.call.thread;
  if (thread.run != nullptr) {
    withdraw(*thread.run);
  } else if (thread.context) {
    borrow(event.call);
  }
}

void Loans::on(const LoanEnded& event) {
  auto& offer = data_of<Offer>(*event.run.home);
  const std::scoped_lock lock(offer.mutex);
  if (offer.lending_run == data_of<OfRun>(event.run).lending_run) offer.returned.emplace_back(event.run);
}

void Loans::on(const RunEnding& event) { withdraw(event.run); }
void Loans::on(const RunCutShort& event) { withdraw(event.run); }

}  // namespace glstatewatch
