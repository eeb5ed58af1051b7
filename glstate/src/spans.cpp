#include "spans.hpp"

#include <array>
#include <utility>

#include "access.hpp"
#include "irregular.hpp"
#include "rows.hpp"

namespace glstate::table {
namespace {

GLuint& object_of(detail::BoundObjects& objects, Owner owner) {
  return objects[static_cast<std::size_t>(owner)];
}
GLuint object_of(const detail::BoundObjects& objects, Owner owner) {
  return objects[static_cast<std::size_t>(owner)];
}

std::size_t size_of(const Span& span, const Placement& placement) {
  return static_cast<std::size_t>(span.end - span.first) * placement.words;
}

// State per texture unit is visited unit by unit, since selecting a unit costs as much as reading it.
class UnitSpans {
 public:
  struct Cursor {
    Reader read;
    std::uint32_t offset;
    GLenum binding;  // The token, if it is one.
    SettingNumber setting;
    std::uint16_t words;
    std::uint16_t end;
  };

  // One range narrows them all, so they start at the same unit.
  void add(const Span& span, const Placement& placement) {
    first_ = span.first;
    const Setting& setting = kSettings[span.setting];
    const GLenum binding = setting.holds_names ? setting.rows().front().token_value : 0;
    cursors_[count_++] = {placement.read, span.offset, binding, span.setting, placement.words, span.end};
  }

  // Calls `visit(cursor, unit)` with the unit selected, and forgets the spans.
  template <class Visit>
  void drain(const Driver& driver, Visit visit) {
    if (count_ == 0) return;
    Units units(driver);
    Cursor* const begin = cursors_.data();
    Cursor* end = begin + std::exchange(count_, 0);
    for (GLuint unit = first_; end != begin;) {
      const auto ends_sooner = [](const Cursor& one, const Cursor& other) { return one.end < other.end; };
      for (const GLuint stop = std::min_element(begin, end, ends_sooner)->end; unit < stop; ++unit) {
        units.select(Spread::active_unit, unit);
        for (Cursor* cursor = begin; cursor != end; ++cursor) {
          visit(*cursor, unit);
          cursor->offset += cursor->words;
        }
      }
      end = std::remove_if(begin, end, [&](const Cursor& each) { return each.end == unit; });
    }
  }

 private:
  std::array<Cursor, kUnitSettings> cursors_;
  std::uint32_t count_ = 0;
  GLuint first_ = 0;
};

class SpanReader {
 public:
  SpanReader(const Driver& driver, const Selection& selection, View<Word> words,
             detail::BoundObjects& objects)
      : driver_(driver), selection_(selection), words_(words), objects_(objects) {
    objects = {0, kNoObject, kNoObject, kNoObject, kNoObject};
  }

  // Returns the end of the setting's words, or null if they do not fit.
  [[gnu::noinline]] Word* read(SettingNumber number, Word* out) {
    const Placement& placement = driver_.placements[number];
    const Span span = span_of(driver_, selection_, number, out - words_.data());
    const std::size_t size = size_of(span, placement);
    if (span.offset + size > words_.size()) return nullptr;
    if (size == 0) return out;

    const Setting& setting = kSettings[number];
    if (number == setting_of(Id::attrib_stack_depth)) {
      is_readable(Owner::framebuffer);
      is_readable(Owner::read_framebuffer);
    }
    if (setting.spread == Spread::active_unit) {
      per_unit_.add(span, placement);
    } else if (!is_readable(setting.owner)) {
      std::fill_n(out, size, 0);
    } else if (setting.spread == Spread::client_unit) {
      Units units(driver_);
      for (GLuint index = span.first; index < span.end; ++index) {
        units.select(setting.spread, index);
        placement.read(driver_, {index}, out + (std::size_t{index - span.first} * placement.words));
      }
    } else {
      const irregular::SomeVertexArray array(driver_, number == setting_of(Id::current_vertex_attrib));
      read_run(placement.read, span.first, span.end, placement.words, out);
    }
    return out + size;
  }

  void finish() {
    // Most of a full capture is the bindings of units, so these go without their reader.
    per_unit_.drain(driver_, [&driver = driver_, get = driver_.gl.GetIntegerv, words = words_.data()](
                                 const UnitSpans::Cursor& at, GLuint unit) {
      Word* out = words + at.offset;
      at.binding != 0 ? get(at.binding, reinterpret_cast<GLint*>(out)) : at.read(driver, {unit}, out);
    });
  }

 private:
  void read_run(Reader read_one, GLuint index, GLuint end, std::size_t words, Word* out) const {
    for (; index < end; ++index, out += words) read_one(driver_, {index}, out);
  }

  // Notes which object is bound. The core profile has no vertex array 0.
  bool is_readable(Owner owner) {
    GLuint& object = object_of(objects_, owner);
    if (object != kNoObject) return true;
    const GLuint name = bound_object(driver_, owner);
    if (owner == Owner::vertex_array && name == 0 && !driver_.es && !driver_.compatibility) return false;
    object = name;
    return true;
  }

  const Driver& driver_;
  const Selection& selection_;
  View<Word> words_;
  detail::BoundObjects& objects_;
  UnitSpans per_unit_;
};

class SpanWriter {
 public:
  SpanWriter(const Driver& driver, const Selection& selection, const Word* words,
             const detail::BoundObjects& objects, Writing writing, std::vector<Result>* failures)
      : driver_(driver),
        selection_(selection),
        words_(words),
        objects_(objects),
        writing_(writing),
        failures_(failures) {}

  // Returns the end of the setting's words.
  [[gnu::noinline]] const Word* write(SettingNumber number, const Word* wanted) {
    const Placement& placement = driver_.placements[number];
    const Setting& setting = kSettings[number];
    const Span span = span_of(driver_, selection_, number, wanted - words_);
    if (span.first == span.end) return wanted;
    if (placement.plain) {
      write_plain(span, placement);
    } else if (setting.spread == Spread::active_unit) {
      per_unit_.add(span, placement);
    } else {
      if (setting.phase > Phase::plain) finish();
      if (number == setting_of(Id::attrib_stack_depth)) {
        pop_attributes(span);
      } else if (setting.owner == Owner::context && setting.spread == Spread::none) {
        write_one(number, 0, span.offset);
      } else if (object_of(objects_, setting.owner) != kNoObject) {
        write_each(span);
      }
    }
    return wanted + size_of(span, placement);
  }

  void finish() {
    per_unit_.drain(
        driver_, [&](const UnitSpans::Cursor& at, GLuint unit) { write_one(at.setting, unit, at.offset); });
  }

 private:
  // One call does for all indices where they are to be alike.
  void write_plain(const Span& span, const Placement& placement) {
    const Word* wanted = words_ + span.offset;
    const bool alike =
        same_words(wanted, wanted + placement.words, size_of(span, placement) - placement.words);
    if (alike) {
      if (writing_ == Writing::plain_state_unread || differs(span, placement))
        note(placement.write_all(driver_, {}, wanted), span.setting, 0);
    } else if (writing_ == Writing::what_differs) {
      write_each(span);
    } else {
      for (GLuint index = 0; index < span.end; ++index, wanted += placement.words)
        placement.write(driver_, {index}, wanted);
    }
  }

  [[nodiscard]] bool differs(const Span& span, const Placement& placement) const {
    alignas(8) std::array<Word, kMostWords> now;
    for (GLuint index = 0; index < span.end; ++index) {
      placement.read(driver_, {index}, now.data());
      if (!same_words(now.data(), words_ + span.offset, placement.words)) return true;
    }
    return false;
  }

  // glPopAttrib gives the draw and read buffers to whichever framebuffers are bound, where they may be
  // illegal. An SDK pushes before it binds its own, so the saved ones are the likeliest owners.
  void pop_attributes(const Span& span) {
    if (driver_.integer(GL_ATTRIB_STACK_DEPTH) == words_[span.offset]) return;
    const ObjectScope draw(driver_, Owner::framebuffer, object_of(objects_, Owner::framebuffer));
    const ObjectScope read(driver_, Owner::read_framebuffer, object_of(objects_, Owner::read_framebuffer));
    write_one(span.setting, 0, span.offset);
  }

  void write_each(const Span& span) {
    const Setting& setting = kSettings[span.setting];
    const ObjectScope scope(driver_, setting.owner, object_of(objects_, setting.owner));
    // The loss of the object is told once, for its binding.
    if (scope.problem() == Problem::deleted_name) return;
    if (scope.problem() != Problem::none) return note(scope.problem(), span.setting, 0);
    if (would_resume_blindly(span)) return note(Problem::blocked, span.setting, 0);
    const irregular::SomeVertexArray array(driver_, span.setting == setting_of(Id::current_vertex_attrib));
    Units units(driver_);
    for (GLuint index = span.first; index < span.end; ++index) {
      units.select(setting.spread, index);
      write_one(span.setting, index, span.offset + (std::size_t{index - span.first} * setting.words));
    }
  }

  void write_one(SettingNumber setting, GLuint index, std::size_t offset) {
    const Problem problem = write_if_different(driver_, setting, {index}, words_ + offset);
    if (setting == setting_of(Id::current_program)) has_own_program_ = problem == Problem::none;
    note(problem, setting, index);
  }

  // Feedback resumes only with the program that began it, and GL does not tell which that was.
  [[nodiscard]] bool would_resume_blindly(const Span& span) const {
    return span.setting == setting_of(Id::transform_feedback_paused) && !has_own_program_ &&
           words_[span.offset] == 0 && driver_.integer(GL_TRANSFORM_FEEDBACK_PAUSED) != 0;
  }

  void note(Problem problem, SettingNumber number, GLuint index) const {
    table::note(failures_, problem, number, index);
  }

  const Driver& driver_;
  const Selection& selection_;
  const Word* words_;
  const detail::BoundObjects& objects_;
  Writing writing_;
  std::vector<Result>* failures_;
  bool has_own_program_ = false;
  UnitSpans per_unit_;
};

}  // namespace

Result failure_of(Problem problem, SettingNumber number, GLuint index) {
  const Setting& setting = kSettings[number];
  const Row* name = setting.name_row();
  const bool of_name = problem == Problem::deleted_name && name != nullptr;
  return {problem, static_cast<Id>(of_name ? number_of(*name) : setting.first_row),
          setting.spread == Spread::none ? Index() : index};
}

// Both loops deal with single settings themselves and call out for the rest.
bool read_spans(const Driver& driver, const Selection& selection, View<Word> words,
                detail::BoundObjects& objects) {
  if (words.empty()) return count_words(driver, selection) == 0;
  SpanReader reader(driver, selection, words, objects);
  Word* out = words.data();
  const Word* const end = out + words.size();
  const bool fits = for_each_setting(driver, selection, [&](std::size_t number, bool single) {
    if (!single) return (out = reader.read(static_cast<SettingNumber>(number), out)) != nullptr;
    const Placement& placement = driver.placements[number];
    if (end - out < placement.words) return false;
    placement.read_first(driver, {}, std::exchange(out, out + placement.words));
    return true;
  });
  if (fits) reader.finish();
  return fits;
}

void write_spans(const Driver& driver, const Selection& selection, const Word* words,
                 const detail::BoundObjects& objects, Writing writing, std::vector<Result>* failures) {
  if (!selection.contains(Id::list_index) && driver.compiling_list())
    return note(failures, Problem::list_open, setting_of(Id::list_index));
  SpanWriter writer(driver, selection, words, objects, writing, failures);
  for_each_setting(driver, selection, [&](std::size_t number, bool single) {
    if (single && writing == Writing::plain_state_unread) {
      const Placement& placement = driver.placements[number];
      placement.overwrite(driver, std::exchange(words, words + placement.words));
    } else {
      words = writer.write(static_cast<SettingNumber>(number), words);
    }
    return true;
  });
  writer.finish();
}

}  // namespace glstate::table
