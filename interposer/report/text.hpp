// Small conversions of text. None depends on the locale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace glstatewatch::report {

// Spells out control characters and bytes that are not UTF-8.
std::string printable(std::string_view text);

// Spells out only zero bytes and bytes that are not UTF-8, so that names stay distinct in JSON and globs.
std::string valid_utf8(std::string_view text);

// Printable, between double quotes.
std::string in_quotes(std::string_view text);

// "1 run", "2 runs".
std::string counted(std::uint64_t count, std::string_view noun);

std::string joined(const std::vector<std::string>& parts, std::string_view separator);

// In the C locale, so that a pattern means the same in every watched program and on the command line.
bool glob_matches(const std::string& pattern, const std::string& text);

// A glob that matches only `text`.
std::string glob_escaped(std::string_view text);

// Printable words that a shell reads back as `words`.
std::string shell_command(const std::vector<std::string>& words);

// `path` with each "%p" replaced by this process's id.
std::string with_pid(std::string path);

// A symbol as the source spells it, with parameters. A suffix such as ".cold" or "@GLIBC_2.34" is dropped.
std::string demangled(std::string_view symbol);

// "Overlay::draw" for "Overlay::draw(int) const".
std::string_view without_parameters(std::string_view function);

}  // namespace glstatewatch::report
