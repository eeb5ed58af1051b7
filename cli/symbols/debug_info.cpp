// libdw's own searches by address need .debug_aranges, which Clang does not write, and miss functions
// inside namespaces and lambdas. So units and functions are indexed here.
#include "cli/symbols/debug_info.hpp"

#include <dwarf.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/symbols/sections.hpp"
#include "report/text.hpp"

namespace glstatewatch::cli {
namespace fs = std::filesystem;
namespace {

constexpr Dwfl_Callbacks kCallbacks{dwfl_build_id_find_elf, dwfl_standard_find_debuginfo,
                                    dwfl_offline_section_address, nullptr};

std::string function_named(const char* symbol) {
  return std::string(report::without_parameters(report::demangled(symbol)));
}

const char* text_attribute(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
}

Dwarf_Word number_attribute(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

// Functions with internal linkage have no mangled name here; `symbol` then has their qualified one.
std::string function_name(Dwarf_Die& function, const std::string& symbol) {
  if (const char* mangled = text_attribute(function, DW_AT_linkage_name)) return function_named(mangled);
  const char* name = text_attribute(function, DW_AT_name);
  return name != nullptr && symbol.find("::") == std::string::npos ? name : symbol;
}

// A prefix map makes `folder` relative to the project's root. A file is then relative to the folder, unless
// it was absolute and has been mapped too, or libdw has joined the two already.
fs::path joined_path(const fs::path& folder, const fs::path& file, const fs::path& source_root) {
  fs::path joined = (folder / file).lexically_normal();
  if (folder.empty() || folder.is_absolute() || file.empty() || file.is_absolute()) return joined;
  if (*file.begin() == "..") return joined;
  std::error_code ignored;
  const bool is_there = fs::exists(source_root / file, ignored);
  const bool joined_is_there = fs::exists(source_root / joined, ignored);
  const bool as_it_is = is_there != joined_is_there ? is_there : *file.begin() == *folder.begin();
  return as_it_is ? file.lexically_normal() : joined;
}

template <typename Visit>
void for_each_child(Dwarf_Die& parent, const Visit& visit) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) visit(child);
}

// Outermost first.
void collect_inlined(Dwarf_Die& scope, Dwarf_Addr address, std::vector<Dwarf_Die>& chain) {
  for_each_child(scope, [&](Dwarf_Die& child) {
    if (dwarf_haspc(&child, address) != 1) return;
    if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) chain.push_back(child);
    collect_inlined(child, address, chain);
  });
}

}  // namespace

void DebugInfo::RangeIndex::add(Dwarf_Die& entry, Dwarf_Addr first_code) {
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&entry, next, &base, &begin, &end)) > 0;) {
    // The linker leaves code that it discarded at or near address 0.
    if (begin >= first_code && begin < end) by_end_.try_emplace(end, Range{begin, entry});
  }
}

Dwarf_Die* DebugInfo::RangeIndex::find(Dwarf_Addr address) {
  const auto found = by_end_.upper_bound(address);
  return found != by_end_.end() && found->second.begin <= address ? &found->second.entry : nullptr;
}

DebugInfo::DebugInfo(const std::string& path, fs::path source_root)
    : session_(dwfl_begin(&kCallbacks), dwfl_end), source_root_(std::move(source_root)) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return;
  module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, /*add_p_vaddr=*/true);
  dwfl_report_end(session_.get(), nullptr, nullptr);
  if (module_ == nullptr) return;

  dwfl_module_getelf(module_, &bias_);
  const unsigned char* bytes = nullptr;
  GElf_Addr note_address = 0;
  const int size = dwfl_module_build_id(module_, &bytes, &note_address);
  for (int position = 0; position < size; ++position) build_id_ += fmt::format("{:02x}", bytes[position]);

  if (Dwarf* dwarf = dwfl_module_getdwarf(module_, &bias_))
    first_code_ = first_code_address(dwarf_getelf(dwarf));
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module_, unit, &bias_)) != nullptr;)
    units_.add(*unit, first_code_);
  problem_ = find_problem(path);
}

std::string DebugInfo::find_problem(const std::string& path) const {
  const char* debug_file = nullptr;
  dwfl_module_info(module_, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, &debug_file);
  for (const char* file : {path.c_str(), debug_file}) {
    if (std::string cause = unknown_compression(file); !cause.empty()) return cause;
  }
  Dwarf_Addr bias = 0;
  const bool has_some = !debug_section(dwfl_module_getelf(module_, &bias), "info").empty();
  return has_some && dwfl_module_nextcu(module_, nullptr, &bias) == nullptr
             ? "its debug information is damaged"
             : "";
}

std::string DebugInfo::file_of(Dwarf_Die& unit, Dwarf_Word index) const {
  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(&unit, &files, nullptr);
  const char* file = dwarf_filesrc(files, index, nullptr, nullptr);
  const char* folder = text_attribute(unit, DW_AT_comp_dir);
  return file != nullptr ? joined_path(folder != nullptr ? folder : "", file, source_root_).string() : "";
}

void DebugInfo::index_functions(Dwarf_Die& parent, RangeIndex& functions) {
  for_each_child(parent, [&](Dwarf_Die& child) {
    if (dwarf_tag(&child) == DW_TAG_subprogram) functions.add(child, first_code_);
    index_functions(child, functions);
  });
}

// Only a symbol that spans the address: in a stripped library the nearest is often another function.
std::string DebugInfo::symbol_at(std::uint64_t address) const {
  GElf_Off offset = 0;
  GElf_Sym symbol{};
  const char* name = dwfl_module_addrinfo(module_, address, &offset, &symbol, nullptr, nullptr, nullptr);
  return name != nullptr && offset < symbol.st_size ? function_named(name) : "";
}

std::vector<SourcePlace> DebugInfo::look_up(std::uint64_t address) {
  if (module_ == nullptr) return {};
  const std::string symbol = symbol_at(address);
  address -= bias_;
  Dwarf_Die* unit = units_.find(address);
  if (unit == nullptr)
    return symbol.empty() ? std::vector<SourcePlace>{} : std::vector<SourcePlace>{{symbol, "", 0}};

  const auto [functions, is_new] = functions_by_unit_.try_emplace(dwarf_dieoffset(unit));
  if (is_new) index_functions(*unit, functions->second);
  Dwarf_Die* function = functions->second.find(address);
  std::vector<Dwarf_Die> inlined;
  if (function != nullptr) collect_inlined(*function, address, inlined);
  std::reverse(inlined.begin(), inlined.end());

  const LineTable& lines =
      lines_by_unit_.try_emplace(dwarf_dieoffset(unit), *unit, first_code_).first->second;
  std::vector<SourcePlace> places(1);
  if (const auto row = lines.find(address))
    places[0] = {"", file_of(*unit, row->file), static_cast<int>(row->line)};
  for (Dwarf_Die& callee : inlined) {
    places.back().function = function_name(callee, "");
    places.push_back({"", file_of(*unit, number_attribute(callee, DW_AT_call_file)),
                      static_cast<int>(number_attribute(callee, DW_AT_call_line))});
  }
  places.back().function = function != nullptr ? function_name(*function, symbol) : symbol;
  return places;
}

const std::vector<SourcePlace>& DebugInfo::places_at(std::uint64_t address) {
  const auto [found, is_new] = known_.try_emplace(address);
  if (is_new) found->second = look_up(address);
  return found->second;
}

}  // namespace glstatewatch::cli
