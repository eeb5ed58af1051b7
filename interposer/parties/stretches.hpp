// Cuts a stack into the stretches of frames that belong to one party. Helpers' frames belong to none.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "parties/known.hpp"
#include "parties/participant.hpp"
#include "process/stack.hpp"

namespace glstatewatch::parties {

struct Stretch {
  Participant* party = nullptr;
  const StackFrame* outermost = nullptr;
  const StackFrame* innermost = nullptr;
  const KnownRule* function_rule = nullptr;  // If that is what tells it from its module.
};

// Says whose each piece of code is, by name and linkage alone.
class Directory {
 public:
  // From the outermost.
  std::vector<Stretch> stretches_of(const Stack& stack);

  // Null for a helper.
  Participant* party_of(const Module& module) { return listing_of(module).party; }

  // Stands in where no frame of a stack is anybody's.
  Participant& unknown_code();

  const std::string& function_at(const StackFrame& frame) { return site_of(frame).function; }

  std::deque<Participant>& all() { return all_; }

 private:
  struct Listing {
    Participant* party = nullptr;
    bool by_user = false;
  };

  struct Site {
    std::string function;
    const KnownRule* rule = nullptr;
    bool forwards = false;
  };

  const Listing& listing_of(const Module& module);
  const Site& site_of(const StackFrame& frame);
  Participant& entry_for(const std::string& key, const std::string& name);
  Participant* party_named_by(const KnownRule& rule, const Module& module);

  std::deque<Participant> all_;
  std::map<std::string, Participant*> by_key_;
  std::map<const Module*, Listing> by_module_;
  std::map<std::pair<const Module*, std::uint64_t>, Site> sites_;
};

}  // namespace glstatewatch::parties
