// Which values the host has itself drawn with, as opposed to those that it sets just for an SDK.
#pragma once

#include <unordered_set>
#include <vector>

#include "analyses/proof/trial/override.hpp"
#include "analyses/reading/gates.hpp"

namespace glstatewatch::proof {

class HostDraws {
 public:
  // All is noted of the first draws, since an SDK may run only once. Later, only what is awaited.
  [[nodiscard]] bool wants_draws() const { return first_draws_ > 0 || awaiting_draws_ > 0; }

  // Returns the awaited findings whose value the call draws with.
  std::vector<FindingCounter*> note(Call& call);

  [[nodiscard]] bool has_drawn_with(const Dispute& dispute, const Words& words) const;

  // Looks out for a draw with the value `as_is`, for a while.
  void await(FindingCounter& counter, const Dispute& dispute);

 private:
  struct Awaited {
    FindingCounter* counter;
    Dispute dispute;
  };

  void note_values(const Effect& effect, const Context& context, Gates& gates);

  int first_draws_ = 1024;
  int awaiting_draws_ = 0;
  std::unordered_set<std::uint64_t> values_;
  std::vector<Awaited> awaited_;
};

}  // namespace glstatewatch::proof
