// Whether a report passes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/model.hpp"

namespace glstatewatch::report {

enum class FailOn : std::uint8_t { error, warning, used, visible };
std::optional<FailOn> fail_on_named(std::string_view name);
std::string_view name_of(FailOn fail_on);

// The values are exit statuses.
enum class Verdict : std::uint8_t { pass = 0, fail = 1, none = 2 };

bool fails(const Finding& finding, FailOn fail_on);

// Why the report cannot pass, whatever its findings: the program failed, or something was not watched,
// judged or written. Printable clauses; every output shows them.
std::vector<std::string> obstacles(const Report& report);

// Findings that fail come first, then obstacles. A pass also needs a watched run.
Verdict verdict(const Report& report, FailOn fail_on);

}  // namespace glstatewatch::report
