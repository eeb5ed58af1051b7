#include "report/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace glstatewatch::report {
namespace {

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;  // Both are 0 where the text does not start with valid UTF-8.
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return {lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return {};
  char32_t code = lead & (0x7FU >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (std::countl_one(byte) != 1) return {};
    code = (code << 6U) | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 3> kSmallestCode{0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < kSmallestCode.at(bytes - 2) || code > 0x10FFFF || surrogate) return {};
  return {code, bytes};
}

bool is_control(char32_t code) {
  const bool steers_terminal = code < 0x20 || (code >= 0x7F && code <= 0x9F);
  const bool breaks_or_reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  const bool forbidden_in_xml = code == 0xFFFE || code == 0xFFFF;
  return steers_terminal || breaks_or_reorders || forbidden_in_xml;
}

std::string spelled_out(std::string_view text, bool controls_too) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const Character character = first_character(text);
    const std::string_view bytes = text.substr(0, std::max<std::size_t>(character.bytes, 1));
    if (character.code == 0 || (controls_too && is_control(character.code))) {
      for (const char byte : bytes) result += "\\x" + hexadecimal(static_cast<unsigned char>(byte), 2);
    } else {
      result += bytes;
    }
    text.remove_prefix(bytes.size());
  }
  return result;
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string result;
  for (const char character : text) {
    if (special.find(character) != std::string_view::npos) result += '\\';
    result += character;
  }
  return result;
}

std::string shell_word(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  if (word.find('\'') == std::string::npos && printable(word) == word) return "'" + word + "'";
  return "$'" + printable(backslashed(word, "\\'")) + "'";
}

}  // namespace

std::string printable(std::string_view text) { return spelled_out(text, true); }

std::string valid_utf8(std::string_view text) { return spelled_out(text, false); }

std::string in_quotes(std::string_view text) { return '"' + printable(text) + '"'; }

std::string hexadecimal(std::uint64_t number, std::size_t min_digits) {
  std::array<char, 16> buffer{};
  std::string digits(buffer.begin(), std::to_chars(buffer.begin(), buffer.end(), number, 16).ptr);
  return std::string(min_digits - std::min(min_digits, digits.size()), '0') + digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string glob_escaped(std::string_view text) { return backslashed(text, "*?[\\"); }

std::string shell_command(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::transform(words.begin(), words.end(), quoted.begin(), shell_word);
  return joined(quoted, " ");
}

std::string_view without_parameters(std::string_view function) {
  const std::size_t close = function.rfind(')');
  if (close == std::string_view::npos) return function;
  // In "(anonymous namespace)::draw" and "run<void (int)>" the brackets are part of the name.
  if (function.find_first_of(":>}", close) != std::string_view::npos) return function;
  int depth = 0;
  for (std::size_t position = close; position > 0; --position) {
    if (function[position] == ')') ++depth;
    if (function[position] == '(' && --depth == 0) {
      const std::string_view name = function.substr(0, position);
      return name.ends_with("::operator") || name == "operator" ? function : name;
    }
  }
  return function;
}

}  // namespace glstatewatch::report
