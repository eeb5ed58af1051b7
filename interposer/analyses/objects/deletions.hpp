// `object_deleted`: a run deleted one of the host's objects.
#pragma once

#include <algorithm>

#include "report/text.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Deletions {
  static void on(const WindowObjectDestroyed& event) {
    Call& call = event.call;
    const Run* run = call.thread.top;
    if (run == nullptr || run->region == nullptr) return;
    const Module* caller = call.stack().caller();
    const Ownership whose = ownership_of(event.object.origin, caller, run->opened_from);
    if (whose.sdks_own) return;
    const bool whole_display = call.behaviour.role == Role::terminate;
    const std::string_view type = whole_display ? "egl_display" : event.object.type;
    const FindingKey key{.region = run->region,
                         .setter = caller,
                         .unless_engine = whose.unless_engine,
                         .kind = report::Kind::object_deleted,
                         .index = static_cast<std::uint32_t>(std::hash<std::string_view>()(type))};
    call.thread.ledger->count(key, [&](report::Finding& finding) {
      finding.object = {std::string(type), whole_display ? event.object.egl_display : event.handle, ""};
      finding.set_by = call.record()->describe();
      if (whose.made_by_editor) finding.hint = kMadeByEditorHint;
    });
  }

  static void on(const RunEnded& event) {
    std::vector<FindingKey> counted;
    for (const Deletion& deletion : event.run.deletions) {
      const ObjectKey& object = deletion.object;
      const FindingKey key{.region = event.run.region,
                           .setter = deletion.call.caller(),
                           .unless_engine = deletion.whose.unless_engine,
                           .kind = report::Kind::object_deleted,
                           .subject = static_cast<std::uint32_t>(object.type)};
      if (std::ranges::find(counted, key) != counted.end()) continue;
      counted.push_back(key);
      event.thread.ledger->count(key, [&](report::Finding& finding) {
        finding.object = {std::string(name_of(object.type)), object.name, report::valid_utf8(deletion.label)};
        finding.set_by = deletion.call->describe();
        if (deletion.whose.made_by_editor) finding.hint = kMadeByEditorHint;
      });
    }
  }
};

}  // namespace glstatewatch
