// One thread's way to its counters in the journal, without a lock once each is known.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "findings/journal.hpp"
#include "process/stack.hpp"
#include "support/flat_index.hpp"

namespace glstatewatch {

// All that makes a finding's id, as numbers.
struct FindingKey {
  const RegionCounter* region = nullptr;
  const Module* setter = nullptr;
  const Module* unless_engine = nullptr;
  report::Kind kind = report::Kind::state;
  bool after_is_default = false;
  std::uint32_t subject = 0;  // The row, or whatever else tells findings of this kind apart.
  std::uint32_t index = 0;

  bool operator==(const FindingKey&) const = default;
};

class Ledger {
 public:
  // Takes a ledger that an ended thread gave back, so that memory follows the threads alive at once.
  static Ledger& borrow();
  void give_back();

  // Null past the limit.
  RegionCounter* region(std::string_view name);

  // Null unless a name at this address had this text when it was last looked up. Most are literals.
  RegionCounter*& region_at(const char* name) {
    RegionCounter*& known = by_address_[(reinterpret_cast<std::uintptr_t>(name) / 4) % by_address_.size()];
    if (known != nullptr && std::strcmp(known->name.c_str(), name) != 0) known = nullptr;
    return known;
  }

  // `describe` fills the finding in, and is called the first time only.
  template <class Describe>
  FindingCounter& count(const FindingKey& key, Describe describe, bool followed = false) {
    FindingCounter& counter = counter_of(key, describe, followed);
    counter.count.add();
    return counter;
  }

  template <class Describe>
  FindingCounter& counter_of(const FindingKey& key, Describe describe, bool followed = false) {
    auto& [recent_key, counter] = recent_findings_[Hash()(key) % recent_findings_.size()];
    if (counter == nullptr || recent_key != key) [[unlikely]] {
      counter = &find_or_add(key, describe, followed);
      recent_key = key;
    }
    return *counter;
  }

  CallerCounter& caller(const StackFrame& frame);

 private:
  template <class Describe>
  [[gnu::cold, gnu::noinline]] FindingCounter& find_or_add(const FindingKey& key, Describe describe,
                                                           bool followed) {
    FindingCounter*& counter = findings_[key];
    if (counter != nullptr) return *counter;
    report::Finding finding;
    if (key.region != nullptr) finding.region = key.region->name;
    finding.kind = key.kind;
    finding.after_is_default = key.after_is_default;
    describe(finding);
    return *(counter = &journal_.add_finding(std::move(finding), key.unless_engine, followed));
  }

  struct Hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view name) const { return std::hash<std::string_view>()(name); }
    std::size_t operator()(const FindingKey& key) const {
      const std::uint64_t what = (std::uint64_t{key.subject} << 40U) ^ (std::uint64_t{key.index} << 8U) ^
                                 static_cast<std::uint64_t>(key.kind);
      return mix(mix(reinterpret_cast<std::uintptr_t>(key.region), what),
                 reinterpret_cast<std::uintptr_t>(key.setter));
    }
  };

  Journal& journal_ = journal();
  RegionCounter* last_region_ = nullptr;
  std::array<RegionCounter*, 8191> by_address_{};
  std::array<std::pair<FindingKey, FindingCounter*>, 256> recent_findings_{};
  std::unordered_map<std::string, RegionCounter*, Hash, std::equal_to<>> regions_;
  std::unordered_map<FindingKey, FindingCounter*, Hash> findings_;
  std::map<std::pair<const Module*, std::string>, CallerCounter*> callers_;
};

}  // namespace glstatewatch
