// Who is the host and who is a guest, as far as the evidence goes. Roles change as more comes in.
#pragma once

#include <atomic>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "contexts/context.hpp"
#include "parties/stretches.hpp"
#include "support/mutex.hpp"

namespace glstatewatch::parties {

struct Visit {
  Participant* guest = nullptr;
  const StackFrame* entry = nullptr;
};

struct Attribution {
  std::uint32_t revision = 0;
  Deed deed = Deed::nothing;
  bool is_by_makers_library = false;  // The innermost frame lies in one that is the maker's as a whole.
  Visit maker;                        // No guest if the host's code makes the call.
  std::vector<Visit> visitors;        // All guests in whose visit it is made.
};

// Rises whenever a role changes, which outdates every Attribution.
inline constinit std::atomic<std::uint32_t> revision = 1;

// Everything is under `roster_mutex`.
class Roster {
 public:
  [[nodiscard]] Attribution attribute(std::span<const Stretch> stretches) const;

  [[nodiscard]] bool is_host(Participant& party) const;
  [[nodiscard]] Participant* context_maker() const { return host_; }
  [[nodiscard]] Participant* frame_owner() const { return promoted_; }

  // Before the first frame, for a call that makes a context current.
  void elect(std::span<const Stretch> stretches, std::uintptr_t context);
  void note_current(std::uintptr_t handle, const std::shared_ptr<Context>& context);

  // For the party of the last stretch.
  void note_call(std::span<const Stretch> stretches, Deed deed, bool clears);
  void note_deed(Participant& party, Deed deed, bool clears);
  void join(Participant& one, Participant& other, const std::string& why);

  void note_frame();

  // The only party that has drawn any of the frames shown. It is watched, since the host may yet draw, but so
  // far it has broken nobody's picture.
  [[nodiscard]] bool draws_alone(const Participant& guest) const;

  // Draws the conclusions that need a whole frame's evidence.
  void review();

  [[nodiscard]] bool has_drawer() const { return drawers_ != 0; }

  void update_terms();

  Directory directory;
  bool is_news = false;  // For the report.

  // The functions through which the host's calls come.
  std::set<std::string> functions_around_host;

 private:
  [[nodiscard]] bool may_replace_host(const Participant& maker, bool called_back,
                                      std::uintptr_t context) const;
  [[nodiscard]] bool may_own_frame(const Participant& guest) const;
  void change_places(Participant& guest);
  void revise();

  Participant* host_ = nullptr;
  Participant* promoted_ = nullptr;  // Owns the frame for as long as `host_` draws nothing.
  std::uint32_t drawers_ = 0;
  bool has_shown_frame_ = false;
  std::vector<std::pair<std::uintptr_t, std::weak_ptr<Context>>> contexts_;
};

Roster& roster();

// Taken before any other lock.
Mutex& roster_mutex();

}  // namespace glstatewatch::parties
