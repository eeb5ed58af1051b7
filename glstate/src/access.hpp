// Reaching state that lies behind a selector or a binding, and leaving both as they were.
#pragma once

#include <array>

#include "driver.hpp"
#include "rows.hpp"

namespace glstate::table {

// Whether the name is that of a live object. A name that was generated but never bound is not.
bool exists(const Driver& driver, ObjectType type, std::uint64_t name);

ObjectType type_of(Owner owner);

// The object of this kind that is bound. Textures and buffers need the target; a texture's is on the active
// unit.
GLuint bound_object(const Driver& driver, Owner owner, GLenum target = 0);

// The token that gets what is bound to a target, or 0 if the context has no such target.
GLenum binding_of(const Driver& driver, Owner owner, GLenum target);

inline bool lacks_vertex_array(const Driver& driver) {
  return !driver.es && !driver.compatibility && driver.integer(GL_VERTEX_ARRAY_BINDING) == 0;
}

// Selects texture units on demand, and puts the selectors back when it ends.
class Units {
 public:
  explicit Units(const Driver& driver) : driver_(driver) {}
  Units(const Units&) = delete;
  Units& operator=(const Units&) = delete;
  ~Units() { put_back(); }

  void select(Spread spread, GLuint index) {
    if (spread == Spread::active_unit) choose(server_, GL_ACTIVE_TEXTURE, driver_.gl.ActiveTexture, index);
    if (spread == Spread::client_unit)
      choose(client_, GL_CLIENT_ACTIVE_TEXTURE, driver_.gl.ClientActiveTexture, index);
  }

  // Also right for reading a selector itself.
  void select(const Setting& setting, GLuint index) {
    setting.phase == Phase::selectors ? put_back() : select(setting.spread, index);
  }

  // The unit that the program has selected.
  GLuint active(Spread spread) {
    return spread == Spread::active_unit ? original(server_, GL_ACTIVE_TEXTURE)
                                         : original(client_, GL_CLIENT_ACTIVE_TEXTURE);
  }

  void put_back() {
    if (server_.selected != server_.original) driver_.gl.ActiveTexture(server_.original);
    if (client_.selected != client_.original) driver_.gl.ClientActiveTexture(client_.original);
    server_ = client_ = {};
  }

 private:
  struct Selector {
    GLenum original = 0;
    GLenum selected = 0;
  };

  GLuint original(Selector& selector, GLenum token) const {
    if (selector.original == 0) selector.original = selector.selected = driver_.integer(token);
    return selector.original - GL_TEXTURE0;
  }

  void choose(Selector& selector, GLenum token, void(GLSTATE_GL_CALL* set)(GLenum), GLuint index) const {
    original(selector, token);
    if (selector.selected != GL_TEXTURE0 + index) set(selector.selected = GL_TEXTURE0 + index);
  }

  const Driver& driver_;
  Selector server_;
  Selector client_;
};

// Makes an object's state readable and writable for a scope, by binding it if need be.
class ObjectScope {
 public:
  ObjectScope(const Driver& driver, Owner owner, GLuint name, GLenum target = 0)
      : driver_(driver), owner_(owner), name_(name), target_(target) {
    if (owner != Owner::context) reach();
  }
  ObjectScope(const ObjectScope&) = delete;
  ObjectScope& operator=(const ObjectScope&) = delete;
  ~ObjectScope() {
    if (rebound_) bind(previous_);
  }

  // Problem::none if the object can be used, and Problem::blocked if binding it now would do harm.
  [[nodiscard]] Problem problem() const { return problem_; }
  [[nodiscard]] Place place(GLuint index) const { return {index, name_, target_}; }

 private:
  void reach();
  void bind(GLuint name) const;

  const Driver& driver_;
  Owner owner_;
  GLuint name_;
  GLenum target_;
  GLuint previous_ = 0;
  bool rebound_ = false;
  Problem problem_ = Problem::none;
};

// Whether transform feedback is capturing, which forbids some changes.
bool is_capturing(const Driver& driver);

// Whether binding another framebuffer would end or spoil what is being drawn into this one.
bool is_framebuffer_pinned(const Driver& driver);

// Writes one instance of a setting. A deleted name is written as 0, which is what GL leaves.
Problem write_live_names(const Driver& driver, SettingNumber number, Place place, const Word* wanted);

// The same, if it differs.
inline Problem write_if_different(const Driver& driver, SettingNumber number, Place place,
                                  const Word* wanted) {
  const Placement& placement = driver.placements[number];
  alignas(8) std::array<Word, kMostWords> now;
  placement.read(driver, place, now.data());
  return same_words(now.data(), wanted, placement.words) ? Problem::none
                                                         : write_live_names(driver, number, place, wanted);
}

// The same, and Problem::none only if the driver then gives the wanted value. Where a setting fans out, put
// back every index, in order.
Problem put_back(const Driver& driver, SettingNumber number, Place place, const Word* wanted);

}  // namespace glstate::table
