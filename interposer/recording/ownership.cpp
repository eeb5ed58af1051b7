#include "recording/ownership.hpp"

#include <array>
#include <atomic>

#include "platform/stub_layout.h"

namespace glstatewatch {

extern "C" {
// Return addresses whose module is known to render outside regions. The stubs let their calls through.
constinit std::array<std::atomic<std::uintptr_t>, GLSTATEWATCH_RENDER_SITES> glstatewatch_render_sites{};
}

namespace {

// An SDK may draw while it starts up, but it does not also run the frame.
bool is_engine(const Module& library, const Run& run) {
  return library.renders_between_regions ||
         (library.rendered_before_regions &&
          (library.made_context_current || module_at(run.opened_from) == &library));
}

}  // namespace

Ownership ownership_of(const std::optional<Origin>& origin, const Module* editor, const Run& run) {
  if (!origin) return {};
  if (origin->site != nullptr) return {.sdks_own = true};
  const Module* creator = origin->creator;
  if (creator == nullptr || (editor != nullptr && editor != creator)) return {};
  return {false, creator->is_executable || is_engine(*creator, run) ? nullptr : creator, true};
}

void note_rendering(Call& call) {
  const std::uintptr_t site = *call.frame.return_slot();
  std::atomic<std::uintptr_t>& known = glstatewatch_render_sites[site % glstatewatch_render_sites.size()];
  if (known.load(std::memory_order_relaxed) == site) return;
  known.store(site, std::memory_order_relaxed);
  const Module* module = call.stack().caller();
  if (module == nullptr) return;
  if (!journal().has_regions) {
    module->rendered_before_regions = true;
  } else if (!module->renders_between_regions && !module->renders_between_regions.exchange(true)) {
    journal().reveal_findings_about(*module);
  }
}

void forget_render_sites() {
  for (std::atomic<std::uintptr_t>& site : glstatewatch_render_sites) {
    if (site.load(std::memory_order_relaxed) != 0) site.store(0, std::memory_order_relaxed);
  }
}

}  // namespace glstatewatch
