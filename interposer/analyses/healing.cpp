#include "analyses/healing.hpp"

#include <algorithm>

#include "rows.hpp"
#include "spans.hpp"

namespace glstatewatch {
namespace {

using glstate::Group;
using glstate::Selection;
using glstate::Snapshot;

void write(const Snapshot& snapshot) {
  if (!snapshot.valid()) return;
  write_spans(*snapshot.driver, snapshot.selection, snapshot.words.data(), snapshot.objects,
              table::Writing::what_differs, nullptr);
}

// A name that the run deleted may belong to a new object by now.
void forget_deleted_names(const Run& run, const table::Setting& setting, Word* words) {
  for (const table::Row& row : setting.rows()) {
    const auto is_named = [&](const Deletion& deletion) {
      const ObjectType attached = words[0] == GL_TEXTURE ? ObjectType::texture : ObjectType::renderbuffer;
      return deletion.type == (row.refers_to == ObjectType::attachment ? attached : row.refers_to) &&
             deletion.name == words[row.offset];
    };
    if (row.type == glstate::Type::object_name && std::ranges::any_of(run.deletions, is_named))
      words[row.offset] = 0;
  }
}

void restore_record(Run& run, const Record& record) {
  const table::Driver& driver = run.home->gl();
  const table::Setting& setting = record.about();
  const table::ObjectScope scope(driver, setting.owner, record.place.object, record.place.target);
  if (scope.problem() != glstate::Problem::none) return;
  table::Units units(driver);
  units.select(setting.spread, record.place.index);
  for (std::uint32_t at = 0; at < record.count; ++at) {
    alignas(8) std::array<Word, table::kMostWords> wanted;
    std::copy_n(run.log.before(record) + (at * setting.words), setting.words, wanted.begin());
    forget_deleted_names(run, setting, wanted.data());
    put_back(driver, record.setting, scope.place(record.place.index + at), wanted.data());
  }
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

}  // namespace

void close_what_is_open(Context& context) {
  if (context.inside_begin()) context.gl().gl.End();
  context.outside_regions.inside_begin = false;
  if (std::exchange(context.list, {})) context.gl().gl.EndList();
}

void restore_from_log(Run& run) {
  std::vector<Record*> records;
  for (Record& record : run.log.records()) {
    if (record.read && !record.gone && record.unless_engine == nullptr) records.push_back(&record);
  }
  std::ranges::sort(records, {},
                    [](const Record* record) { return std::pair(record->about().phase, record->setting); });
  for (Record* record : records) {
    restore_record(run, *record);
    run.log.mark_unsettled(*record);
  }
}

void enter_isolation(Run& run, const std::string& sdk) {
  Context& context = *run.home;
  run.isolated_as = &sdk;
  run.host_state = table::capture(context.driver, isolated_state());
  run.host_default_vertex_array = of_default_vertex_array(context, table::capture);
  const auto [state, is_new] = context.isolated.try_emplace(sdk);
  if (is_new)
    state->second = {table::defaults(context.driver, isolated_state()),
                     of_default_vertex_array(context, table::defaults)};
  write(state->second.default_vertex_array);
  write(sparing_doomed_objects(state->second.context, run.host_state));
}

void compare_with_host(Run& run) {
  rebase(run, run.host_state);
  rebase(run, run.host_default_vertex_array);
}

void leave_isolation(Run& run) {
  Context& context = *run.home;
  context.isolated[*run.isolated_as] = {table::capture(context.driver, isolated_state()),
                                        of_default_vertex_array(context, table::capture)};
  restore_from_log(run);
  write(run.host_state);
  write(run.host_default_vertex_array);
}

}  // namespace glstatewatch
