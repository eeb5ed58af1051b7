// `object_deleted`: a run deleted one of the host's objects.
#pragma once

#include <algorithm>

#include "report/text.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Deletions {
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
