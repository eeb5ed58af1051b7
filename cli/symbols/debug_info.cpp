// libdw's own searches by address need .debug_aranges, which Clang does not write, and miss functions
// inside namespaces and lambdas. So units and functions are indexed here.
#include "cli/symbols/debug_info.hpp"

#include <dwarf.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "report/text.hpp"

namespace glstatewatch::cli {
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

std::string full_path(Dwarf_Die& unit, const char* file) {
  if (file == nullptr) return {};
  const char* folder = text_attribute(unit, DW_AT_comp_dir);
  // With -fdebug-prefix-map the folder can be relative, and libdw has then prepended it already.
  const bool absolute = folder != nullptr && *folder == '/';
  return (std::filesystem::path(absolute ? folder : "") / file).lexically_normal();
}

SourcePlace line_at(Dwarf_Die& unit, Dwarf_Addr address) {
  SourcePlace place;
  if (Dwarf_Line* line = dwarf_getsrc_die(&unit, address)) {
    place.file = full_path(unit, dwarf_linesrc(line, nullptr, nullptr));
    dwarf_lineno(line, &place.line);
  }
  return place;
}

SourcePlace call_site_of(Dwarf_Die& unit, Dwarf_Die& inlined) {
  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(&unit, &files, nullptr);
  const char* file = dwarf_filesrc(files, number_attribute(inlined, DW_AT_call_file), nullptr, nullptr);
  return {"", full_path(unit, file), static_cast<int>(number_attribute(inlined, DW_AT_call_line))};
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

void DebugInfo::RangeIndex::add(Dwarf_Die& entry) {
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&entry, next, &base, &begin, &end)) > 0;) {
    // The linker leaves code that it discarded at address 0 or 1.
    if (begin > 1 && begin < end) by_end_.try_emplace(end, Range{begin, entry});
  }
}

Dwarf_Die* DebugInfo::RangeIndex::find(Dwarf_Addr address) {
  const auto found = by_end_.upper_bound(address);
  return found != by_end_.end() && found->second.begin <= address ? &found->second.entry : nullptr;
}

DebugInfo::DebugInfo(const std::string& path) : session_(dwfl_begin(&kCallbacks), dwfl_end) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return;
  module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, /*add_p_vaddr=*/true);
  dwfl_report_end(session_.get(), nullptr, nullptr);
  if (module_ == nullptr) return;

  dwfl_module_getelf(module_, &bias_);
  const unsigned char* bytes = nullptr;
  GElf_Addr note_address = 0;
  const int size = dwfl_module_build_id(module_, &bytes, &note_address);
  for (int position = 0; position < size; ++position) build_id_ += fmt::format("{:02x}", bytes[position]);

  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module_, unit, &bias_)) != nullptr;)
    units_.add(*unit);
}

void DebugInfo::index_functions(Dwarf_Die& parent, RangeIndex& functions) {
  for_each_child(parent, [&](Dwarf_Die& child) {
    if (dwarf_tag(&child) == DW_TAG_subprogram) functions.add(child);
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

  std::vector<SourcePlace> places{line_at(*unit, address)};
  for (Dwarf_Die& callee : inlined) {
    places.back().function = function_name(callee, "");
    places.push_back(call_site_of(*unit, callee));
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
