#include "regions/groups.hpp"

#include <algorithm>
#include <cstring>

#include "regions/run_stack.hpp"
#include "regions/selection.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

// Of a context's two stacks.
struct Depths {
  std::uint32_t& of(Opener opener) { return opener == Opener::debug_group ? groups : markers; }

  std::uint32_t groups = 0;
  std::uint32_t markers = 0;
};

// Where a run's group was pushed.
struct Pushed {
  std::uint32_t context = 0;
  std::uint32_t depth = 0;

  bool operator==(const Pushed&) const = default;
};

bool is_push(const Call& call) {
  return call.behaviour.role == Role::push_group || call.behaviour.role == Role::push_marker;
}

Opener opener_of_group(const Call& call) {
  return call.behaviour.role == Role::push_group || call.behaviour.role == Role::pop_group
             ? Opener::debug_group
             : Opener::debug_marker;
}

// The two APIs put the label in different places, and differ on which lengths mean "up to its zero".
std::string label_of_group(const Call& call) {
  const bool is_marker = opener_of_group(call) == Opener::debug_marker;
  const auto length = static_cast<GLsizei>(call.number(is_marker ? 0 : 2));
  const char* text = call.pointer<const char>(is_marker ? 1 : 3);
  if (text == nullptr) return {};
  return length < (is_marker ? 1 : 0) ? std::string(text) : std::string(text, strnlen(text, length));
}

// It ends a region, and is no deed of the marked run that it happens to fall in.
void excuse_pop(Call& call) {
  Run* run = call.thread.run;
  if (run == nullptr || !call.context().readable()) return;
  run->log.settle_all(call.context().gl());
  if (const Record* depth = run->log.find(table::setting_of(Id::debug_group_stack_depth), {}))
    run->log.marks(*depth)[0].excused = depth->about().all_rows();
}

}  // namespace

void Groups::ask(Thread& /*thread*/, Needs& needs) {
  if (!options().groups.empty())
    needs.add({Role::push_group, Role::push_marker, Role::pop_group, Role::pop_marker});
}

void Groups::on(const CallArrives& event) {
  Call& call = event.call;
  if (is_push(call)) return;
  const Opener opener = opener_of_group(call);
  std::uint32_t& depth = data_of<Depths>(call.context()).of(opener);
  Run* run = call.thread.innermost_opened_by(opener);
  if (run != nullptr && data_of<Pushed>(*run) == Pushed{call.context().id, depth}) {
    const Run* marked = call.thread.innermost_opened_by(Opener::marker);
    run->overdue = marked != nullptr && marked->serial > run->serial;
    if (!run->overdue) end_run(call.thread, *run);
  }
  if (depth != 0) --depth;
}

Follow Groups::on(const BeforeCall& event) {
  Call& call = event.call;
  if (!is_push(call))
    return Follow{std::ranges::any_of(call.thread.open_runs(), [](const auto& run) { return run->overdue; })};
  ++data_of<Depths>(call.context()).of(opener_of_group(call));
  return Follow{is_selected_group(label_of_group(call))};
}

void Groups::on(const AfterCall& event) {
  Call& call = event.call;
  if (!is_push(call)) return excuse_pop(call);
  const Opener opener = opener_of_group(call);
  if (Run* run = begin_run(call, region_named(call.thread, label_of_group(call)), opener))
    data_of<Pushed>(*run) = {call.context().id, data_of<Depths>(call.context()).of(opener)};
}

}  // namespace glstatewatch
