#include "analyses/healing/repairs.hpp"

#include <algorithm>

namespace glstatewatch {
namespace {

// A name that the run deleted may belong to a new object by now.
void forget_deleted_names(const Run& run, const table::Setting& setting, Word* words) {
  const ObjectType attached = words[0] == GL_TEXTURE ? ObjectType::texture : ObjectType::renderbuffer;
  for (const table::Row& row : setting.rows()) {
    if (row.type == glstate::Type::object_name &&
        run.has_deleted(row.refers_to == ObjectType::attachment ? attached : row.refers_to,
                        words[row.offset]))
      words[row.offset] = 0;
  }
}

}  // namespace

void Repairs::plan(Run& run) {
  repairs_.clear();
  words_.clear();
  for (const Record& record : run.log.records()) {
    if (!record.read || record.gone || record.whose.unless_engine != nullptr) continue;
    const std::size_t first = words_.size();
    repairs_.push_back({record.setting, record.place, record.count, first});
    words_.insert(words_.end(), run.log.before(record), run.log.latest(record));
    for (std::size_t at = 0; at < record.count && !run.deletions.empty(); ++at)
      forget_deleted_names(run, record.about(), &words_[first + (at * record.words)]);
  }
  std::ranges::sort(repairs_, {}, [](const Repair& each) {
    return std::pair(table::kSettings[each.setting].phase, each.setting);
  });
}

void Repairs::carry_out(const table::Driver& driver) const {
  for (const Repair& repair : repairs_) {
    const table::Setting& setting = table::kSettings[repair.setting];
    const table::ObjectScope scope(driver, setting.owner, repair.place.object, repair.place.target);
    if (scope.problem() != glstate::Problem::none) continue;
    table::Units units(driver);
    units.select(setting.spread, repair.place.index);
    for (std::uint32_t at = 0; at < repair.count; ++at) {
      alignas(8) std::array<Word, table::kMostWords> wanted;
      std::copy_n(&words_[repair.first_word + (at * setting.words)], setting.words, wanted.begin());
      put_back(driver, repair.setting, scope.place(repair.place.index + at), wanted.data());
    }
  }
}

}  // namespace glstatewatch
