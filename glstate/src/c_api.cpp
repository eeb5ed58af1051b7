#include "glstate/glstate.h"
#include "glstate/snapshot.hpp"

struct glstate_context {
  glstate::Context context;
};

struct glstate_snapshot {
  glstate::Snapshot snapshot;
};

glstate_context* glstate_context_create(glstate_loader loader) {
  if (loader == nullptr) return nullptr;
  const glstate::Context context(loader);
  return context.valid() ? new glstate_context{context} : nullptr;
}

void glstate_context_release(glstate_context* context) { delete context; }

glstate_snapshot* glstate_capture(const glstate_context* context) {
  if (context == nullptr) return nullptr;
  glstate::Snapshot snapshot = glstate::capture(context->context);
  return snapshot.valid() ? new glstate_snapshot{std::move(snapshot)} : nullptr;
}

int glstate_restore(const glstate_context* context, const glstate_snapshot* snapshot) {
  if (context == nullptr || snapshot == nullptr) return -1;
  return static_cast<int>(glstate::restore(context->context, snapshot->snapshot).size());
}

void glstate_snapshot_release(glstate_snapshot* snapshot) { delete snapshot; }
