// What a step can handle, with `static void on(const Event&)`. An event about a call carries its party.
#pragma once

#include "calls/needs.hpp"
#include "contexts/registry.hpp"
#include "findings/subject.hpp"
#include "runs/call.hpp"
#include "runs/draft.hpp"
#include "support/announce.hpp"

namespace glstatewatch {

// A step gets these eight only for the calls that it asked for.

// Most hooked calls need little, so each is first offered as these two, to the steps in turn. A step that
// returns true has done all its work for the call. One that does not, and all after it, get the next event.

// The handler must not allocate, change a key, or outdate what a repetition rests on. The stubs are still
// armed.
struct SettledCall {
  Call& call;
};

// Its handler may do anything but follow the call, and must set `keys_changed`.
struct RoutineCall {
  Call& call;
};

// After all steps have found a call in a run settled. If each can say what the next from that place needs,
// and returns true, they see none of those until an upset.
struct RepeatingCall {
  Call& call;
  Repetition& repetition;
};

// Comes before that. If each step returns true, no call of this behaviour is hooked until an upset, whatever
// its place and its arguments.
struct PassingCall {
  Call& call;
};

// After all steps have dealt with a call in a run whose script is being written. Each must fill in its part
// of the line and return true, or there is no script.
struct ScriptedCall {
  Call& call;
  Line& line;
};

// Runs begin and end here, so the party is not settled yet.
struct CallArrives {
  Call& call;
};

// Its handler may return Follow::yes, to get AfterCall.
struct BeforeCall {
  Call& call;
};
enum class Follow : bool { no, yes };

struct AfterCall {
  Call& call;
};

// A call is about to change a setting in a run, or may be. Later touches in the same stretch may be left out.
struct SettingTouched {
  Call* call;  // Null for one that a rerun has made.
  Run& run;
  SettingNumber setting;
};

struct ObjectMade {
  Call& call;
  Object& object;
};

struct ObjectDeleted {
  Call& call;
  Object& object;
};

// A context, surface, image or sync.
struct WindowObjectDestroyed {
  Call& call;
  Handle handle;
  const WindowObject& object;
};

// The call is a glGetError.
struct ErrorTaken {
  Call& call;
  const PendingError& error;
};

// The call is a buffer swap. Frames count from 1.
struct FrameEnded {
  Call& call;
  std::uint64_t frame;
};

// The call is an end marker that has no begin.
struct StrayEnd {
  Call& call;
};

// Selected code calls GL with no context current, so no run begins.
struct CalledWithoutContext {
  Call& call;
  RegionCounter& region;
};

// The thread has a new current context, or none.
struct ContextSwitched {
  Thread& thread;
};

// Between runs, for as long as the host's writes are followed. Repeats before the next run may be left out.
struct HostWrites {
  Thread& thread;
  SettingNumber setting;
};

// What a program samples may change.
struct ProgramEdited {
  Thread& thread;
};

// A routine call is about to open a run. A step may begin a rerun in its place.
struct RunWanted {
  Call& call;
  Opening& opening;
};

// A rerun has left its script, and is an ordinary run from now on. These two come for each line that it has
// followed.

struct TouchFollowed {
  Run& run;
  const Line& line;
  const Touch& touch;
  std::uint16_t index;  // As the touch's, but of this rerun.
  const Word* before;   // Of the setting, if the script writes it.
};

struct LineFollowed {
  Thread& thread;
  Run& run;
  const Line& line;
  std::span<const Draft::Counted> inherited;
};

// A rerun has ended with its script's leaks. This comes for each setting that it has changed, before the
// LeakLeft for each of its rows.
struct RerunChanged {
  Thread& thread;
  SettingNumber setting;
  std::uint16_t unit;
  const Word* words;
};

// After all of those.
struct RerunLeaked {
  Thread& thread;
};

// Whoever is about to look at the thread's runs from outside a hook announces this first.
struct RunsNeeded {};

// These four come in this order for each run that is not skipped.

struct RunBegan {
  Thread& thread;
  Run& run;
  Run* outer;  // In the same context.
};

// Before the final state is read.
struct RunEnding {
  Thread& thread;
  Run& run;
  const Call* next;  // The host's call that ends a run of selected code, or null.
};

// The log is complete: the time to make findings.
struct RunEnded {
  Thread& thread;
  Run& run;
  const Call* next;
};

struct RunJudged {
  Thread& thread;
  Run& run;
};

// In place of the last two, for a run that its lender will judge.
struct LoanEnded {
  Thread& thread;
  Run& run;
};

// A run, skipped or not, is closed without its own end.
struct RunCutShort {
  Thread& thread;
  Run& run;
};

// The call reads a value of the host's that is not the default. `words` are its setting's.
struct StateInherited {
  Call& call;
  Run& run;
  FindingCounter& counter;
  const Subject& subject;
  const Word* words;
};

// The call relies on a value that its SDK left, and finds the host's. Both are their setting's words.
struct StateStale {
  Call& call;
  Run& run;
  FindingCounter& counter;
  const Subject& subject;
  const Word* left;
  const Word* words;
};

// A leaked value that stays in place. `words` are its setting's after the run.
struct LeakLeft {
  Thread& thread;
  Context& context;
  const RegionCounter& region;
  FindingCounter& counter;
  const Subject& subject;
  const ObjectKey& object;
  const Word* before;
  const Word* words;
};

// The process's first region is about to be counted.
struct FirstRegion {};

// Pointers to the thread's stacks must go.
struct StacksForgotten {
  Thread& thread;
};

// With its runs still open. Also for the thread that ends the process.
struct ThreadEnding {
  Thread& thread;
};

// In the child, which has a new journal: pointers into the old one must go.
struct Forked {
  Thread& thread;
};

}  // namespace glstatewatch
