// Repeats one call with its disputed values as they are and as they should be, and compares the pictures.
#pragma once

#include <string>
#include <vector>

#include "analyses/proof/trial/client_arrays.hpp"
#include "analyses/proof/trial/override.hpp"
#include "analyses/proof/trial/repeat.hpp"
#include "analyses/proof/trial/stage.hpp"
#include "runs/call.hpp"

namespace glstatewatch::proof {

struct Case : Dispute {
  FindingCounter* counter = nullptr;
  bool inherited = false;
  bool wanted = false;  // Otherwise it only takes part, since it may hide another.
  report::Proof proof;
};

// Neither step changes any state, pixel, error or debug message of the program's.
class Trial {
 public:
  // Copies the target, before the call is made.
  Trial(Call& call, std::vector<Case> cases);

  // Whether there is anything left to do but `finish`.
  [[nodiscard]] bool is_on() const { return obstacle_.empty(); }

  // For a glBegin: each call up to its glEnd.
  void record(const Invocation& call) { primitive_.add(call); }

  // Frees the copies, and fills in the proofs. The call is the first one again, or the glEnd once it is made.
  std::vector<Case>& finish(Call& call);

  // Of each picture.
  [[nodiscard]] std::size_t pixels() const { return stage_.target().pixels(); }

 private:
  // Cases that are healed together.
  struct Unit {
    std::vector<Case*> cases;
    bool wanted = false;
    bool healable = true;
    report::Proof proof;
  };
  using Units = std::vector<Unit*>;

  template <class Work>
  void unnoticed(Call& call, Work work);
  void sort_into_units();
  void aim(Override& changes);
  void prepare(Call& call);
  void run(Call& call);
  void heal(Override& changes, const Units& healed, const Call& call);
  Picture draw(const Units& healed, const Call& call);
  void heal_each_alone(const Call& call);
  void leak_each_alone(const Call& call);
  void judge_target(const Picture& expected);
  [[nodiscard]] report::Proof judge(const Unit& unit, const Picture& drawn, const Picture& expected) const;

  const table::Driver& driver_;
  std::vector<Case> cases_;
  std::vector<Unit> units_;
  Unit retargeting_;  // Changes which images are drawn into, so it stays healed throughout.
  Stage stage_;
  std::string obstacle_;
  std::optional<GLuint> named_target_;
  std::vector<Plane> drawn_into_;
  VertexSource vertices_as_drawn_;
  bool is_primitive_;
  bool is_draw_;
  Primitive primitive_;
  std::vector<Reading> values_at_begin_;
};

}  // namespace glstatewatch::proof
