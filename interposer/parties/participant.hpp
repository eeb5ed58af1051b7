// One party that has been on the stack of a GL call, and the evidence about it.
#pragma once

#include <atomic>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "runs/run.hpp"

namespace glstatewatch::parties {

// What a party has been seen to do, in rising order. Its callers and helpers do none of it.
enum class Deed : std::uint8_t {
  nothing,
  asks,   // Getters, flushes and the window system.
  sets,   // State, uniforms and deletions.
  works,  // Makes objects, or fills them.
  draws,  // Or clears.
};

// Any thread may read them.
class SharedTerms {
 public:
  void store(Terms terms) {
    may_be_healed_ = terms.may_be_healed, interleaves_ = terms.interleaves, serves_host_ = terms.serves_host;
  }
  [[nodiscard]] Terms load() const { return {may_be_healed_, interleaves_, serves_host_}; }

 private:
  std::atomic<bool> may_be_healed_ = false;
  std::atomic<bool> interleaves_ = false;
  std::atomic<bool> serves_host_ = false;
};

// All but `name` and `terms` is under the roster's lock.
struct Participant {
  Participant& whole() { return part_of == nullptr ? *this : part_of->whole(); }

  [[nodiscard]] bool drives_frame() const { return calls_host || swaps; }

  // A toolkit that draws nothing is only the host's window.
  [[nodiscard]] bool is_mere_window() const { return is_toolkit && deed < Deed::draws; }

  std::string name;  // Its address is the `sdk` of the party's runs.
  bool named_by_user = false;
  bool named_by_table = false;
  bool is_named_host = false;
  bool is_executable = false;
  bool is_interpreter = false;

  Deed deed = Deed::nothing;
  std::uint32_t draw_rank = 0;  // 1 for the first party that drew, and so on.
  bool began_by_clearing = false;
  bool made_context = false;
  bool calls_host = false;  // To make the context.
  bool swaps = false;
  bool hooks_swap = false;
  bool saves_program = false;  // So a program that it selects may be one that it only puts back.

  Participant* part_of = nullptr;
  std::string why_part;
  bool is_helper = false;
  bool had_region = false;
  bool is_toolkit = false;          // It made the context for the host.
  Participant* built_on = nullptr;  // The library that it needs, and that called it to make the context.
  SharedTerms terms;

  // For the options that select it.
  std::set<std::string> modules;
  std::set<std::string> library_globs;
  std::set<std::string> function_globs;
  std::set<std::vector<std::string>> paths;  // Through the executable, from the outermost function.
};

}  // namespace glstatewatch::parties
