#include <optional>
#include <string_view>
#include <utility>

#include "glstate/glstate.h"
#include "glstate/snapshot.hpp"

struct glstate_context {
  glstate::Context context;
};

struct glstate_selection {
  glstate::Selection selection;
};

struct glstate_snapshot {
  glstate::Snapshot snapshot;
};

namespace glstate {
namespace {

std::optional<Selection> group_in_c(const char* name) {
  if (name == nullptr) return std::nullopt;
  if (std::string_view(name) == "everything") return Selection::everything();
  return group_named(name);
}

std::optional<Selection> state_in_c(const char* name) {
  if (name == nullptr) return std::nullopt;
  return id_named(name);
}

int add_in_c(glstate_selection* whole, const std::optional<Selection>& part) {
  if (whole == nullptr || !part) return -1;
  whole->selection |= *part;
  return 0;
}

int remove_in_c(glstate_selection* whole, const std::optional<Selection>& part) {
  if (whole == nullptr || !part) return -1;
  whole->selection = whole->selection.without(*part);
  return 0;
}

glstate_snapshot* capture_in_c(const glstate_context* context, const Selection& selection) {
  if (context == nullptr) return nullptr;
  Snapshot snapshot = capture(context->context, selection);
  return snapshot.valid() ? new glstate_snapshot{std::move(snapshot)} : nullptr;
}

}  // namespace
}  // namespace glstate

glstate_context* glstate_context_create(glstate_loader loader) {
  if (loader == nullptr) return nullptr;
  const glstate::Context context(loader);
  return context.valid() ? new glstate_context{context} : nullptr;
}

void glstate_context_release(glstate_context* context) { delete context; }

const char* glstate_missing_function(glstate_loader loader) {
  return loader == nullptr ? nullptr : glstate::Context(loader).status().missing_function();
}

glstate_selection* glstate_selection_create() { return new glstate_selection(); }

void glstate_selection_release(glstate_selection* selection) { delete selection; }

int glstate_selection_add_group(glstate_selection* selection, const char* name) {
  return glstate::add_in_c(selection, glstate::group_in_c(name));
}

int glstate_selection_add_state(glstate_selection* selection, const char* name) {
  return glstate::add_in_c(selection, glstate::state_in_c(name));
}

int glstate_selection_remove_group(glstate_selection* selection, const char* name) {
  return glstate::remove_in_c(selection, glstate::group_in_c(name));
}

int glstate_selection_remove_state(glstate_selection* selection, const char* name) {
  return glstate::remove_in_c(selection, glstate::state_in_c(name));
}

void glstate_selection_units(glstate_selection* selection, unsigned first, unsigned count) {
  if (selection != nullptr) selection->selection = selection->selection.units(first, count);
}

void glstate_selection_attributes(glstate_selection* selection, unsigned first, unsigned count) {
  if (selection != nullptr) selection->selection = selection->selection.attributes(first, count);
}

void glstate_selection_binding_points(glstate_selection* selection, unsigned first, unsigned count) {
  if (selection != nullptr) selection->selection = selection->selection.binding_points(first, count);
}

void glstate_selection_first_index_only(glstate_selection* selection) {
  if (selection != nullptr) selection->selection = selection->selection.first_index_only();
}

glstate_snapshot* glstate_capture(const glstate_context* context) {
  return glstate::capture_in_c(context, glstate::Selection::everything());
}

glstate_snapshot* glstate_capture_selection(const glstate_context* context,
                                            const glstate_selection* selection) {
  return selection == nullptr ? nullptr : glstate::capture_in_c(context, selection->selection);
}

int glstate_restore(const glstate_context* context, const glstate_snapshot* snapshot) {
  if (context == nullptr || snapshot == nullptr) return -1;
  return static_cast<int>(glstate::restore(context->context, snapshot->snapshot).size());
}

int glstate_reset_to_defaults(const glstate_context* context, const glstate_selection* selection) {
  if (context == nullptr || selection == nullptr) return -1;
  return static_cast<int>(glstate::reset_to_defaults(context->context, selection->selection).size());
}

void glstate_snapshot_release(glstate_snapshot* snapshot) { delete snapshot; }
