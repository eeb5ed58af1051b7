// Which SDK made a call, as far as that can be told.
#pragma once

#include <string>

#include "process/modules.hpp"

namespace glstatewatch {

struct Author {
  // Regions of different names are one SDK's if their GL calls come from one library.
  [[nodiscard]] bool same_as(const Author& other) const {
    if (sdk == nullptr || other.sdk == nullptr) return false;
    return *sdk == *other.sdk || (is_library(other.caller) && !caller->renders_between_regions);
  }

  // The module that holds the markers proves nothing: an engine or a language's bridge makes the calls of
  // many.
  [[nodiscard]] bool is_library(const Module* module) const {
    return caller != nullptr && caller == module && !caller->is_executable && !caller->made_context_current &&
           module_at(opened_from) != caller;
  }

  const std::string* sdk = nullptr;  // As Run::sdk. Null for the host.
  const Module* caller = nullptr;
  const void* opened_from = nullptr;
};

}  // namespace glstatewatch
