// The output formats. In each, text from the watched program stays text.
#pragma once

#include <string>

#include "cli/format/view.hpp"
#include "report/model.hpp"

namespace glstatewatch::cli {

std::string as_text(const View& view);
std::string as_sarif(const View& view);
std::string as_junit(const View& view);
std::string as_markdown(const View& view);
std::string as_html(const View& view);

// C++ that mends the findings.
std::string as_guards(const report::Report& report);

// The same for the visible findings alone, with a list of the others.
std::string as_guards_for_visible(report::Report report);

// A block as in the text format, without colour or source code.
std::string plain_text(const Block& block, bool whole_stacks);

}  // namespace glstatewatch::cli
