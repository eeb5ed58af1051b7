// Whose an object is: the host's, or the SDK's own.
#pragma once

#include <optional>
#include <string_view>

#include "contexts/objects.hpp"

namespace glstatewatch {

struct Ownership {
  bool sdks_own = false;                  // Created inside a region.
  const Module* unless_engine = nullptr;  // The editing library created it, and is not known to be an engine.
  bool made_by_editor = false;
};

inline constexpr std::string_view kMadeByEditorHint =
    "the module that changed this object also created it, outside any region; if it is the SDK's own, mark "
    "the SDK's set-up as a region too";

// An SDK may draw while it starts up, but it does not also run the frame.
inline bool is_engine(const Module& library, const void* region_opened_from) {
  return library.renders_between_regions ||
         (library.rendered_before_regions &&
          (library.made_context_current || module_at(region_opened_from) == &library));
}

// A plugin that is reloaded, perhaps rebuilt or from a copy, takes over the objects of its earlier self.
inline bool stands_for(const Module& editor, const Module& creator) {
  return &editor == &creator || (!editor.is_executable && !creator.is_executable &&
                                 (editor.path == creator.path || !creator.is_loaded()));
}

// Without an editor, it is the creator that is taken to edit.
inline Ownership ownership_of(const std::optional<Origin>& origin, const Module* editor,
                              const void* region_opened_from) {
  if (!origin) return {};
  if (origin->run != 0) return {.sdks_own = true};
  const Module* creator = origin->creator;
  if (creator == nullptr || (editor != nullptr && !stands_for(*editor, *creator))) return {};
  return {false, creator->is_executable || is_engine(*creator, region_opened_from) ? nullptr : creator, true};
}

}  // namespace glstatewatch
