#include "spans.hpp"

#include <array>
#include <utility>

#include "access.hpp"
#include "rows.hpp"

namespace glstate::table {
namespace {

// State per texture unit is visited unit by unit, since selecting a unit costs as much as reading it.
class UnitSpans {  // NOLINT(cppcoreguidelines-pro-type-member-init)
 public:
  void add(const Span& span) { spans_[count_++] = span; }

  // Calls `visit(setting, unit, offset)` with the unit selected, and forgets the spans.
  template <class Visit>
  void drain(const Driver& driver, Visit visit) {
    if (count_ == 0) return;
    Units units(driver);
    Span* end = spans_.data() + std::exchange(count_, 0);
    for (GLuint unit = std::ranges::min_element(spans_.data(), end, {}, &Span::first)->first;
         end != spans_.data(); ++unit) {
      units.select(Spread::active_unit, unit);
      bool finished_one = false;
      for (Span* span = spans_.data(); span != end; ++span) {
        if (unit < span->first) continue;
        visit(span->setting, unit, span->offset);
        span->offset += driver.placements[span->setting].words;
        finished_one |= unit + 1 == span->end;
      }
      if (finished_one)
        end = std::remove_if(spans_.data(), end, [&](const Span& each) { return each.end == unit + 1; });
    }
  }

 private:
  std::array<Span, kUnitSettings> spans_;
  std::size_t count_ = 0;
};

GLuint readable_object(const Driver& driver, Owner owner) {
  const GLuint name = bound_object(driver, owner);
  return owner == Owner::vertex_array && name == 0 && !driver.es && !driver.compatibility ? kNoObject : name;
}

class SpanWriter {
 public:
  SpanWriter(const Driver& driver, const Word* words, std::vector<Result>* failures)
      : driver_(driver), words_(words), failures_(failures) {}

  void write_unread(const Span& span, const Placement& placement) const {
    const Word* wanted = words_ + span.offset;
    if (all_alike(span, placement)) {
      kSettings[span.setting].write(driver_, {}, wanted);
      return;
    }
    for (GLuint index = 0; index < span.end; ++index, wanted += placement.words) {
      placement.write(driver_, {index}, wanted);
    }
  }

  void write_plain(const Span& span, const Placement& placement) {
    if (!all_alike(span, placement)) return write(span, 0);
    alignas(8) std::array<Word, kMostWords> now;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (GLuint index = 0; index < span.end; ++index) {
      placement.read(driver_, {index}, now.data());
      if (same_words(now.data(), words_ + span.offset, placement.words)) continue;
      return note(kSettings[span.setting].write(driver_, {}, words_ + span.offset), span.setting, 0);
    }
  }

  void write(const Span& span, GLuint object) {
    const Setting& setting = kSettings[span.setting];
    const ObjectScope scope(driver_, setting.owner, object);
    // The loss of the object is told once, for its binding.
    if (scope.problem() == Problem::deleted_name) return;
    if (scope.problem() != Problem::none) return note(scope.problem(), span.setting, 0);
    if (would_resume_blindly(span)) return note(Problem::blocked, span.setting, 0);
    Units units(driver_);
    for (GLuint index = span.first; index < span.end; ++index) {
      units.select(setting.spread, index);
      write_one(span.setting, index, span.offset + ((index - span.first) * setting.words));
    }
  }

  void write_one(SettingNumber setting, GLuint index, std::size_t offset) {
    const Problem problem = put_back(driver_, setting, {index}, words_ + offset);
    if (setting == setting_of(Id::current_program)) has_own_program_ = problem == Problem::none;
    note(problem, setting, index);
  }

 private:
  [[nodiscard]] bool all_alike(const Span& span, const Placement& placement) const {
    const Word* wanted = words_ + span.offset;
    return same_words(wanted, wanted + placement.words,
                      static_cast<std::size_t>(span.end - 1) * placement.words);
  }

  // Feedback resumes only with the program that began it, and GL does not tell which that was.
  [[nodiscard]] bool would_resume_blindly(const Span& span) const {
    return span.setting == setting_of(Id::transform_feedback_paused) && !has_own_program_ &&
           words_[span.offset] == 0 && driver_.integer(GL_TRANSFORM_FEEDBACK_PAUSED) != 0;
  }

  void note(Problem problem, SettingNumber number, GLuint index) const {
    if (problem == Problem::none || failures_ == nullptr) return;
    const Setting& setting = kSettings[number];
    const auto name = std::ranges::find(setting.rows(), Type::name, &Row::type);
    const bool of_name = problem == Problem::deleted_name && name != setting.rows().end();
    failures_->push_back({problem, static_cast<Id>(of_name ? number_of(*name) : setting.first_row),
                          setting.spread == Spread::none ? Index() : index});
  }

  const Driver& driver_;
  const Word* words_;
  std::vector<Result>* failures_;
  bool has_own_program_ = false;
};

}  // namespace

bool read_spans(const Driver& driver, const Selection& selection, std::span<Word> words,
                detail::BoundObjects& objects) {
  objects = {0, kNoObject, kNoObject, kNoObject, kNoObject};
  UnitSpans per_unit;
  bool fits = true;
  for_each_span(driver, selection, [&](const Span& span, const Placement& placement) {
    const std::size_t size = static_cast<std::size_t>(span.end - span.first) * placement.words;
    fits = fits && span.offset + size <= words.size();
    if (!fits) return;
    Word* out = words.data() + span.offset;
    const Setting& setting = kSettings[span.setting];
    if (placement.plain && span.end == 1) return setting.read(driver, {}, out);
    if (setting.spread == Spread::active_unit) return per_unit.add(span);

    GLuint& object = objects[static_cast<std::size_t>(setting.owner)];
    if (object == kNoObject) object = readable_object(driver, setting.owner);
    if (object == kNoObject) {
      std::fill_n(out, size, 0);
      return;
    }
    Units units(driver);
    for (GLuint index = span.first; index < span.end; ++index, out += placement.words) {
      units.select(setting.spread, index);
      placement.read(driver, {index}, out);
    }
  });
  if (!fits) return false;
  per_unit.drain(driver, [&](SettingNumber setting, GLuint unit, std::size_t offset) {
    driver.placements[setting].read(driver, {unit}, words.data() + offset);
  });
  return true;
}

void write_spans(const Driver& driver, const Selection& selection, const Word* words,
                 const detail::BoundObjects& objects, Writing writing, std::vector<Result>* failures) {
  if (!selection.contains(Id::list_index) && driver.compiling_list()) {
    if (failures != nullptr) failures->push_back({Problem::list_open, Id::list_index, {}});
    return;
  }
  SpanWriter writer(driver, words, failures);
  UnitSpans per_unit;
  const auto write_units = [&] {
    per_unit.drain(driver, [&](SettingNumber setting, GLuint unit, std::size_t at) {
      writer.write_one(setting, unit, at);
    });
  };
  for_each_span(driver, selection, [&](const Span& span, const Placement& placement) {
    if (placement.plain) {
      return writing == Writing::what_differs ? writer.write_plain(span, placement)
                                              : writer.write_unread(span, placement);
    }
    const Setting& setting = kSettings[span.setting];
    if (setting.spread == Spread::active_unit) return per_unit.add(span);
    if (setting.phase > Phase::plain) write_units();
    const GLuint object = objects[static_cast<std::size_t>(setting.owner)];
    if (object != kNoObject) writer.write(span, object);
  });
  write_units();
}

}  // namespace glstate::table
