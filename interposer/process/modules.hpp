// The executable and the shared libraries that addresses belong to.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/loader.hpp"
#include "process/symbols.hpp"
#include "support/mutex.hpp"

namespace glstatewatch {

// One file. It outlives its unloading, and is the same when it is loaded again.
struct Module {
  std::string name;  // As it was asked for: "libmpv.so.2".
  std::string path;
  std::string build_id;
  bool is_executable = false;

  // What tells an engine from an SDK.
  mutable std::atomic<bool> renders_between_regions = false;
  mutable std::atomic<bool> rendered_before_regions = false;
  mutable std::atomic<bool> made_context_current = false;

  // Reads the file's symbols on first use.
  [[nodiscard]] std::optional<Symbol> symbol_at(std::uint64_t offset) const;

  [[nodiscard]] bool is_loaded() const;

  mutable std::atomic<const void*> last_seen_at = nullptr;
  mutable std::optional<FileFunctions> functions;
};

// Where a module is loaded now.
struct Mapping : Image {
  const Module* module = nullptr;
};

// Null for code outside any module.
std::shared_ptr<const Mapping> mapping_at(std::uintptr_t address);
const Module* module_at(const void* address);

std::vector<std::string> names_of_loaded_libraries();

// For fork.
Mutex& modules_mutex();

}  // namespace glstatewatch
