#include "parties/stretches.hpp"

#include <ranges>

#include "calls/routes.hpp"
#include "parties/kinship.hpp"
#include "process/patterns.hpp"

namespace glstatewatch::parties {
namespace {

// As a loader's "gl::glClear" and a bridge's "Java_GL11_glClear" are. A hook on the swap has work of its own.
bool is_named_after_gl(const std::string& function) {
  const std::string last_word = function.substr(function.find_last_of(":_") + 1);
  return last_word.find("SwapBuffers") == std::string::npos && is_wrapped(last_word.c_str());
}

}  // namespace

Participant& Directory::entry_for(const std::string& key, const std::string& name) {
  Participant*& entry = by_key_[key];
  if (entry == nullptr) {
    entry = &all_.emplace_back();
    entry->name = name;
  }
  return *entry;
}

Participant& Directory::unknown_code() { return entry_for("", "code outside any module"); }

Participant* Directory::party_named_by(const KnownRule& rule, const Module& module) {
  if (rule.party == kHelper) return nullptr;
  const bool is_role = rule.party == kHost || rule.party == kInterpreter;
  Participant& party = entry_for('=' + rule.party, is_role ? module.name : rule.party);
  party.named_by_user = party.named_by_user || rule.by_user;
  party.named_by_table = true;
  party.is_interpreter = rule.party == kInterpreter;
  party.is_named_host = rule.party == kHost;
  return &party;
}

const Directory::Listing& Directory::listing_of(const Module& module) {
  const auto [found, is_new] = by_module_.try_emplace(&module);
  Listing& listing = found->second;
  if (!is_new) return listing;
  if (const KnownRule* rule = rule_for_module(module)) {
    listing = {party_named_by(*rule, module), rule->by_user};
  } else if (module.is_executable) {
    listing.party = &entry_for(module.path, module.name);
  } else {
    const Family family = family_of(module);
    listing.party = &entry_for(family.founder, family.name);
  }
  if (listing.party != nullptr && module.is_executable) listing.party->is_executable = true;
  return listing;
}

const Directory::Site& Directory::site_of(const StackFrame& frame) {
  const auto [site, is_new] = sites_.try_emplace({frame.module, frame.offset - (frame.tail_call ? 0 : 1)});
  if (is_new) {
    std::string function = function_name(frame);
    const KnownRule* rule = function.empty() ? nullptr : rule_for_function(function);
    const bool forwards = !frame.module->is_executable && is_named_after_gl(function);
    site->second = {std::move(function), rule, forwards};
  }
  return site->second;
}

std::vector<Stretch> Directory::stretches_of(const Stack& stack) {
  std::vector<Stretch> stretches;
  // A function that is known by name answers for all that it calls in its own module or family.
  const Module* covered = nullptr;
  for (const StackFrame& frame : stack.frames | std::views::reverse) {
    if (frame.module == nullptr) continue;
    Participant* party = party_of(*frame.module);
    if (covered != nullptr && (covered == frame.module || (party != nullptr && party == party_of(*covered))))
      continue;
    const Site& site = site_of(frame);
    const bool overruled = site.rule != nullptr && !site.rule->by_user && !frame.module->is_executable &&
                           listing_of(*frame.module).by_user;
    const KnownRule* rule = overruled ? nullptr : site.rule;
    covered = rule != nullptr || site.forwards ? frame.module : nullptr;
    if (covered != nullptr) party = rule == nullptr ? nullptr : party_named_by(*rule, *frame.module);
    if (party == nullptr) continue;
    if (stretches.empty() || stretches.back().party != party || rule != nullptr)
      stretches.push_back({party, &frame, &frame, rule});
    stretches.back().innermost = &frame;
  }
  return stretches;
}

}  // namespace glstatewatch::parties
