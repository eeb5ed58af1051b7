#include "report/json/input.hpp"

#include <fmt/core.h>

#include <cmath>

#include "report/limits.hpp"

namespace glstatewatch::report {
namespace {

using Json = nlohmann::json;

// Checks syntax and depth before any memory is spent on a tree. The library's parser callback could
// do that in the same pass, but takes quadratic time on an array of objects.
class Validator final : public Json::json_sax_t {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool key(string_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return descend(); }
  bool start_array(std::size_t /*size*/) override { return descend(); }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    std::string_view message = error.what();
    message.remove_prefix(message.find(' ') + 1);  // The library's "[json.exception...]" tag.
    message = message.substr(0, message.find("; last read")).substr(0, 200);
    throw std::runtime_error("not valid JSON: " + printable(message));
  }

 private:
  bool descend() {
    if (++depth_ <= kMaxJsonDepth) return true;
    throw std::runtime_error(fmt::format("nested deeper than the limit of {} levels", kMaxJsonDepth));
  }

  int depth_ = 0;
};

}  // namespace

Json parse_json(std::string_view text) {
  if (text.empty()) throw std::runtime_error("the file is empty");
  // The parser would take a zero byte for the end of the text.
  if (text.find('\0') != std::string_view::npos) {
    throw std::runtime_error("not UTF-8 text: it is binary, or saved as UTF-16");
  }
  Validator validator;
  Json::sax_parse(text, &validator, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

std::optional<std::uint64_t> whole_number(const Json& json) {
  if (json.is_number_unsigned()) return json.get<std::uint64_t>();
  const double number = json.is_number_float() ? json.get<double>() : -1;
  if (number < 0 || number > 0x1p53 || std::trunc(number) != number) return std::nullopt;
  return static_cast<std::uint64_t>(number);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLength = 80;
  return in_quotes(text.substr(0, kLength)) + (text.size() > kLength ? "..." : "");
}

}  // namespace glstatewatch::report
