#include "parties/kinship.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include "platform/libraries/linkage.hpp"

namespace glstatewatch::parties {
namespace {

std::string file_name_of(const LinkedFile& file) {
  return file.loader_name.substr(file.loader_name.rfind('/') + 1);
}

bool is_needed_by(const LinkedFile& used, const LinkedFile& user) {
  return std::ranges::any_of(user.needed, [&](const std::string& name) {
    return name == used.soname || name == used.loader_name || name == file_name_of(used);
  });
}

const LinkedFile* file_of_module(const std::vector<LinkedFile>& files, const Module& module) {
  const auto found = std::ranges::find(files, module.is_executable ? "" : module.name, file_name_of);
  return found == files.end() ? nullptr : &*found;
}

std::string common_start(const std::string& one, const std::string& other) {
  return {one.begin(), std::ranges::mismatch(one, other).in1};
}

bool begin_alike(const std::string& one, const std::string& other) {
  constexpr std::size_t kShortestStem = 3;
  const std::string start = common_start(one, other);
  return start.size() >= kShortestStem + (start.starts_with("lib") ? 3 : 0);
}

// Of all that `file` reaches through its kin, the one that needs fewest of them. Its name decides a tie.
const LinkedFile& founder_of(const std::vector<LinkedFile>& files, const LinkedFile& file) {
  std::vector<const LinkedFile*> reached{&file};
  std::set<std::tuple<std::size_t, std::string, const LinkedFile*>> ranked;
  for (std::size_t at = 0; at < reached.size(); ++at) {
    const LinkedFile& member = *reached[at];
    std::size_t kin = 0;
    for (const LinkedFile& other : files) {
      if (!begin_alike(file_name_of(member), file_name_of(other)) || !is_needed_by(other, member)) continue;
      ++kin;
      if (std::ranges::count(reached, &other) == 0) reached.push_back(&other);
    }
    ranked.emplace(kin, file_name_of(member), &member);
  }
  return *std::get<2>(*ranked.begin());
}

}  // namespace

bool needs(const Module& user, const Module& used) {
  const std::vector<LinkedFile> files = linked_files();
  const LinkedFile* one = file_of_module(files, user);
  const LinkedFile* other = file_of_module(files, used);
  return one != nullptr && other != nullptr && is_needed_by(*other, *one);
}

Family family_of(const Module& library) {
  const std::vector<LinkedFile> files = linked_files();
  const LinkedFile* own = file_of_module(files, library);
  if (own == nullptr) return {library.name, library.name};
  const LinkedFile& founder = founder_of(files, *own);
  std::string stem = library.name;
  for (const LinkedFile& file : files) {
    if (begin_alike(file_name_of(file), library.name) && &founder_of(files, file) == &founder)
      stem = common_start(stem, file_name_of(file));
  }
  return {file_name_of(founder), stem == library.name ? stem : stem + '*'};
}

}  // namespace glstatewatch::parties
