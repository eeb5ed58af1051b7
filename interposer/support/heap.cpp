// The shim's own heap. A signal handler that ends the program calls free, and would hang if the signal had
// found the shim inside malloc. Sanitizers keep theirs, so that they can check it.
#include "support/heap.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

namespace glstatewatch {

Mutex& heap_mutex() {
  static constinit Mutex mutex;
  return mutex;
}

}  // namespace glstatewatch

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define GLSTATEWATCH_SANITIZED 1
#elif defined(__has_feature)
#define GLSTATEWATCH_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#endif

#if !GLSTATEWATCH_SANITIZED

namespace {

constexpr std::size_t kStep = 16;
// Thousands of blocks that lay a power of two apart would compete for a few sets of the caches.
constexpr std::size_t kLargestByStep = 4096;
constexpr std::size_t kLargestPooled = std::size_t{256} << 10;
constexpr std::size_t kChunk = std::size_t{2} << 20;

// Lies just before each block, since not every delete is told the size.
struct Header {
  std::size_t bytes;
  std::size_t offset;
};

struct FreeBlock {
  FreeBlock* next;
};

// std::pmr's pool searches all its chunks when one is full, which a large report makes quadratic.
constinit std::array<FreeBlock*, (kLargestByStep / kStep) + std::bit_width(kLargestPooled / kLargestByStep)>
    free_blocks{};
constinit std::span<std::byte> never_used;

std::size_t rounded(std::size_t bytes) {
  if (bytes <= kLargestByStep) return (bytes + kStep - 1) / kStep * kStep;
  return bytes <= kLargestPooled ? std::bit_ceil(bytes) : bytes;
}

FreeBlock*& free_list(std::size_t bytes) {
  if (bytes <= kLargestByStep) return free_blocks[bytes / kStep];
  return free_blocks[(kLargestByStep / kStep) + std::countr_zero(bytes / kLargestByStep)];
}

std::byte* fresh_pages(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return static_cast<std::byte*>(memory);
}

// A hook touches a little of many objects, so on small pages it would evict the driver's address
// translations. A process that makes no GL call never gets past the first, small chunk.
std::span<std::byte> fresh_chunk() {
  if (never_used.data() == nullptr) return {fresh_pages(kLargestPooled), kLargestPooled};
  std::byte* const start = fresh_pages(2 * kChunk);
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(start) % kChunk;
  if (before != 0) munmap(start, before);
  munmap(start + before + kChunk, kChunk - before);
  madvise(start + before, kChunk, MADV_HUGEPAGE);
  return {start + before, kChunk};
}

void* pooled_block(std::size_t bytes) {
  const std::scoped_lock lock(glstatewatch::heap_mutex());
  if (FreeBlock*& first = free_list(bytes)) return std::exchange(first, first->next);
  if (never_used.size() < bytes) never_used = fresh_chunk();
  return std::exchange(never_used, never_used.subspan(bytes)).data();
}

void* allocate(std::size_t bytes, std::size_t alignment) {
  if (bytes > PTRDIFF_MAX) throw std::bad_alloc();
  alignment = std::max(alignment, sizeof(Header));
  bytes = rounded(std::max<std::size_t>(bytes, 1) + alignment);
  auto* start = static_cast<std::byte*>(bytes > kLargestPooled ? fresh_pages(bytes) : pooled_block(bytes));
  const std::size_t offset = alignment - (reinterpret_cast<std::uintptr_t>(start) & (alignment - 1));
  new (start + offset - sizeof(Header)) Header{bytes, offset};
  return start + offset;
}

void release(void* block) {
  if (block == nullptr) return;
  const Header header = static_cast<Header*>(block)[-1];
  void* start = static_cast<std::byte*>(block) - header.offset;
  if (header.bytes > kLargestPooled) {
    munmap(start, header.bytes);
    return;
  }
  const std::scoped_lock lock(glstatewatch::heap_mutex());
  FreeBlock*& first = free_list(header.bytes);
  first = new (start) FreeBlock{first};
}

}  // namespace

// The library's other forms call these. None is exported.
void* operator new(std::size_t bytes) { return allocate(bytes, 1); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  release(block);
}

#endif
