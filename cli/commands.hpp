// The subcommands. Each returns the exit status, or throws with one line for the user.
#pragma once

#include "cli/options.hpp"

namespace glstatewatch::cli {

int run(const Options& options);
int show(const Options& options);
int check(const Options& options);
int suppress(const Options& options);
int fix(const Options& options);

}  // namespace glstatewatch::cli
