// Matching what people type against the names of libraries and functions.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "process/stack.hpp"

namespace glstatewatch {

// "ui::Overlay::draw<int>" for "void ui::Overlay::draw<int>[abi:cxx11](int) const".
std::string plain_function_name(std::string_view demangled);

// As --function matches it; empty if no symbol covers the frame.
std::string function_name(const StackFrame& frame);

// By its name as loaded or with links resolved, or by its path if the pattern has a slash.
bool library_matches(const std::string& pattern, const Module& module);

// Namespaces and template arguments may be left out, and parameters may be given.
bool function_matches(const std::string& pattern, const std::string& plain_name);

// The few names that are most like the pattern.
std::vector<std::string> nearest_names(std::string_view pattern, const std::set<std::string>& names);

}  // namespace glstatewatch
