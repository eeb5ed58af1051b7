#include "parties/description.hpp"

#include <algorithm>
#include <map>

#include "findings/journal.hpp"
#include "report/text.hpp"

namespace glstatewatch::parties {
namespace {

using PartyRole = report::Party::Role;

// The innermost functions that hold all of the executable's calls and none of the host's. Empty if some call
// has no such function around it.
std::set<std::string> functions_around(const Participant& executable, const std::set<std::string>& taken) {
  std::map<std::string, std::vector<std::string>> common_paths;
  for (std::vector<std::string> path : executable.paths) {
    std::erase_if(path, [&](const std::string& each) { return taken.contains(each); });
    if (path.empty()) return {};
    std::vector<std::string>& common = common_paths.try_emplace(path.front(), path).first->second;
    common.erase(std::ranges::mismatch(common, path).in1, common.end());
  }
  std::set<std::string> globs;
  for (const auto& [outermost, common] : common_paths) globs.insert(report::glob_escaped(common.back()));
  return globs;
}

PartyRole role_of(const Roster& roster, Participant& party) {
  if (roster.is_host(party) || roster.draws_alone(party)) return PartyRole::host;
  return party.is_helper || party.is_mere_window() ? PartyRole::helper : PartyRole::guest;
}

std::string reason_for(Roster& roster, Participant& party) {
  if (party.named_by_user) return "is named by --party";
  if (party.is_helper) return "only sets or reads state, so it acts for its caller";
  if (party.is_toolkit)
    return party.is_mere_window() ? "makes the context for the host"
                                  : "makes the context for the host, and draws";
  if (&party == roster.context_maker() && !party.made_context) return "begins the frames";
  if (&party == roster.context_maker())
    return party.deed == Deed::draws ? "makes the context and draws" : "makes the context";
  if (&party == roster.frame_owner() || roster.draws_alone(party)) return "draws the frames";
  if (party.hooks_swap) return "runs inside the swap call";
  if (roster.is_host(party)) return "is the program";
  return party.deed == Deed::draws ? "draws" : "calls GL, and draws nothing";
}

report::Party describe(Roster& roster, Participant& party) {
  report::Party result;
  result.name = party.name;
  result.role = role_of(roster, party);
  result.reason = reason_for(roster, party);
  result.interpreter = party.is_interpreter;
  std::set<std::string> modules;
  std::set<std::string> libraries;
  std::set<std::string> functions;
  for (Participant& part : roster.directory.all()) {
    if (&part.whole() != &party) continue;
    if (&part != &party) result.reason += "; " + part.name + ' ' + part.why_part;
    modules.insert(part.modules.begin(), part.modules.end());
    libraries.insert(part.library_globs.begin(), part.library_globs.end());
    functions.insert(part.function_globs.begin(), part.function_globs.end());
    functions.merge(functions_around(part, roster.functions_around_host));
  }
  result.modules.assign(modules.begin(), modules.end());
  if (result.role == PartyRole::guest)
    result.selection = {{libraries.begin(), libraries.end()}, {functions.begin(), functions.end()}, {}};
  return result;
}

}  // namespace

void publish(Roster& roster) {
  roster.is_news = false;
  roster.update_terms();
  std::vector<report::Party> described;
  std::set<std::string> withdrawn;
  for (Participant& party : roster.directory.all()) {
    if (party.had_region && (party.part_of != nullptr || role_of(roster, party) != PartyRole::guest))
      withdrawn.insert(party.name);
    if (party.part_of == nullptr && party.deed != Deed::nothing) described.push_back(describe(roster, party));
  }
  journal().set_parties(std::move(described), std::move(withdrawn));
}

}  // namespace glstatewatch::parties
