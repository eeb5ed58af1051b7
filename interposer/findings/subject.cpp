#include "findings/subject.hpp"

#include <fmt/core.h>

#include <charconv>

#include "contexts/labels.hpp"
#include "report/text.hpp"
#include "rows.hpp"
#include "token_names.hpp"

namespace glstatewatch {
namespace {

using glstate::Type;

// The double nearest to a float's shortest digits, so that 0.2F does not print as 0.20000000298.
double widened(float number) {
  const std::string digits = to_string(glstate::Value(number));
  double wide = number;
  std::from_chars(digits.data(), digits.data() + digits.size(), wide);
  return wide;
}

report::Value value_of(const table::Row& row, const Word* words) {
  const glstate::Value value = decode(row, words);
  report::Value scalars;
  for (std::size_t i = 0; i < value.size(); ++i) {
    switch (row.type) {
      case Type::boolean:
        scalars.emplace_back(value.as<bool>(i));
        break;
      case Type::enumeration:
        scalars.emplace_back(table::token_name(value.as<Word>(i), row.token_group));
        break;
      case Type::real:
        scalars.emplace_back(widened(value.as<float>(i)));
        break;
      case Type::precise:
        scalars.emplace_back(value.as<double>(i));
        break;
      case Type::pointer:
        scalars.emplace_back(fmt::format("{:#x}", value.as<std::uint64_t>(i)));
        break;
      default:
        scalars.emplace_back(value.as<std::int64_t>(i));
    }
  }
  return scalars;
}

std::string label_in(const table::Driver& driver, const table::Row& row, const Word* words) {
  if (row.type != Type::object_name) return {};
  ObjectType type = row.refers_to;
  if (type == ObjectType::attachment)
    type = words[0] == GL_TEXTURE ? ObjectType::texture : ObjectType::renderbuffer;
  return report::valid_utf8(label_of(driver, type, words[row.offset]));
}

}  // namespace

bool is_initial(const Context& context, const Subject& subject, const Word* words) {
  const table::Row& row = subject.row;
  if (&row == &table::row_of(Id::viewport) || &row == &table::row_of(Id::scissor_box)) {
    return decode(row, words) == glstate::Value(context.first_viewport);
  }
  return is_default(context.gl(), row, subject.place.index, words);
}

void describe(report::Finding& finding, const Context& context, bool labelled, const Subject& subject,
              const Word* before, const Word* after) {
  const table::Row& row = subject.row;
  finding.state = row.token.view();
  finding.target = row.target.view();
  if (subject.setting().spread != table::Spread::none && subject.place.index != kEveryIndex)
    finding.index = subject.place.index;
  if (row.stream != 0) finding.index = row.stream;
  finding.before = value_of(row, before);
  if (after != nullptr) finding.after = value_of(row, after);
  const ObjectType type = type_of(subject.setting().owner);
  if (subject.in_object()) finding.object = {std::string(name_of(type)), subject.place.object, ""};
  if (!labelled) return;
  if (finding.object)
    finding.object->label = report::valid_utf8(label_of(context.gl(), type, subject.place.object));
  finding.before_label = label_in(context.gl(), row, before);
  if (after != nullptr) finding.after_label = label_in(context.gl(), row, after);
}

}  // namespace glstatewatch
