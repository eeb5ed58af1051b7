#include "report/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include "report/limits.hpp"

namespace glstatewatch::report {
namespace {

void add_count(std::uint64_t& total, std::uint64_t count) {
  total += std::min(count, std::numeric_limits<std::uint64_t>::max() - total);
}

std::string key_of(const Finding& finding) { return id_of(finding); }
std::string key_of(const Region& region) { return region.name; }
std::string key_of(const Caller& caller) { return caller.module; }
std::string key_of(const Party& party) { return std::string(name_of(party.role)) + party.name; }
std::string key_of(const std::string& note) { return note; }

// A use that nobody put to the test may have done harm.
void absorb_proof(Finding& first, Finding& repeat) {
  const bool untested = (first.used_by && !first.proof) || (repeat.used_by && !repeat.proof);
  if (repeat.proof && (!first.proof || weight_of(*repeat.proof) > weight_of(*first.proof)))
    first.proof = std::move(repeat.proof);
  if (untested && is_harmless(first))
    first.proof.emplace().reason = "one of the merged reports has no proof of it";
}

void absorb(Finding& first, Finding& repeat) {
  absorb_proof(first, repeat);
  add_count(first.count, repeat.count);
  if (!first.used_by) first.used_by = std::move(repeat.used_by);
  if (first.hint.empty()) first.hint = std::move(repeat.hint);
  first.live = first.live || repeat.live;
  first.relied_on = first.relied_on || repeat.relied_on;
  first.restored = first.restored && repeat.restored;
  first.suppressed = first.suppressed && repeat.suppressed;
}

void absorb(Region& first, const Region& repeat) {
  add_count(first.runs, repeat.runs);
  add_count(first.skipped, repeat.skipped);
}

void absorb(Caller& first, const Caller& repeat) {
  add_count(first.calls, repeat.calls);
  if (first.function.empty()) first.function = repeat.function;
  first.selected = first.selected || repeat.selected;
  first.own_context = first.own_context && repeat.own_context;
}

void add_missing(std::vector<std::string>& names, const std::vector<std::string>& more) {
  std::set<std::string> all(names.begin(), names.end());
  all.insert(more.begin(), more.end());
  names.assign(all.begin(), all.end());
}

void absorb(Party& first, const Party& repeat) {
  add_missing(first.modules, repeat.modules);
  add_missing(first.selection.libraries, repeat.selection.libraries);
  add_missing(first.selection.functions, repeat.selection.functions);
}

void absorb(std::string& /*first*/, const std::string& /*repeat*/) {}

// False if an item was dropped.
template <typename T>
bool merge_list(std::vector<T>& whole, std::unordered_map<std::string, std::size_t>& positions,
                std::vector<T>& part, std::size_t limit = std::numeric_limits<std::size_t>::max()) {
  bool all_fit = true;
  for (T& item : part) {
    std::string key = key_of(item);
    if (const auto known = positions.find(key); known != positions.end()) {
      absorb(whole[known->second], item);
    } else if (whole.size() < limit) {
      positions.emplace(std::move(key), whole.size());
      whole.push_back(std::move(item));
    } else {
      all_fit = false;
    }
  }
  return all_fit;
}

void note_dropped(Report& report, std::string_view what, std::size_t limit) {
  report.truncated = true;
  report.notes.push_back(fmt::format("The {} past the limit of {} were dropped.", what, limit));
}

}  // namespace

void Merger::add(Report part) {
  whole_.truncated = whole_.truncated || part.truncated;
  if (part.ending && !(whole_.ending && whole_.ending->failed())) whole_.ending = part.ending;
  for (Process& process : part.processes) whole_.processes.push_back(std::move(process));
  merge_list(whole_.selection.libraries, libraries_, part.selection.libraries);
  merge_list(whole_.selection.functions, functions_, part.selection.functions);
  merge_list(whole_.selection.groups, groups_, part.selection.groups);
  whole_.automatic = whole_.automatic || part.automatic;
  merge_list(whole_.parties, parties_, part.parties);
  merge_list(whole_.callers, callers_, part.callers);
  merge_list(whole_.gaps, gaps_, part.gaps);
  merge_list(whole_.notes, notes_, part.notes);
  if (!merge_list(whole_.regions, regions_, part.regions, kMaxRegions)) regions_dropped_ = true;
  if (!merge_list(whole_.findings, findings_, part.findings, kMaxFindings)) findings_dropped_ = true;
}

Report Merger::take() && {
  if (regions_dropped_) note_dropped(whole_, "regions", kMaxRegions);
  if (findings_dropped_) note_dropped(whole_, "findings", kMaxFindings);
  return std::move(whole_);
}

Report merge(std::vector<Report> parts) {
  Merger merger;
  for (Report& part : parts) merger.add(std::move(part));
  return std::move(merger).take();
}

}  // namespace glstatewatch::report
