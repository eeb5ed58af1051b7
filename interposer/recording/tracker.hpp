// Enters in a run's log what a call may write or saves.
#pragma once

#include "calls/reach.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

// For the length of one call, before it is made.
class Tracker {
 public:
  Tracker(Call& call, Run& run, table::Units& units)
      : call_(call),
        run_(run),
        context_(call.context()),
        driver_(context_.gl()),
        units_(units),
        readable_(context_.readable()) {}

  // What the table says of the call. Returns whether it says anything.
  bool track_effects();
  void track(const Effect& effect);

  void touch(SettingNumber setting, Indices indices, table::Place object, Action action);

  // Every index, of the context or of the object that is bound.
  void disturb(SettingNumber setting);

  // For calls that can change only what the run has changed before.
  void disturb_known() {
    for (Record& record : run_.log.records()) disturb(record);
  }

  void disturb(Record& record);

  // Reads now what could not be read, or not truly, after the call.
  void prime(SettingNumber setting);

 private:
  // A getter of an object's state cannot be tried until there is such an object.
  bool is_readable(SettingNumber setting, table::Place object);

  void touch(Record& record, Indices indices, Action action);
  void save(const Effect& effect, Indices indices, table::Place object);
  void look_up(Owner owner, GLuint name);

  Call& call_;
  Run& run_;
  Context& context_;
  const table::Driver& driver_;
  table::Units& units_;
  bool readable_;

  // Of the object that was last looked up.
  ObjectKey object_;
  Ownership whose_;
};

}  // namespace glstatewatch
