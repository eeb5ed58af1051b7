// Puts a row's values into a finding.
#pragma once

#include "contexts/context.hpp"
#include "findings/ledger.hpp"

namespace glstatewatch {

// A row's bit in the masks that have one for each row of a setting.
inline unsigned bit_of(const table::Row& row) {
  return 1U << (number_of(row) - table::kSettings[row.setting].first_row);
}

// One row at one place. The index may be kEveryIndex.
struct Subject {
  const table::Row& row;
  table::Place place;

  [[nodiscard]] const table::Setting& setting() const { return table::kSettings[row.setting]; }

  // The default feedback object's state counts as the context's, as it was before there were others.
  [[nodiscard]] bool in_object() const {
    return setting().owner != Owner::context &&
           (setting().owner != Owner::transform_feedback || place.object != 0);
  }

  [[nodiscard]] FindingKey key(const RegionCounter* region, report::Kind kind, const Module* setter) const {
    return {region, setter, nullptr, kind, false, static_cast<std::uint32_t>(number_of(row)), place.index};
  }
};

// `words` are the setting's. The viewport and scissor box count as default at the size they began with.
bool is_initial(const Context& context, const Subject& subject, const Word* words);

// Labels are asked of the driver only if `labelled`. `after` may be null.
void describe(report::Finding& finding, const Context& context, bool labelled, const Subject& subject,
              const Word* before, const Word* after);

}  // namespace glstatewatch
