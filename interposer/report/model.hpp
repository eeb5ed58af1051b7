// A report as data. docs/report.md describes each field.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "report/kinds.hpp"

namespace glstatewatch::report {

inline constexpr int kVersion = 2;

// No element: absent. One: a JSON scalar. More: a JSON array.
using Scalar = std::variant<bool, std::int64_t, double, std::string>;
using Value = std::vector<Scalar>;

struct Frame {
  std::string module;  // The file's base name; empty for code outside any module.
  std::string path;    // Where the module was loaded from.
  std::string build_id;
  std::uint64_t offset = 0;  // The return address, as a virtual address in the module's file.
  bool tail_call = false;    // The function left by a jump, so `offset` is its first instruction.
  std::string symbol;        // The symbol that holds `offset`, demangled.
  std::uint64_t symbol_offset = 0;
  bool symbol_is_nearest = false;  // As in version 1: it comes before `offset`, and may not hold it.
  // The command line adds the rest.
  std::string function;
  std::string file;
  int line = 0;
  bool inlined = false;
};

struct Call {
  std::string call;
  std::vector<Frame> stack;
};

struct Object {
  std::string type;
  std::optional<std::uint64_t> name;
  std::string label;
};

// What repeating a finding's reader showed.
struct Proof {
  // PNG files, as data URLs.
  struct Images {
    std::string drawn;
    std::string expected;
    std::string difference;
  };

  std::optional<std::uint64_t> pixels;  // Absent if it is unproven.
  std::uint64_t of = 0;
  std::optional<Call> call;
  std::string reason;  // Why it is unproven.
  bool meant = false;  // One party seems to hand the value to the other on purpose.
  Images images;
};

// Of two proofs of one finding, the weightier stands. Harmless weighs least.
int weight_of(const Proof& proof);

inline constexpr std::string_view kImagePrefix = "data:image/png;base64,";

struct Finding {
  std::string id;
  std::string region;
  Kind kind = Kind::state;
  std::string state;
  std::string target;
  std::optional<std::uint32_t> index;
  std::optional<Object> object;
  Value before;
  Value after;
  std::string before_label;  // The glObjectLabel of an object name in `before`.
  std::string after_label;
  bool after_is_default = false;
  std::uint64_t count = 0;
  std::uint64_t first_frame = 0;
  std::optional<Call> set_by;
  std::optional<Call> used_by;
  bool live = false;       // Neither read nor overwritten yet when its process was stopped or killed.
  bool relied_on = false;  // A later draw of the same SDK read the leaked value without setting it.
  bool restored = false;
  bool suppressed = false;
  std::string hint;  // Advice that only the watched process could give.
  std::optional<Proof> proof;
};

inline bool is_visible(const Finding& finding) { return finding.proof && finding.proof->pixels > 0U; }
inline bool is_harmless(const Finding& finding) { return finding.proof && finding.proof->pixels == 0U; }

// The region's own call: the one that set the state or, for some kinds, read it. May be null.
const Call* blamed_call(const Finding& finding);

// The module that made the blamed call; empty when unknown.
std::string_view module_of(const Finding& finding);

// Hashes what a suppression can match, so that it is the same after a rebuild.
std::string id_of(const Finding& finding);

struct ContextInfo {
  std::string version;
  std::string renderer;
};

struct Process {
  std::int64_t pid = 0;
  std::vector<std::string> command;
  std::uint64_t frames = 0;
  bool complete = false;
  bool stopped = false;  // By --frames or --timeout.
  std::vector<ContextInfo> contexts;
  bool unfinished = false;  // It began a region, and has not written its report for the last time.
};

struct Caller {
  std::string module;
  std::uint64_t calls = 0;
  bool executable = false;   // Then --function can watch it, and --library cannot.
  std::string function;      // The symbol that made most of its calls, if known.
  bool selected = false;     // The selection matched it.
  bool own_context = false;  // Its calls were made in a context that the host never used.
};

struct Region {
  std::string name;
  std::uint64_t runs = 0;
  std::uint64_t skipped = 0;  // Runs in which state could not be read; not counted in `runs`.
};

// How the program ended. A stop by --frames or --timeout is stored as a success.
struct Ending {
  int status = 0;  // 0 to 255, as a parent sees it.
  int signal = 0;

  [[nodiscard]] bool failed() const { return status != 0 || signal != 0; }
};

// The patterns of --library, --function and --group.
struct Selection {
  std::vector<std::string> libraries;
  std::vector<std::string> functions;
  std::vector<std::string> groups;

  [[nodiscard]] bool empty() const { return libraries.empty() && functions.empty() && groups.empty(); }
};

// Code that shares a context with other code, as --auto tells them apart.
struct Party {
  // A helper's calls count as its caller's.
  enum class Role : std::uint8_t { host, guest, helper };

  std::string name;  // Of a guest, also its region's.
  Role role = Role::guest;
  std::string reason;  // The evidence for its role, as a clause about it.
  std::vector<std::string> modules;
  Selection selection;       // What selects it without --auto. Empty if nothing can.
  bool interpreter = false;  // All code in the language that it runs is this one party.
};

inline constexpr std::array<std::string_view, 3> kRoleNames{"host", "guest", "helper"};
inline std::string_view name_of(Party::Role role) { return kRoleNames.at(static_cast<std::size_t>(role)); }

struct Report {
  bool truncated = false;  // A limit or a failed write lost findings, so the report cannot pass.
  std::optional<Ending> ending;
  Selection selection;
  bool automatic = false;  // Otherwise `parties` are what --auto would have watched.
  std::vector<Party> parties;
  std::vector<Process> processes;
  std::vector<Caller> callers;
  std::vector<Region> regions;
  std::vector<std::string> gaps;   // Sentences on what could not be watched, judged or written. Never a pass.
  std::vector<std::string> notes;  // Sentences for the user: skipped runs, unmatched patterns, limits.
  std::vector<Finding> findings;
};

bool has_proofs(const Report& report);

}  // namespace glstatewatch::report
