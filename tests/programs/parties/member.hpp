// The executable and each library of these tests hold the same interpreter, so a script says who makes which
// call:
//
//   game 'open 5x( clear draw sdk( draw cull ) swap )'
//
// `NAME( ... )` runs in libNAME.so, or back in the executable for `game`. `Nx( ... )` repeats, and `atN( ...
// )` runs only in frame N. member.cpp has the actions.
#pragma once

#include <span>
#include <string>

using Script = std::span<const std::string>;

struct Stage {
  void (*run_in_game)(Script, Stage&) = nullptr;
  int frame = 0;
  unsigned draws = 0;
  unsigned program = 0;
};

extern "C" void run_member(Script script, Stage& stage);
