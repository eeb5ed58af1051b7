#pragma once

#include "support/mutex.hpp"

namespace glstatewatch {

// For fork. It is taken last, since code that holds another lock allocates.
Mutex& heap_mutex();

}  // namespace glstatewatch
