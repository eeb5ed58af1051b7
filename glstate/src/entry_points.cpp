// The library's own loader. glad's takes 2,000 functions, and alone is larger than all the rest.
#include "entry_points.hpp"

#include <cstring>
#include <string_view>

#include "driver.hpp"
#include "quirks.hpp"

namespace glstate::table {
namespace {

template <class Member>
void set_member(Functions& gl, std::uint16_t offset, Member value) {
  std::memcpy(reinterpret_cast<char*>(&gl) + offset, static_cast<const void*>(&value), sizeof value);
}

class EntryPointLoader {
 public:
  EntryPointLoader(Driver& driver, LookUp look_up, void* loader)
      : driver_(driver), gl_(driver.gl), look_up_(look_up), loader_(loader) {}

  // False if the context cannot be used.
  bool load() {
    if (!load_first(offsetof(Functions, GetString))) return false;
    if (!driver_.read_version()) return false;
    if (!load_first(offsetof(Functions, GetIntegerv))) return false;
    if (driver_.version >= 30 && !load_first(offsetof(Functions, GetStringi))) return false;
    offer("");
    read_extensions();
    for (const EntryPoint& entry : kEntryPoints) {
      if (is_offered(entry) && !is_loaded(entry)) load(entry);
    }
    driver_.read_profile();
    correct_extensions(driver_);
    return check_needs(false) && check_needs(true);
  }

 private:
  [[nodiscard]] bool is_offered(const EntryPoint& entry) const {
    return member_at<int>(gl_, kProviders[entry.provider].flag) != 0;
  }

  [[nodiscard]] bool is_loaded(const EntryPoint& entry) const {
    return member_at<AnyFunction>(gl_, entry.member) != nullptr;
  }

  void load(const EntryPoint& entry) {
    set_member(gl_, entry.member, look_up_(loader_, kEntryNames + entry.name));
  }

  void note_missing(const EntryPoint& entry) {
    if (driver_.missing) driver_.missing = {Problem::missing_function, {}, entry.name};
  }

  // For the functions that say which others there are.
  bool load_first(std::size_t member) {
    const EntryPoint* entry = kEntryPoints.begin();
    while (entry->member != member) ++entry;
    load(*entry);
    if (!is_loaded(*entry)) note_missing(*entry);
    return is_loaded(*entry);
  }

  void offer(std::string_view name) {
    for (const Provider& provider : kProviders) {
      const int first = driver_.es ? provider.es : provider.gl;
      if (first != 0 && driver_.version >= first && name == kEntryNames + provider.name)
        set_member(gl_, provider.flag, 1);
    }
  }

  // Takes names with spaces between them.
  void offer_extensions(const GLubyte* names) {
    for (const char* name = reinterpret_cast<const char*>(names); name != nullptr && *name != '\0';) {
      const std::size_t length = std::strcspn(name, " ");
      if (has_prefix({name, length}, "GL_")) offer({name + 3, length - 3});
      name += length + std::strspn(name + length, " ");
    }
  }

  void read_extensions() {
    if (driver_.version < 30) return offer_extensions(gl_.GetString(GL_EXTENSIONS));
    const GLuint count = driver_.integer(GL_NUM_EXTENSIONS);
    for (GLuint index = 0; index < count; ++index) offer_extensions(gl_.GetStringi(GL_EXTENSIONS, index));
  }

  // An extension that lacks a function counts as absent. A version that does is of no use.
  bool check_needs(bool of_extensions) {
    const unsigned profile = driver_.es ? kInEs : driver_.compatibility ? kInCompatibility : kInCore;
    for (const EntryPoint& entry : kEntryPoints) {
      const Provider& provider = kProviders[entry.provider];
      const bool is_extension = kEntryNames[provider.name] != '\0';
      if (is_extension != of_extensions || (entry.needed & profile) == 0 || !is_offered(entry) ||
          is_loaded(entry))
        continue;
      note_missing(entry);
      if (!is_extension) return false;
      set_member(gl_, provider.flag, 0);
    }
    return true;
  }

  Driver& driver_;
  Functions& gl_;
  LookUp look_up_;
  void* loader_;
};

}  // namespace

void Driver::load_needed(LookUp look_up, void* loader, Trials allowed) {
  if (EntryPointLoader(*this, look_up, loader).load()) return survey(allowed);
  version = 0;
  compatibility = false;
}

}  // namespace glstate::table
