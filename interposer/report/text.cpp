#include "report/text.hpp"

#include <cxxabi.h>
#include <fmt/core.h>
#include <fnmatch.h>
#include <unistd.h>
#include <utf8.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <memory>

namespace glstatewatch::report {
namespace {

bool is_control(char32_t code) {
  const bool steers_terminal = code < 0x20 || (code >= 0x7F && code <= 0x9F);
  const bool breaks_or_reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  const bool forbidden_in_xml = code == 0xFFFE || code == 0xFFFF;
  return steers_terminal || breaks_or_reorders || forbidden_in_xml;
}

std::string spelled_out(std::string_view text, bool controls_too) {
  std::string result;
  result.reserve(text.size());
  const auto spell = [&result](std::string_view bytes) {
    for (const char byte : bytes) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  };
  for (const auto* next = text.begin(); next != text.end();) {
    for (const auto* invalid = utf8::find_invalid(next, text.end()); next != invalid;) {
      const auto* first = next;
      const char32_t code = utf8::unchecked::next(next);
      if (code == 0 || (controls_too && is_control(code))) {
        spell({first, next});
      } else {
        result.append(first, next);
      }
    }
    if (next != text.end()) spell({next++, 1});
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

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

bool glob_matches(const std::string& pattern, const std::string& text) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  locale_t previous = uselocale(plain);
  const bool matched = fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
  uselocale(previous);
  freelocale(plain);
  return matched;
}

std::string glob_escaped(std::string_view text) { return backslashed(text, "*?[\\"); }

std::string shell_command(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::transform(words.begin(), words.end(), quoted.begin(), shell_word);
  return joined(quoted, " ");
}

std::string with_pid(std::string path) {
  const std::string pid = fmt::format("{}", getpid());
  for (std::size_t at = 0; (at = path.find("%p", at)) != std::string::npos;) path.replace(at, 2, pid);
  return path;
}

std::string demangled(std::string_view symbol) {
  std::string plain(symbol.substr(0, symbol.find_first_of(".@")));
  if (!plain.starts_with("_Z")) return plain;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(plain.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : plain;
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
