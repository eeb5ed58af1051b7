#include "findings/ledger.hpp"

#include <fmt/core.h>

#include <vector>

#include "report/limits.hpp"
#include "report/text.hpp"

namespace glstatewatch {
namespace {

// Under the journal's lock.
std::vector<Ledger*>& spare_ledgers() {
  static auto& spare = *new std::vector<Ledger*>;
  return spare;
}

std::string shortened(std::string_view name) {
  const std::string hash = fmt::format("...{:016x}", std::hash<std::string_view>()(name));
  return std::string(name.substr(0, report::kMaxRegionNameBytes - hash.size())) + hash;
}

}  // namespace

Ledger& Ledger::borrow() {
  const std::scoped_lock lock(journal().mutex);
  auto& spare = spare_ledgers();
  // After a fork, the spare ones count for the parent.
  if (spare.empty() || &spare.back()->journal_ != &journal()) return *new Ledger;
  Ledger* ledger = spare.back();
  spare.pop_back();
  return *ledger;
}

void Ledger::give_back() {
  const std::scoped_lock lock(journal().mutex);
  spare_ledgers().push_back(this);
}

RegionCounter* Ledger::region(std::string_view name) {
  if (name.size() > report::kMaxRegionNameBytes) return region(shortened(name));
  if (last_region_ != nullptr && last_region_->name == name) return last_region_;
  if (const auto known = regions_.find(name); known != regions_.end()) return last_region_ = known->second;
  RegionCounter* counter = journal_.add_region(report::valid_utf8(name));
  if (counter != nullptr) regions_.emplace(name, counter);
  return counter;
}

CallerCounter& Ledger::caller(const StackFrame& frame) {
  // Only the executable is watched by function, and reading a library's symbols takes time.
  const auto symbol = frame.module != nullptr && frame.module->is_executable ? frame.symbol() : std::nullopt;
  const std::string function = symbol && symbol->covers ? symbol->name : "";
  CallerCounter*& counter = callers_[{frame.module, function}];
  if (counter == nullptr) counter = &journal_.add_caller(frame.module, function);
  return *counter;
}

}  // namespace glstatewatch
