#include "parties/programs.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "calls/uses.hpp"

namespace glstatewatch::parties {
namespace {

struct MadeProgram {
  ObjectKey key;
  std::vector<Participant*> chain;  // Its maker comes last, after those who called it.
};

using ProgramsByName = std::multimap<std::uint64_t, MadeProgram>;

ProgramsByName& programs_by_name() {
  static auto& all = *new ProgramsByName;
  return all;
}

bool was_current_as_run_began(const Call& call, GLuint program) {
  Run* run = call.thread.run;
  if (run == nullptr) return false;
  const Record* record = run->log.find(table::setting_of(Id::current_program), {});
  return program == (record != nullptr && record->read ? *run->log.before(*record)
                                                       : call.context().gl().integer(GL_CURRENT_PROGRAM));
}

// A toolkit makes programs for the program that it calls back, and a tail call may hide for whom.
bool stands_alone(Participant& party) {
  return party.named_by_table || party.is_toolkit || (party.is_executable && !roster().is_host(party));
}

// Null unless the use shows that both know the program.
Participant* other_maker_of(const Call& call, GLuint name, Participant& user) {
  const ObjectKey key = call.context().share->objects.find(ObjectType::program, name).key;
  const auto is_user = [&](Participant* each) { return &each->whole() == &user; };
  Participant* maker = nullptr;
  const auto [first, end] = programs_by_name().equal_range(name);
  for (const MadeProgram& made : std::ranges::subrange(first, end) | std::views::values) {
    // It may mean a program of its own that is gone, or one that a toolkit made for it.
    if (is_user(made.chain.back())) return nullptr;
    const bool made_for_guest = !roster().is_host(user) && roster().is_host(*made.chain.back()) &&
                                std::ranges::any_of(made.chain, is_user);
    if (made.key == key && !made_for_guest) maker = made.chain.back();
  }
  return maker;
}

}  // namespace

void note_program_made(const ObjectKey& program, std::span<const Stretch> stretches) {
  constexpr std::size_t kMostPrograms = 4096;
  if (programs_by_name().size() == kMostPrograms) return;
  MadeProgram made{program, {}};
  for (const Stretch& each : stretches) made.chain.push_back(each.party);
  programs_by_name().emplace(program.name, std::move(made));
}

void note_program_use(Call& call, Participant& user) {
  const std::string_view function = call.function.name();
  const bool gets = function.starts_with("glGet") && !call.function.parameters().empty();
  if ((gets && call.function.parameters().front().form == Form::token &&
       call.number(0) == GL_CURRENT_PROGRAM) ||
      function == "glGetHandleARB")
    user.saves_program = true;
  const bool shows_knowledge = call.behaviour.role == Role::use_program || function == "glAttachShader" ||
                               function.starts_with("glGetUniformLocation");
  if (!shows_knowledge || user.saves_program || !call.thread.context || !call.context().readable()) return;
  const GLuint program = call.number(0);
  Participant* maker = other_maker_of(call, program, user);
  if (maker == nullptr || stands_alone(user) || stands_alone(maker->whole())) return;
  if (roster().is_host(user) || !was_current_as_run_began(call, program))
    roster().join(user, *maker, "shares shader programs with it");
}

}  // namespace glstatewatch::parties
