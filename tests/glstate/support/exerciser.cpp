// Reads and writes every setting that the library finds in a context, for test_registry.py.
#include <array>
#include <unordered_map>

#include "access.hpp"
#include "entry_points.hpp"
#include "rows.hpp"

using namespace glstate::table;

namespace {

// The loaders pass string literals, and asking the fake driver for each anew would take most of the test's
// time.
GLADapiproc look_up(void* loader, const char* name) {
  static std::unordered_map<const char*, GLADapiproc> known;
  GLADapiproc& function = known[name];
  if (function == nullptr) function = reinterpret_cast<GLADloadfunc>(loader)(name);
  return function;
}

// The fake driver's answers mean nothing, so it is not tried.
Driver loaded(GLADloadfunc loader) {
  static bool inside_begin = false;
  static GLuint conditional_query = 0;
  inside_begin = true;
  conditional_query = 1;
  Driver driver;
  driver.load(look_up, reinterpret_cast<void*>(loader), {&inside_begin, &conditional_query}, Trials::none);
  return driver;
}

// Returns whether the setting, if the context has it, could be written.
bool read_and_write(const Driver& driver, SettingNumber number) {
  const Setting& setting = kSettings[number];
  const Placement& placement = driver.placements[number];
  if (placement.end == 0 || (setting.owner == Owner::sampler && !driver.has(glstate::Id::sampler_binding)))
    return true;
  const bool has_objects = setting.owner >= Owner::texture || binding_of(driver, setting.owner, 0) != 0;
  const ObjectScope scope(driver, setting.owner, has_objects ? 2 : 0, GL_TEXTURE_2D);
  Units units(driver);
  units.select(setting.spread, placement.first);
  alignas(8) std::array<Word, kMostWords> words{};
  placement.read(driver, scope.place(placement.first), words.data());
  if (placement.write == nullptr) return true;

  words = {};
  for (const Row& row : setting.rows()) {
    if (driver.has_row(number_of(row))) put_default(driver, row, placement.first, words.data());
    if (row.refers_to != ObjectType::none && !setting.needs_hooks) exists(driver, row.refers_to, 1);
  }
  if (setting.spread == Spread::fan_out) {
    if (setting.write(driver, {}, words.data()) == glstate::Problem::no_setter) return false;
    alignas(8) std::array<Word, kMostWords> first{};
    setting.read(driver, {}, first.data());
  }
  return placement.write(driver, scope.place(placement.first), words.data()) != glstate::Problem::no_setter;
}

}  // namespace

// Returns a digit for each row of the table, which is 1 if the library finds it in the context.
extern "C" const char* rows_found(GLADloadfunc loader) {
  static std::string digits;
  digits.clear();
  for (const bool found : loaded(loader).rows) digits += found ? '1' : '0';
  return digits.c_str();
}

// Returns the tokens of the settings that had no setter.
extern "C" const char* exercise(GLADloadfunc loader) {
  static std::string refused;
  refused.clear();
  const Driver driver = loaded(loader);
  for (SettingNumber number = 0; number < kAllSettings; ++number) {
    if (!read_and_write(driver, number)) refused.append(kSettings[number].rows().front().token.view()) += ' ';
  }
  return refused.c_str();
}

// Returns what the library's own loader finds otherwise than glad does.
extern "C" const char* differences_from_glad(GLADloadfunc loader) {
  static std::string found;
  Driver glads;
  Driver own;
  glads.load(look_up, reinterpret_cast<void*>(loader), {}, Trials::none);
  own.load_needed(look_up, reinterpret_cast<void*>(loader), Trials::none);
  found = own.missing ? "" : own.missing.message();
  if (own.rows != glads.rows) found += " rows";
  for (const Provider& provider : kProviders) {
    if (member_at<int>(own.gl, provider.flag) != member_at<int>(glads.gl, provider.flag))
      found.append(" flag ").append(kEntryNames + provider.name);
  }
  for (const EntryPoint& entry : kEntryPoints) {
    if (member_at<AnyFunction>(own.gl, entry.member) != member_at<AnyFunction>(glads.gl, entry.member))
      found.append(" ").append(kEntryNames + entry.name);
  }
  return found.c_str();
}

// Returns the function that the library misses, or null, if the loader lacks this one under every suffix.
extern "C" const char* missed_without(GLADloadfunc loader, const char* stem) {
  static std::string_view lacking;
  lacking = stem;
  const auto look_up_others = [](void* given, const char* name) {
    const std::string_view whole = name;
    const bool withheld =
        whole.substr(0, whole.find_last_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") + 1) == lacking;
    return withheld ? nullptr : look_up(given, name);
  };
  Driver driver;
  driver.load_needed(look_up_others, reinterpret_cast<void*>(loader), Trials::none);
  return driver.missing.missing_function();
}
