#include "analyses/healing/isolation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "findings/journal.hpp"
#include "report/text.hpp"
#include "rows.hpp"
#include "spans.hpp"

namespace glstatewatch {
namespace {

using glstate::Group;
using glstate::Selection;
using glstate::Snapshot;

struct HostState : IsolatedState {};

// Where a snapshot differs from another of the same selection, which is in few places.
class Differences {
 public:
  Differences() = default;
  Differences(const Snapshot& reference, const Snapshot& state) {
    for (std::uint32_t at = 0; at < std::min(reference.words.size(), state.words.size()); ++at) {
      if (state.words[at] != reference.words[at]) words_.emplace_back(at, state.words[at]);
    }
  }

  [[nodiscard]] Snapshot applied_to(Snapshot reference) const {
    for (const auto& [at, word] : words_) reference.words[at] = word;
    return reference;
  }

 private:
  std::vector<std::pair<std::uint32_t, Word>> words_;
};

// What an SDK last left.
struct SdkState {
  bool has_run = false;
  Differences context;
  Differences default_vertex_array;
  std::vector<SettingNumber> from_host;
};

struct SdkStates {
  IsolatedState reference;  // What the first SDK left after its first run.
  std::map<std::string, SdkState> by_sdk;
};

void write_snapshot(const Snapshot& snapshot) {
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

// Those that are `needed`, and those of objects that unbinding would destroy.
Snapshot keeping_hosts_bindings(Snapshot sdk, const Snapshot& host,
                                const std::vector<SettingNumber>& needed) {
  const table::Driver& driver = *host.driver;
  std::vector<std::uint32_t> host_offsets(table::kAllSettings);
  for_each_span(driver, host.selection, [&](const table::Span& span, const table::Placement&) {
    host_offsets[span.setting] = span.offset;
  });
  for_each_span(driver, sdk.selection, [&](const table::Span& span, const table::Placement& placement) {
    const table::Setting& setting = table::kSettings[span.setting];
    for (std::size_t at = 0; setting.holds_names && at < std::size_t{span.end} - span.first; ++at) {
      const Word* hosts = &host.words[host_offsets[span.setting] + (at * placement.words)];
      if (std::ranges::count(needed, span.setting) != 0 ||
          std::ranges::any_of(setting.rows(), [&](const table::Row& row) {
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
IsolatedState state_from(const Context& context, Make make) {
  return {make(context.driver, isolated_state()), of_default_vertex_array(context, make)};
}

// The bindings that a call can need, in the order in which they are tried.
constexpr std::array kNeededBindings{Id::vertex_array_binding,         Id::current_program,
                                     Id::program_pipeline_binding,     Id::array_buffer_binding,
                                     Id::draw_indirect_buffer_binding, Id::uniform_buffer_binding};

bool lacked(Run& run, Id binding) {
  const SettingNumber setting = table::setting_of(binding);
  const std::optional<glstate::Value> hosts = host_state_of(run).context.get(binding);
  const Mark* mark = run.log.find_mark(setting, {});
  return hosts && hosts->as<Word>(0) != 0 && (mark == nullptr || !mark->written) &&
         run.home->gl().integer(table::row_of(binding).token_value) == 0 &&
         !effects_on(setting, run.error_call->behaviour).empty();
}

}  // namespace

void enter_isolation(Run& run) {
  Context& context = *run.home;
  IsolatedState& host = data_of<HostState>(run);
  host = state_from(context, table::capture);
  auto& states = data_of<SdkStates>(context);

  const SdkState& sdk = states.by_sdk[*run.sdk];
  IsolatedState own =
      sdk.has_run ? IsolatedState{sdk.context.applied_to(states.reference.context),
                                  sdk.default_vertex_array.applied_to(states.reference.default_vertex_array)}
                  : state_from(context, table::defaults);
  write_snapshot(own.default_vertex_array);
  write_snapshot(keeping_hosts_bindings(std::move(own.context), host.context, sdk.from_host));
}

void compare_with_host(Run& run) {
  rebase(run, host_state_of(run).context);
  rebase(run, host_state_of(run).default_vertex_array);
}

void excuse_error_of_isolation(Run& run) {
  if (run.error != GL_INVALID_OPERATION || !run.error_call || !run.ended_readable) return;
  std::vector<std::string> tokens;
  for (const Id binding : kNeededBindings) {
    if (!lacked(run, binding)) continue;
    data_of<SdkStates>(*run.home).by_sdk[*run.sdk].from_host.push_back(table::setting_of(binding));
    tokens.emplace_back(table::row_of(binding).token.view());
  }
  if (tokens.empty()) return;
  journal().note(fmt::format(
      "--isolate made {} fail in region {}, which relies on the host's {}; later runs get the host's",
      run.error_call->function->name(), report::in_quotes(run.region->name),
      report::joined(tokens, " and ")));
  std::erase_if(run.home->errors, [&](const PendingError& error) {
    return error.run == run.serial && error.code == run.error;
  });
  run.error = GL_NO_ERROR;
}

void keep_sdk_state(Run& run) {
  auto& states = data_of<SdkStates>(*run.home);
  const IsolatedState left = state_from(*run.home, table::capture);
  SdkState& sdk = states.by_sdk[*run.sdk];
  if (!states.reference.context.valid()) states.reference = left;
  sdk.has_run = true;
  sdk.context = {states.reference.context, left.context};
  sdk.default_vertex_array = {states.reference.default_vertex_array, left.default_vertex_array};
}

const IsolatedState& host_state_of(Run& run) { return data_of<HostState>(run); }

void bring_back(const IsolatedState& state) {
  write_snapshot(state.context);
  write_snapshot(state.default_vertex_array);
}

}  // namespace glstatewatch
