// What the readers of reports and of suppressions share.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "report/files.hpp"
#include "report/text.hpp"

namespace glstatewatch::report {

// Allows comments and a byte-order mark. Throws std::runtime_error with one line.
nlohmann::json parse_json(std::string_view text);

// A number without a fraction, 0 or more. As in JSON Schema, 2.0 is one.
std::optional<std::uint64_t> whole_number(const nlohmann::json& json);

// Text from a file, quoted and cut to a length that suits an error message.
std::string excerpt(std::string_view text);

// Runs `read`, and puts `place()` before the message of any error that it throws.
template <typename Place, typename Read>
auto naming_place(const Place& place, const Read& read) {
  try {
    return read();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(place() + ": " + error.what());
  }
}

template <typename Parse>
auto parse_file(const std::string& path, const Parse& parse) {
  return naming_place([&] { return printable(path); }, [&] { return parse(read_file(path)); });
}

}  // namespace glstatewatch::report
