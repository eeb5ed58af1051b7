#include "analyses/healing/healing.hpp"

#include <algorithm>

#include "analyses/healing/isolation.hpp"
#include "recording/errors.hpp"
#include "recording/recorder.hpp"
#include "recording/switching.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

// A name that the run deleted may belong to a new object by now.
void forget_deleted_names(const Run& run, const table::Setting& setting, Word* words) {
  for (const table::Row& row : setting.rows()) {
    const auto is_named = [&](const Deletion& deletion) {
      const ObjectType attached = words[0] == GL_TEXTURE ? ObjectType::texture : ObjectType::renderbuffer;
      return deletion.object.type == (row.refers_to == ObjectType::attachment ? attached : row.refers_to) &&
             deletion.object.name == words[row.offset];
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

void restore_from_log(Run& run) {
  std::vector<Record*> records;
  for (Record& record : run.log.records()) {
    if (record.read && !record.gone && record.whose.unless_engine == nullptr) records.push_back(&record);
  }
  std::ranges::sort(records, {},
                    [](const Record* record) { return std::pair(record->about().phase, record->setting); });
  for (Record* record : records) {
    restore_record(run, *record);
    run.log.mark_unsettled(*record);
  }
}

// Nothing else can be put back before.
void close_what_is_open(Context& context) {
  if (context.inside_begin()) context.gl().gl.End();
  context.began = false;
  if (std::exchange(context.list, {})) context.gl().gl.EndList();
}

// An SDK's own inner regions must see the state that its outer one has set up.
bool is_part_of_isolated_sdk(const Run& run, const Run* outer) {
  if (outer == nullptr) return false;
  if (!outer->restores || outer->opener == Opener::selected_code) return true;
  const Module* module = module_at(run.opened_from);
  return run.opener != Opener::selected_code && module != nullptr && !module->is_executable &&
         !module->made_context_current && !module->renders_between_regions &&
         module == module_at(outer->opened_from);
}

}  // namespace

void Healing::on(const RunBegan& event) {
  const Options& wanted = options();
  if (!wanted.restore) return;
  Run& run = event.run;
  run.restores = !(wanted.isolate && is_part_of_isolated_sdk(run, event.outer));
  run.isolated = wanted.isolate && run.restores;
  run.log.keep_each_index(run.home->gl());
  if (!run.isolated) return;
  enter_isolation(run);
  discard_own_errors(*run.home);
}

void Healing::on(const RunEnding& event) {
  Run& run = event.run;
  if (!run.restores) return;
  run.switched_back = run.switched() && switch_back(event.thread, run);
  if (event.thread.context != run.home || run.home->readable()) return;
  settle_open_flags(run);
  close_what_is_open(*run.home);
}

void Healing::on(const RunEnded& event) {
  if (event.run.isolated) compare_with_host(event.run);
}

void Healing::on(const RunJudged& event) {
  Run& run = event.run;
  if (!run.restores || !run.ended_readable) return;
  if (run.isolated) keep_sdk_state(run);
  restore_from_log(run);
  if (run.isolated) bring_back_host_state(run);
  run.log.settle_all(run.home->gl());
  discard_own_errors(*run.home);
}

}  // namespace glstatewatch
