// Reports as JSON text. What is written is plain ASCII, with one finding on each line.
#pragma once

#include <string>
#include <string_view>

#include "report/model.hpp"

namespace glstatewatch::report {

// How a report's text begins and ends. ReportFile edits it in place at both.
inline constexpr std::string_view kJsonOpening = R"({"truncated": )";
inline constexpr std::string_view kJsonTruncated = "true ";
inline constexpr std::string_view kJsonNotTruncated = "false";
inline constexpr std::string_view kJsonClosing = "\n]}\n";

std::string to_json(const Report& report);
std::string to_json(const Finding& finding);
std::string json_string(std::string_view text);

// Both throw std::runtime_error with one line that names the cause; `load_report` names the file too.
Report parse_report(std::string_view text);
Report load_report(const std::string& path);

}  // namespace glstatewatch::report
