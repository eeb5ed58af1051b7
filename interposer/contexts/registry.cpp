#include "contexts/registry.hpp"

namespace glstatewatch {

Registry& registry() {
  static Registry& all = *new Registry;
  return all;
}

void Registry::add(Handle handle, WindowObject object) {
  const std::scoped_lock lock(mutex);
  objects_[handle] = std::move(object);
}

bool Registry::has(Handle handle) {
  const std::scoped_lock lock(mutex);
  return objects_.contains(handle);
}

std::shared_ptr<Context> Registry::context(bool egl, Handle display, Handle handle) {
  const std::scoped_lock lock(mutex);
  WindowObject& object = objects_[handle];
  if (!object.context) {
    object = {egl ? "egl_context" : "glx_context", egl ? display : 0, std::nullopt,
              std::make_shared<Context>(std::make_shared<ShareGroup>())};
  }
  return object.context;
}

Registry::Removed Registry::remove(Handle handle) {
  const std::scoped_lock lock(mutex);
  auto node = objects_.extract(handle);
  return node.empty() ? Removed{} : Removed{{handle, std::move(node.mapped())}};
}

Registry::Removed Registry::remove_all_of(Handle egl_display) {
  const std::scoped_lock lock(mutex);
  Removed removed;
  for (const auto& [handle, object] : objects_) {
    if (egl_display != 0 && object.egl_display == egl_display) removed.emplace_back(handle, object);
  }
  for (const auto& [handle, object] : removed) objects_.erase(handle);
  return removed;
}

}  // namespace glstatewatch
