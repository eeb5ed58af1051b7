#include "driver.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "glstate/context.hpp"
#include "quirks.hpp"
#include "trials.hpp"

namespace glstate::table {
namespace {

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
    const Indexing& indexing = kIndexings[setting.indexing];
    if (setting.spread == Spread::argument && !loaded(indexing.getter)) return {};
    Placement placement{setting.read, setting.write, 0, 1, 0, setting.words};
    for (const Row& row : setting.rows()) {
      if (!has(row)) continue;
      driver_.rows[number_of(row)] = true;
      placement.rows |= 1U << (number_of(row) - setting.first_row);
    }
    if (placement.rows == 0) return {};

    const bool indexed = setting.spread != Spread::none && driver_.has(indexing.limit_since) &&
                         driver_.has(indexing.since) && loaded(indexing.getter);
    if (indexed)
      placement.end = static_cast<std::uint16_t>(std::min<GLuint>(limit(setting.limit), UINT16_MAX));
    if (indexed && setting.spread == Spread::fan_out) {
      placement.read = indexing.read;
      placement.write = indexing.write;
    }
    if (setting.legacy_lacks_first && driver_.compatibility) placement.first = 1;
    placement.plain = setting.owner == Owner::context && setting.phase == Phase::plain &&
                      !setting.holds_names && !setting.paired &&
                      (setting.spread == Spread::none || setting.spread == Spread::fan_out);
    placement.read_first = setting.read;
    placement.write_all = setting.write;
    placement.send = setting.send();
    const Row& first = setting.rows().front();
    if (placement.plain && setting.can_send && first.getter == offsetof(Functions, IsEnabled))
      placement.capability = first.token_value;
    return placement;
  }

 private:
  [[nodiscard]] bool loaded(std::uint16_t function) const {
    return member_at<void*>(driver_.gl, function) != nullptr;
  }

  bool has(const Row& row) {
    const Gate& gate = kGates[row.gate];
    return driver_.has(gate.since) && loaded(row.getter) && !is_known_to_fail(driver_, row) &&
           (gate.limit == 0 || limit(gate.limit) > gate.limit_exceeds);
  }

  GLuint limit(GLenum token) {
    for (const auto& [known, value] : limits_) {
      if (known == token) return value;
    }
    return limits_.emplace_back(token, driver_.integer(token)).second;
  }

  Driver& driver_;
  std::vector<std::pair<GLenum, GLuint>> limits_;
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
    add(driver.indirect, placement.rows != setting.all_rows() || !setting.can_send);
  }
}

}  // namespace

bool Driver::has(const Since& since) const {
  if (since.compatibility && !es && !compatibility) return false;
  const Offer& offer = kOffers[since.offer];
  const int first = es ? offer.es : offer.gl;
  return (first != 0 && version >= first) ||
         holds_for_any(offer.extensions.view(), [&](auto flag) { return member_at<int>(gl, flag) != 0; });
}

void Driver::place(SettingNumber number) { placements[number] = Placer(*this).place(kSettings[number]); }

void Driver::drop(SettingNumber number) {
  placements[number] = {};
  for (const Row& row : kSettings[number].rows()) rows[number_of(row)] = false;
  rejected.push_back(number);
  sort_into_sets(*this);
}

bool Driver::read_version() {
  const auto* text = reinterpret_cast<const char*>(gl.GetString(GL_VERSION));
  if (text == nullptr) return false;
  es = has_prefix(text, "OpenGL ES");
  const char* number = std::strpbrk(text, "0123456789");
  if (number == nullptr || number[0] < '2' || number[1] != '.' || number[2] < '0' || number[2] > '9')
    return false;
  version = ((number[0] - '0') * 10) + (number[2] - '0');
  angle = es && std::strstr(text, "(ANGLE") != nullptr;
  hides_pipeline = es && version < 31 && (angle || std::strstr(text, "Mesa") != nullptr);
  return true;
}

void Driver::read_profile() { compatibility = is_compatibility(*this); }

void Driver::survey(Trials allowed) {
  trials = allowed;
  choose_aliases(*this);
  const Silence silence(*this, trials == Trials::discreet);
  Placer placer(*this);
  for (std::size_t number = 0; number < kAllSettings; ++number)
    placements[number] = placer.place(kSettings[number]);
  sort_into_sets(*this);
  reads_current_values_freely = es || compatibility;
  if (trials != Trials::none) drop_what_is_rejected(*this, silence);
}

}  // namespace glstate::table

namespace glstate {

void Context::load(void* loader, Function (*look_up)(void*, const char*)) {
  // std::make_shared would add a unique symbol, with which a shared library cannot be unloaded.
  auto driver = std::make_unique<table::Driver>();
  driver->load_needed(look_up, loader, table::Trials::discreet);
  driver_ = std::move(driver);
}

bool Context::valid() const { return driver_->version != 0; }

Result Context::status() const {
  return driver_->missing && !valid() ? Result{Problem::no_context, {}, {}} : driver_->missing;
}

unsigned Context::count(Id id) const {
  return driver_->has(id) ? driver_->placements[table::setting_of(id)].end : 0;
}

}  // namespace glstate
