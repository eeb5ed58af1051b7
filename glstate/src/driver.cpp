#include "driver.hpp"

#include <algorithm>
#include <map>

#include "glstate/context.hpp"
#include "quirks.hpp"
#include "trials.hpp"

namespace glstate::table {
namespace {

template <class Member>
Member member_at(const GladGLContext& gl, std::uint16_t offset) {
  return load<Member>(reinterpret_cast<const Word*>(reinterpret_cast<const char*>(&gl) + offset));
}

bool is_compatibility(const Driver& driver) {
  if (driver.es) return false;
  if (driver.version < 30) return true;
  if (driver.version == 30)
    return (driver.integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT) == 0;
  if (driver.version == 31) return driver.gl.ARB_compatibility != 0;
  return (driver.integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) == 0;
}

class Placer {
 public:
  explicit Placer(Driver& driver) : driver_(driver) {}

  Placement place(const Setting& setting) {
    if (!driver_.has(setting.since) || (setting.needs_hooks && driver_.hooked.inside_begin == nullptr))
      return {};
    if (setting.spread == Spread::argument && !loaded(setting.indexed_getter)) return {};
    Placement placement{setting.read, setting.write, 0, 1, 0, setting.words};
    for (const Row& row : setting.rows()) {
      if (!has(row)) continue;
      driver_.rows[number_of(row)] = true;
      placement.rows |= 1U << (number_of(row) - setting.first_row);
    }
    if (placement.rows == 0) return {};

    const bool indexed = setting.spread != Spread::none && driver_.has(setting.limit_since) &&
                         driver_.has(setting.indexed_since) && loaded(setting.indexed_getter);
    if (indexed)
      placement.end = static_cast<std::uint16_t>(std::min<GLuint>(limit(setting.limit), UINT16_MAX));
    if (indexed && setting.spread == Spread::fan_out) {
      placement.read = setting.read_index;
      placement.write = setting.write_index;
    }
    if (setting.legacy_lacks_first && driver_.compatibility) placement.first = 1;
    placement.plain = setting.owner == Owner::context && setting.phase == Phase::plain &&
                      !setting.holds_names && !setting.paired &&
                      (setting.spread == Spread::none || setting.spread == Spread::fan_out);
    placement.read_first = setting.read;
    placement.write_all = setting.write;
    placement.send = setting.send;
    const Row& first = setting.rows().front();
    if (placement.plain && setting.send != nullptr && first.getter == offsetof(GladGLContext, IsEnabled))
      placement.capability = first.token_value;
    return placement;
  }

 private:
  [[nodiscard]] bool loaded(std::uint16_t function) const {
    return member_at<void*>(driver_.gl, function) != nullptr;
  }

  bool has(const Row& row) {
    return driver_.has(row.since) && loaded(row.getter) && !is_known_to_fail(driver_, row) &&
           (row.limit == 0 || limit(row.limit) > row.limit_exceeds);
  }

  GLuint limit(GLenum token) {
    const auto [known, is_new] = limits_.try_emplace(token);
    if (is_new) known->second = driver_.integer(token);
    return known->second;
  }

  Driver& driver_;
  std::map<GLenum, GLuint> limits_;
};

void sort_into_sets(Driver& driver) {
  driver.present = driver.plain = driver.plain_and_single = {};
  driver.involved = driver.involved_at_first = driver.indirect = {};
  for (std::size_t number = 0; number < detail::kSettingCount; ++number) {
    const Placement& placement = driver.placements[number];
    const Setting& setting = kSettings[number];
    const auto add = [&](detail::SettingBits& set, bool belongs) {
      set[number / 64] |= std::uint64_t{belongs} << (number % 64);
    };
    add(driver.present, placement.end != 0);
    add(driver.plain, placement.plain);
    add(driver.plain_and_single, placement.plain && placement.end == 1);
    const bool lone = setting.owner == Owner::context && setting.spread == Spread::none && !setting.paired;
    add(driver.involved, placement.end != 0 && !lone && !(placement.plain && placement.end == 1));
    add(driver.involved_at_first, placement.end != 0 && !lone && !placement.plain);
    add(driver.indirect, placement.rows != setting.all_rows() || setting.send == nullptr);
  }
}

}  // namespace

bool Driver::has(const Since& since) const {
  if (since.compatibility && !es && !compatibility) return false;
  const int first = es ? since.es : since.gl;
  return (first != 0 && version >= first) || std::ranges::any_of(since.extensions.view(), [&](auto flag) {
           return member_at<int>(gl, flag) != 0;
         });
}

void Driver::place(SettingNumber number) { placements[number] = Placer(*this).place(kSettings[number]); }

void Driver::drop(SettingNumber number) {
  placements[number] = {};
  for (const Row& row : kSettings[number].rows()) rows[number_of(row)] = false;
  rejected.push_back(number);
  sort_into_sets(*this);
}

void Driver::load(GLADuserptrloadfunc look_up, void* loader, Hooked known, Trials allowed) {
  hooked = known;
  trials = allowed;
  const auto get_string = reinterpret_cast<PFNGLGETSTRINGPROC>(look_up(loader, "glGetString"));
  const auto* text = get_string == nullptr ? nullptr : reinterpret_cast<const char*>(get_string(GL_VERSION));
  if (text == nullptr) return;
  es = std::string_view(text).starts_with("OpenGL ES");
  const int loaded = (es ? gladLoadGLES2ContextUserPtr : gladLoadGLContextUserPtr)(&gl, look_up, loader);
  if (GLAD_VERSION_MAJOR(loaded) < 2) return;
  version = (GLAD_VERSION_MAJOR(loaded) * 10) + GLAD_VERSION_MINOR(loaded);
  compatibility = is_compatibility(*this);
  angle = es && std::string_view(text).find("(ANGLE") != std::string_view::npos;
  hides_pipeline =
      es && version < 31 && (angle || std::string_view(text).find("Mesa") != std::string_view::npos);
  correct_extensions(*this);
  choose_aliases(*this);
  const Silence silence(*this, trials == Trials::discreet);
  Placer placer(*this);
  std::ranges::transform(kSettings, placements.begin(),
                         [&](const Setting& each) { return placer.place(each); });
  sort_into_sets(*this);
  reads_current_values_freely = es || compatibility;
  if (trials != Trials::none) drop_what_is_rejected(*this, silence);
}

}  // namespace glstate::table

namespace glstate {

void Context::load(void* loader, Function (*look_up)(void*, const char*)) {
  auto driver = std::make_shared<table::Driver>();
  driver->load(look_up, loader, {}, table::Trials::discreet);
  driver_ = std::move(driver);
}

bool Context::valid() const { return driver_->version != 0; }

unsigned Context::count(Id id) const {
  return driver_->has(id) ? driver_->placements[table::setting_of(id)].end : 0;
}

}  // namespace glstate
