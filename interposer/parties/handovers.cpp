#include "parties/handovers.hpp"

#include <unordered_map>
#include <vector>

#include "findings/journal.hpp"
#include "rows.hpp"

namespace glstatewatch {
namespace {

struct Displaced {
  std::uint64_t frame = 0;
  std::vector<Word> before;  // Empty once it is undone.
  std::vector<Word> after;
};

struct DisplacedValues {
  std::unordered_map<std::uint64_t, Displaced> by_subject;
};

}  // namespace

bool is_no_leak_of_guest(Run& run, const Subject& subject, const Word* before, const Word* after) {
  if (run.terms.serves_host && !run.has_worked) return true;
  constexpr std::size_t kMostDisplaced = 4096;
  auto& all = data_of<DisplacedValues>(*run.region).by_subject;
  if (all.size() == kMostDisplaced) all.clear();
  Displaced& last =
      all[mix(mix(mix(run.home->id, number_of(subject.row)), subject.place.index), subject.place.object)];
  const std::uint64_t frame = journal().frames;
  if (!last.before.empty() && last.frame == frame && same(subject.row, last.after.data(), before) &&
      same(subject.row, last.before.data(), after)) {
    last.before.clear();
    return true;
  }
  last.frame = frame;
  last.before.assign(before, before + subject.setting().words);
  last.after.assign(after, after + subject.setting().words);
  return false;
}

}  // namespace glstatewatch
