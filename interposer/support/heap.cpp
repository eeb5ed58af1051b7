// The shim's own heap. A signal handler that ends the program calls free, and would hang if the signal had
// found the shim inside malloc. Sanitizers keep theirs, so that they can check it.
#include "support/heap.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory_resource>
#include <new>

namespace glstatewatch {

Mutex& heap_mutex() {
  static constinit Mutex mutex;
  return mutex;
}

}  // namespace glstatewatch

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

namespace {

class Pages final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    return memory;
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) override {
    munmap(memory, bytes);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

// Never destroyed, since the report is finished after static destructors.
std::pmr::memory_resource& pool() {
  struct Heap {
    Pages pages;
    std::pmr::unsynchronized_pool_resource pool{
        {.max_blocks_per_chunk = 1024, .largest_required_pool_block = 65536}, &pages};
  };
  alignas(Heap) static std::byte storage[sizeof(Heap)];
  static auto* const kHeap = new (storage) Heap;
  return kHeap->pool;
}

// Lies just before each block, since not every delete is told the size.
struct Header {
  std::size_t bytes;
  std::size_t alignment;
};

void* allocate(std::size_t bytes, std::size_t alignment) {
  alignment = std::max(alignment, sizeof(Header));
  bytes = (bytes + (2 * alignment) - 1) / alignment * alignment;
  const std::scoped_lock lock(glstatewatch::heap_mutex());
  std::byte* block = static_cast<std::byte*>(pool().allocate(bytes, alignment)) + alignment;
  new (block - sizeof(Header)) Header{bytes, alignment};
  return block;
}

void release(void* block) {
  if (block == nullptr) return;
  const Header header = static_cast<Header*>(block)[-1];
  const std::scoped_lock lock(glstatewatch::heap_mutex());
  pool().deallocate(static_cast<std::byte*>(block) - header.alignment, header.bytes, header.alignment);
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
