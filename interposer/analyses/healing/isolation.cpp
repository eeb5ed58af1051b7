#include "analyses/healing/isolation.hpp"

#include <algorithm>
#include <map>

#include "rows.hpp"
#include "spans.hpp"

namespace glstatewatch {
namespace {

using glstate::Group;
using glstate::Selection;
using glstate::Snapshot;

struct State {
  Snapshot context;
  Snapshot default_vertex_array;
};

struct HostState : State {};

// What each SDK last left.
struct SdkStates {
  std::map<std::string, State> by_sdk;
};

void write(const Snapshot& snapshot) {
  if (!snapshot.valid()) return;
  write_spans(*snapshot.driver, snapshot.selection, snapshot.words.data(), snapshot.objects,
              table::Writing::what_differs, nullptr);
}

// The SDK draws where the host does.
const Selection& isolated_state() {
  static const Selection kIsolated = [] {
    Selection selection = Id::scissor_box;
    for (const table::Setting& setting : table::kSettings) {
      if (is_resettable(setting) && setting.owner == Owner::context)
        selection |= static_cast<Id>(setting.first_row);
    }
    return selection.without(Id::draw_framebuffer_binding | Id::read_framebuffer_binding);
  }();
  return kIsolated;
}

// Vertex array 0 is shared with the host whatever is bound, and SDKs without their own cache its state.
template <class Make>
Snapshot of_default_vertex_array(const Context& context, Make make) {
  const table::ObjectScope scope(context.gl(), Owner::vertex_array, 0);
  return scope.problem() == glstate::Problem::none ? make(context.driver, Group::vertex_array_contents)
                                                   : Snapshot{};
}

// It lives only as long as it stays bound.
bool is_doomed(const table::Driver& driver, const table::Row& row, GLuint name) {
  if (row.type != glstate::Type::object_name || name == 0) return false;
  GLint flagged = GL_FALSE;
  if (row.refers_to == ObjectType::program) driver.gl.GetProgramiv(name, GL_DELETE_STATUS, &flagged);
  return flagged != GL_FALSE || !exists(driver, row.refers_to, name);
}

Snapshot sparing_doomed_objects(Snapshot sdk, const Snapshot& host) {
  const table::Driver& driver = *host.driver;
  std::vector<std::uint32_t> host_offsets(table::kAllSettings);
  for_each_span(driver, host.selection, [&](const table::Span& span, const table::Placement&) {
    host_offsets[span.setting] = span.offset;
  });
  for_each_span(driver, sdk.selection, [&](const table::Span& span, const table::Placement& placement) {
    const table::Setting& setting = table::kSettings[span.setting];
    for (std::size_t at = 0; setting.holds_names && at < std::size_t{span.end} - span.first; ++at) {
      const Word* hosts = &host.words[host_offsets[span.setting] + (at * placement.words)];
      if (std::ranges::any_of(setting.rows(), [&](const table::Row& row) {
            return is_doomed(driver, row, hosts[row.offset]);
          })) {
        std::copy_n(hosts, placement.words, &sdk.words[span.offset + (at * placement.words)]);
      }
    }
  });
  return sdk;
}

void rebase(Run& run, const Snapshot& host) {
  if (!host.valid()) return;
  for_each_span(
      *host.driver, host.selection, [&](const table::Span& span, const table::Placement& placement) {
        const GLuint object = host.objects[static_cast<std::size_t>(table::kSettings[span.setting].owner)];
        for (std::uint32_t index = span.first; index < span.end; ++index) {
          const Record* record = run.log.find(span.setting, {index, object, 0});
          if (record == nullptr || !record->read) continue;
          const std::size_t at = index - record->place.index;
          const Word* hosts = &host.words[span.offset + (std::size_t{index - span.first} * placement.words)];
          Word* before = run.log.before(*record) + (at * placement.words);
          Word* latest = run.log.latest(*record) + (at * placement.words);
          // What the SDK saved and wrote back, it would have left as the host had it.
          const Mark& mark = run.log.marks(*record)[at];
          if (table::same_words(before, latest, placement.words) && (!mark.written || mark.unsaved == 0))
            std::copy_n(hosts, placement.words, latest);
          std::copy_n(hosts, placement.words, before);
        }
      });
}

template <class Make>
State state_from(const Context& context, Make make) {
  return {make(context.driver, isolated_state()), of_default_vertex_array(context, make)};
}

}  // namespace

void enter_isolation(Run& run) {
  Context& context = *run.home;
  State& host = data_of<HostState>(run);
  host = state_from(context, table::capture);
  const auto [sdk, is_new] = data_of<SdkStates>(context).by_sdk.try_emplace(*run.sdk);
  if (is_new) sdk->second = state_from(context, table::defaults);
  write(sdk->second.default_vertex_array);
  write(sparing_doomed_objects(sdk->second.context, host.context));
}

void compare_with_host(Run& run) {
  const State& host = data_of<HostState>(run);
  rebase(run, host.context);
  rebase(run, host.default_vertex_array);
}

void keep_sdk_state(Run& run) {
  data_of<SdkStates>(*run.home).by_sdk[*run.sdk] = state_from(*run.home, table::capture);
}

void bring_back_host_state(Run& run) {
  const State& host = data_of<HostState>(run);
  write(host.context);
  write(host.default_vertex_array);
}

}  // namespace glstatewatch
