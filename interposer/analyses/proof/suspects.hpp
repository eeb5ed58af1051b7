// The leaked and inherited values that are in place in one context, and what a call does to each.
#pragma once

#include <unordered_map>
#include <vector>

#include "analyses/proof/standing.hpp"
#include "analyses/proof/trial/override.hpp"
#include "analyses/reading/gates.hpp"
#include "runs/events.hpp"

namespace glstatewatch::proof {

struct Suspect : Dispute {
  // Harm has just found its first reader.
  [[nodiscard]] bool awaits_proof() const {
    return !standing->has_proof() && counter->used.load(std::memory_order_relaxed);
  }

  FindingCounter* counter = nullptr;
  Standing* standing = nullptr;
  ObjectKey object;
  const RegionCounter* region = nullptr;
  const Run* heir = nullptr;  // The run that inherits it, if it is no leak.
  std::uint64_t made_at = 0;  // By Context::epoch.
  bool saved = false;         // The host may write it back.
  bool pushed = false;        // The host's pop will bring it back.
  bool set_aside = false;     // Since that push, the host has set a value of its own.
  bool unread = false;        // Harm still follows it, and hooks each call that may read or end it.
};

enum class Read : std::uint8_t {
  no,
  yes,
  if_others_healed,  // Another suspect may be what keeps the call from reading it.
};

class Suspects {
 public:
  [[nodiscard]] std::vector<Suspect>& all() { return all_; }
  Standing& standing_of(const FindingCounter& counter) { return standings_[&counter]; }

  // `tidy` must follow these, and any change to a standing.
  void add(const Suspect& suspect);
  void forget_inherited_by(const Run& run);
  bool follow_writes(Call& call);  // Returns whether anything changed.
  void tidy();

  // Returns whether Harm has found a reader for an unread one.
  [[nodiscard]] bool has_new_use() const;

  Read read_by(Call& call, const Suspect& suspect);

  // Equal whenever the same calls are needed. 0 if no suspect is open.
  [[nodiscard]] std::uint64_t signature() const { return signature_; }
  [[nodiscard]] std::uint64_t open_findings() const { return open_findings_; }
  void add_needs(Needs& needs, bool in_run) const;

  // Whether any that is open needs to see each draw. If not, calls come only where other steps hook them.
  [[nodiscard]] bool is_alert() const { return is_alert_; }

  // For a call that is no draw. Whether it may read or end any but the unread ones.
  [[nodiscard]] bool are_concerned_with(const Call& call) const;

  // Tells draws apart by their stack, primitive type and program, and by the enables that decide whether they
  // read a suspect. The second is empty where that would take a getter or a search.
  std::uint64_t reader_of(Call& call);
  std::optional<std::uint64_t> known_reader_of(Call& call) const;
  void forget_steering() { steering_.reset(); }

  // Whether no suspect is due at a draw, or finds this reader new.
  [[nodiscard]] bool can_pass(std::uint64_t now, std::uint64_t reader) const;
  void note_reader(std::uint64_t reader);
  [[nodiscard]] std::uint64_t next_due() const { return next_due_; }

 private:
  std::vector<Suspect> all_;
  std::unordered_map<const FindingCounter*, Standing> standings_;
  std::uint64_t signature_ = 0;
  std::uint64_t open_findings_ = 0;  // A hash of them.
  std::uint64_t next_due_ = 0;
  std::optional<std::uint64_t> steering_;  // A hash of the program and those enables.
  bool any_unproved_ = false;
  bool is_alert_ = false;
  FlatIndex readers_;
  std::uint32_t readers_seen_ = 0;
};

}  // namespace glstatewatch::proof
