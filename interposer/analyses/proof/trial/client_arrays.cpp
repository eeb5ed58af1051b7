#include "analyses/proof/trial/client_arrays.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <cstring>
#include <optional>

#include "access.hpp"
#include "analyses/proof/trial/override.hpp"
#include "analyses/proof/trial/unprovable.hpp"

namespace glstatewatch::proof {
namespace {

constexpr std::uintptr_t kPage = 4096;

struct Vertices {
  std::uint64_t first = UINT64_MAX;
  std::uint64_t last = 0;
};

struct IndexList {
  std::uintptr_t pointer;
  std::size_t count;
  std::size_t bytes;  // Of one index.
};

// The kernel reports what would otherwise be a crash.
bool is_readable(std::uintptr_t begin, std::uint64_t bytes) {
  if (begin + bytes < begin) return false;
  for (std::uintptr_t at = begin; at < begin + bytes; at = (at | (kPage - 1)) + 1) {
    char byte = 0;
    const iovec to{&byte, 1};
    const iovec from{reinterpret_cast<void*>(at), 1};
    if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) != 1) return false;
  }
  return true;
}

std::size_t bytes_of(GLenum type) {
  if (type == GL_BYTE || type == GL_UNSIGNED_BYTE) return 1;
  if (type == GL_SHORT || type == GL_UNSIGNED_SHORT || type == GL_HALF_FLOAT) return 2;
  return type == GL_DOUBLE ? 8 : 4;
}

Words read_array_value(const table::Driver& driver, SettingNumber number, std::uint32_t index) {
  Words words{};
  if (index >= driver.placements[number].end) return words;
  table::Units units(driver);
  units.select(table::kSettings[number], index);
  driver.placements[number].read(driver, {index}, words.data());
  return words;
}

std::optional<VertexSource::Array> client_array(const table::Setting& setting, const Words& words) {
  VertexSource::Array array;
  std::size_t components = 3;  // Of a normal. Other arrays that have no size need less.
  GLenum type = GL_UNSIGNED_BYTE;
  for (const table::Row& row : setting.rows()) {
    const Word value = words[row.offset];
    if (row.type == glstate::Type::object_name && value != 0) return std::nullopt;
    if (row.type == glstate::Type::pointer) array.pointer = table::load<std::uintptr_t>(&words[row.offset]);
    if (row.token.view().ends_with("_SIZE")) components = std::min<Word>(value, 4);
    if (row.token.view().ends_with("_TYPE")) type = value;
    if (row.token.view().ends_with("_STRIDE")) array.stride = value;
  }
  array.bytes = components * bytes_of(type);
  if (array.stride == 0) array.stride = array.bytes;
  return array;
}

std::optional<IndexList> indices_in(const Invocation& call) {
  const std::string_view name = call.function.name();
  const bool ranged = name.starts_with("glDrawRangeElements");
  if ((!ranged && !name.starts_with("glDrawElements")) || name.find("Indirect") != std::string_view::npos)
    return std::nullopt;
  const std::size_t at = ranged ? 3 : 1;
  return IndexList{call.word(at + 2), call.number(at), bytes_of(call.number(at + 1))};
}

// Only where it is plain to see.
std::optional<Vertices> vertices_in(const Invocation& call, const VertexSource& source) {
  const std::string_view name = call.function.name();
  if (name == "glDrawArrays")
    return Vertices{call.number(1), std::uint64_t{call.number(1)} + call.number(2) - 1};
  const std::optional<IndexList> list = indices_in(call);
  if (!list || (name != "glDrawElements" && name != "glDrawRangeElements") || source.element_buffer != 0 ||
      source.restart[0] != 0 || source.restart[1] != 0 ||
      !is_readable(list->pointer, list->count * list->bytes))
    return std::nullopt;
  Vertices vertices;
  for (std::size_t at = 0; at < list->count; ++at) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(list->pointer + (at * list->bytes));
    std::uint32_t index = 0;
    std::memcpy(&index, bytes, std::min(list->bytes, sizeof index));
    vertices = {std::min<std::uint64_t>(vertices.first, index),
                std::max<std::uint64_t>(vertices.last, index)};
  }
  return vertices;
}

}  // namespace

bool draws_arrays(const Invocation& call) {
  const std::string_view name = call.function.name();
  return (name.starts_with("glDraw") || name.starts_with("glMultiDraw")) && name != "glDrawPixels";
}

VertexSource vertex_source(const table::Driver& driver) {
  VertexSource source;
  for (const Id id : {Id::primitive_restart, Id::primitive_restart_fixed_index, Id::primitive_restart_index})
    source.restart.push_back(read_array_value(driver, table::setting_of(id), 0)[0]);
  if (lacks_vertex_array(driver)) return source;
  source.element_buffer = driver.integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
  for (const table::Row& row : table::kRows) {
    const table::Setting& setting = table::kSettings[row.setting];
    if (row.type != glstate::Type::pointer || setting.owner != Owner::vertex_array) continue;
    for (std::uint32_t index = 0; index < driver.placements[row.setting].end; ++index) {
      if (read_array_value(driver, setting.enabled_by.view().front(), index)[0] == 0) continue;
      auto array = client_array(setting, read_array_value(driver, row.setting, index));
      if (!array) continue;
      if (setting.range == table::Range::attributes) {
        // Its buffer is that of its binding point, which may have another number.
        GLint buffer = 0;
        driver.gl.GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &buffer);
        if (buffer != 0) continue;
        array->divisor =
            read_array_value(driver, table::setting_of(Id::vertex_attrib_array_divisor), index)[0];
      }
      source.client_arrays.push_back(*array);
    }
  }
  return source;
}

void require_readable(const Invocation& call, const VertexSource& now, const VertexSource& as_drawn) {
  constexpr const char* kReason =
      "with the value as it should be, the call could read memory that is not there";
  const bool indexed = call.function.name().find("Elements") != std::string_view::npos;
  if (indexed && now.element_buffer == 0 && as_drawn.element_buffer != 0) {
    const std::optional<IndexList> list = indices_in(call);
    if (!list) throw Unprovable(kReason);
    if (!is_readable(list->pointer, list->count * list->bytes)) throw Indispensable();
  }
  const bool same_indices =
      !indexed || (now.element_buffer == as_drawn.element_buffer && now.restart == as_drawn.restart);
  const std::optional<Vertices> vertices = now.client_arrays.empty() ? std::nullopt : vertices_in(call, now);
  for (const VertexSource::Array& array : now.client_arrays) {
    // An array that the call has but does not use may be stale, and another program may use it.
    bool safe = is_readable(array.pointer, array.bytes);
    if (vertices && vertices->first <= vertices->last) {
      safe = safe && is_readable(array.pointer + (vertices->first * array.stride),
                                 ((vertices->last - vertices->first) * array.stride) + array.bytes);
    } else {
      safe = safe && same_indices && std::ranges::count(as_drawn.client_arrays, array) != 0;
    }
    if (!safe) throw Unprovable(kReason);
  }
}

}  // namespace glstatewatch::proof
