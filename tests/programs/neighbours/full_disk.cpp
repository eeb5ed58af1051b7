// Preloaded, this acts as a disk on which no file can grow past FULL_DISK_BYTES: a write across that
// size is cut short, and the next fails. A real small file system would need the right to mount one.
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace {

// Shortens `size` to what fits. False if nothing does.
bool make_fit(int file, off_t offset, size_t& size) {
  struct stat status{};
  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) return true;
  const off_t room = std::atol(std::getenv("FULL_DISK_BYTES")) - offset;
  if (room <= 0) {
    errno = ENOSPC;
    return false;
  }
  if (size > static_cast<size_t>(room)) size = room;
  return true;
}

}  // namespace

ssize_t write(int file, const void* data, size_t size) {
  return make_fit(file, lseek(file, 0, SEEK_CUR), size) ? syscall(SYS_write, file, data, size) : -1;
}

ssize_t pwrite(int file, const void* data, size_t size, off_t offset) {
  return make_fit(file, offset, size) ? syscall(SYS_pwrite64, file, data, size, offset) : -1;
}

ssize_t pwrite64(int file, const void* data, size_t size, off_t offset) {
  return pwrite(file, data, size, offset);
}
