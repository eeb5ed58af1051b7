#include "analyses/conflicts/harmless_writes.hpp"

#include <algorithm>

#include "calls/uses.hpp"
#include "recording/bindings_in_run.hpp"

namespace glstatewatch {
namespace {

bool is_written(Run& run, SettingNumber setting, std::uint32_t index) {
  const Mark* mark = run.log.find_mark(setting, {index});
  return mark != nullptr && mark->written;
}

bool is_clear_by_mask(const Use& use) {
  return use.verb == Verb::clear && use.store == Store::planes_by_mask;
}
bool clears_colour(const Call& call, const Use& use) {
  return is_clear_by_mask(use) && call.number(0) == GL_COLOR_BUFFER_BIT;
}

bool has_own_framebuffer(Run& run) {
  const Record* record = run.log.find(table::setting_of(Id::draw_framebuffer_binding), {});
  if (record == nullptr || !record->read) return false;
  const GLuint bound = bound_object(run.home->gl(), Owner::framebuffer);
  return bound != 0 && bound != *run.log.before(*record);
}

bool is_surely_chosen(const Call& call, Run& run, const Use& use) {
  if (use.verb == Verb::read || use.name != kNoArgument) return true;
  if (is_clear_by_mask(use)) return clears_colour(call, use) || has_own_framebuffer(run);
  const bool is_image = use.store == Store::image || use.store == Store::mipmaps;
  if ((!is_image && use.store != Store::bytes) || use.target == kNoArgument || use.unit != kNoArgument)
    return false;
  Context& context = *run.home;
  const GLenum target = call.number(use.target);
  if (target == GL_ELEMENT_ARRAY_BUFFER)
    return is_written(run, table::setting_of(Id::vertex_array_binding), 0);
  const std::optional<SettingNumber> binding =
      data_of<TargetBindings>(context).of(context.gl(), is_image ? Owner::texture : Owner::buffer, target);
  return binding && is_written(run, *binding, is_image ? active_unit(context) : 0);
}

// The first argument names the target.
bool fills_bound_buffer(const Use& use) { return use.store == Store::bytes && use.target == 0; }

bool fills_bound_image(const Use& use) {
  return (use.store == Store::image || use.store == Store::mipmaps) && use.target == 0 &&
         use.name == kNoArgument;
}

}  // namespace

bool writes_what_it_has_chosen(const Call& call, Run& run) {
  return std::ranges::all_of(contents_used_by(call),
                             [&](const Use& use) { return is_surely_chosen(call, run, use); });
}

bool is_harmless_by_first_argument(const Call& call, Run& run) {
  return std::ranges::all_of(contents_used_by(call), [&](const Use& use) {
    return clears_colour(call, use) || (fills_bound_buffer(use) && is_surely_chosen(call, run, use));
  });
}

bool only_clears(const Call& call) { return std::ranges::all_of(contents_used_by(call), is_clear_by_mask); }

void HarmlessWrite::remember(const Call& call) {
  const StateChanges& changes = call.context().changes;
  const std::span<const Use> uses = contents_used_by(call);
  const GLuint* active = changes.known_value_of(kActiveUnit);
  const bool fills_image = std::ranges::any_of(uses, fills_bound_image);
  const auto is_plain = [&](const Use& use) {
    return clears_colour(call, use) || fills_bound_buffer(use) || fills_bound_image(use) ||
           (fills_image && use.verb == Verb::read);
  };
  if (std::ranges::all_of(uses, is_plain) && (!fills_image || active != nullptr))
    *this = {&call.function, call.number(0), fills_image ? *active : 0, changes.stretch()};
}

}  // namespace glstatewatch
