// Why a run saw no GL context.
#pragma once

#include <string>

namespace glstatewatch::cli {

// A sentence on what keeps the shim out of `program`, or else on what could keep it out of a child.
std::string explain_missing_shim(const std::string& program);

}  // namespace glstatewatch::cli
