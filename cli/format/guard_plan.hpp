// Decides what the code from `fix` does about each finding. It does only what the report gives no cause to
// doubt; the rest is offered in comments.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "report/model.hpp"
#include "report/state_info.hpp"

namespace glstatewatch::cli {

enum class Step : std::uint8_t {
  guard,
  reset,         // The SDK is documented to expect the default.
  maybe_cached,  // The SDK may count on finding what it left.
  maybe_result,  // The host may have called the SDK to get this bound.
  maybe_meant,   // The host may have set this for the SDK.
  handed_over,   // The SDK's draws are made of this, so no default can stand in for it.
  left_by_sdk,   // Inherited from the SDK itself, so there is nothing to do.
  by_hand,
};

struct Planned {
  const report::Finding* finding = nullptr;
  report::StateInfo state;  // Blank for a finding that is about no known state.
  Step step = Step::by_hand;
};

// By region, without the suppressed findings. Points into `report`.
std::map<std::string, std::vector<Planned>> plan_guards(const report::Report& report);

}  // namespace glstatewatch::cli
