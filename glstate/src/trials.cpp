#include "trials.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "access.hpp"

namespace glstate::table {
namespace {

// There are no more kinds, and some drivers never stop reporting a lost context.
constexpr int kMostErrors = 8;

// Not behind the callback's pointer, since a driver may deliver a message late.
std::atomic<unsigned> errors_heard;

void GLSTATE_GL_CALL hear(GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar*, const void*) {
  if (type == GL_DEBUG_TYPE_ERROR) ++errors_heard;
}

void take_errors(const Driver& driver, std::vector<GLenum>& errors) {
  for (int i = 0; i < kMostErrors; ++i) {
    const GLenum error = driver.gl.GetError();
    if (error == GL_NO_ERROR) return;
    errors.push_back(error);
  }
}

// The other errors cannot be had without side effects, so an invalid operation stands for them.
void raise_error(const Driver& driver, GLenum error) {
  if (error == GL_INVALID_ENUM) return driver.gl.DepthFunc(GL_NONE);
  if (error == GL_INVALID_VALUE) return driver.gl.DeleteTextures(-1, nullptr);
  if (error == GL_CONTEXT_LOST) return;
  // No program has this many uniforms, and with no program the error is the same.
  driver.gl.Uniform1i(INT32_MAX, 0);
}

// False if the getter left its output untouched, as one that fails does.
bool try_getters(const Driver& driver, SettingNumber number) {
  const Setting& setting = kSettings[number];
  const Placement& placement = driver.placements[number];
  if (placement.rows == 0) return true;
  if (placement.end == 0) return false;
  const GLenum target = setting.owner == Owner::texture ? GL_TEXTURE_2D : GL_ARRAY_BUFFER;
  const bool has_targets = setting.owner == Owner::texture || setting.owner == Owner::buffer;
  const GLuint object = bound_object(driver, setting.owner, has_targets ? target : 0);
  const ObjectScope scope(driver, setting.owner, object, has_targets ? target : 0);
  if (scope.problem() != Problem::none) return true;

  constexpr Word kUntouched = 0xA5C3E1F7;
  Units units(driver);
  units.select(setting.spread, placement.first);
  const auto writes_output = [&](Reader read) {
    alignas(8) std::array<Word, kMostWords> words{kUntouched};
    read(driver, scope.place(placement.first), words.data());
    return words[0] != kUntouched;
  };
  return writes_output(placement.read) &&
         (placement.read_first == placement.read || writes_output(placement.read_first));
}

bool is_suspect(const Driver& driver, const Silence& silence) {
  for (SettingNumber number = 0; number < kAllSettings; ++number) {
    if (!try_getters(driver, number)) return true;
  }
  return silence.heard_an_error();
}

// A sampler has the parameters of a texture, and none may be bound to try them on.
void drop_for_samplers(Driver& driver, const Row& of_texture) {
  for (const Row& row : kRows) {
    if (kSettings[row.setting].owner == Owner::sampler && row.token_value == of_texture.token_value &&
        driver.has_row(number_of(row)))
      driver.drop(row.setting);
  }
}

// The specification forbids it, but it spares drivers that allow it a vertex array for each read.
void try_current_values(Driver& driver, ErrorsSetAside& errors) {
  if (driver.reads_current_values_freely || driver.integer(GL_VERTEX_ARRAY_BINDING) != 0) return;
  std::array<GLfloat, 4> value{};
  driver.gl.GetVertexAttribfv(1, GL_CURRENT_VERTEX_ATTRIB, value.data());
  driver.reads_current_values_freely = !errors.rejected();
}

}  // namespace

Silence::Silence(const Driver& driver, bool listens) : driver_(driver), errors_before_(errors_heard) {
  const Functions& gl = driver.gl;
  if (driver.trials == Trials::none || !driver.has(kSettings[setting_of(Id::debug_callback_function)].since))
    return;
  gl.GetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback_);
  if (callback_ == this) return;
  gl.GetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &user_data_);
  gl.DebugMessageCallback(hear, nullptr);
  turned_on_ = listens && driver.has(kSettings[setting_of(Id::debug_output)].since) &&
               !driver.compiling_list() && gl.IsEnabled(GL_DEBUG_OUTPUT) == GL_FALSE;
  if (turned_on_) gl.Enable(GL_DEBUG_OUTPUT);
}

Silence::~Silence() {
  if (turned_on_) driver_.gl.Disable(GL_DEBUG_OUTPUT);
  if (callback_ != this)
    driver_.gl.DebugMessageCallback(reinterpret_cast<GLDEBUGPROC>(callback_), user_data_);
}

bool Silence::heard_an_error() const { return errors_heard != errors_before_; }

ErrorsSetAside::ErrorsSetAside(const Driver& driver) : driver_(driver) { take_errors(driver, pending_); }

ErrorsSetAside::~ErrorsSetAside() {
  for (const GLenum error : pending_) raise_error(driver_, error);
}

bool ErrorsSetAside::rejected() {
  const std::size_t known = own_.size();
  take_errors(driver_, own_);
  return own_.size() != known && own_.back() != GL_CONTEXT_LOST;
}

void ErrorsSetAside::discard_those_raised_here() {
  erase_where(pending_, [&](GLenum error) { return std::count(own_.begin(), own_.end(), error) != 0; });
}

void drop_what_is_rejected(Driver& driver, const Silence& silence) {
  if (driver.compiling_list() || (driver.trials == Trials::discreet && !is_suspect(driver, silence))) return;
  ErrorsSetAside errors(driver);
  if (driver.trials == Trials::free) try_current_values(driver, errors);
  for (SettingNumber number = 0; number < kAllSettings; ++number) {
    if (driver.placements[number].rows == 0) continue;
    driver.place(number);
    try_getters(driver, number);
    if (!errors.rejected()) continue;
    driver.drop(number);
    if (kSettings[number].owner == Owner::texture)
      drop_for_samplers(driver, kSettings[number].rows().front());
  }
  if (!driver.rejected.empty()) errors.discard_those_raised_here();
}

}  // namespace glstate::table
