#include "contexts/registry.hpp"

namespace glstatewatch {

ContextRegistry& context_registry() {
  static ContextRegistry& registry = *new ContextRegistry;
  return registry;
}

void ContextRegistry::created(bool egl, Handle display, Handle context, Handle shares_with) {
  if (context == 0) return;
  auto share = shares_with == 0 ? std::make_shared<ShareGroup>() : find(egl, display, shares_with)->share;
  const std::scoped_lock lock(mutex);
  contexts_[context] = {egl ? display : 0, std::make_shared<Context>(std::move(share))};
}

void ContextRegistry::destroyed(Handle context) {
  const std::scoped_lock lock(mutex);
  contexts_.erase(context);
}

void ContextRegistry::terminated(Handle display) {
  const std::scoped_lock lock(mutex);
  std::erase_if(contexts_,
                [&](const auto& each) { return display != 0 && each.second.egl_display == display; });
}

std::shared_ptr<Context> ContextRegistry::find(bool egl, Handle display, Handle context) {
  const std::scoped_lock lock(mutex);
  Entry& entry = contexts_[context];
  if (!entry.state) entry = {egl ? display : 0, std::make_shared<Context>(std::make_shared<ShareGroup>())};
  return entry.state;
}

}  // namespace glstatewatch
