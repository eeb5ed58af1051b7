// A clear with the wrong value breaks no picture if the target is cleared again before anything reads it.
// Toolkits clear like that just before they call a guest back.
#pragma once

#include <vector>

#include "analyses/proof/standing.hpp"
#include "analyses/proof/trial/override.hpp"
#include "calls/needs.hpp"
#include "runs/call.hpp"

namespace glstatewatch::proof {

class LastClear {
 public:
  // For a finding whose first visible proof is about to come from this call.
  void note(const Call& call, const Dispute& dispute, FindingCounter& counter, Standing& standing);

  [[nodiscard]] bool is_open() const { return !proofs_.empty(); }
  void add_needs(Needs& needs) const;

  // Returns whether the call has made a proof harmless.
  bool follow(const Call& call);

 private:
  struct Visible {
    FindingCounter* counter;
    Standing* standing;
    GLbitfield buffer;
  };

  std::vector<Visible> proofs_;
  GLuint framebuffer_ = 0;
};

}  // namespace glstatewatch::proof
