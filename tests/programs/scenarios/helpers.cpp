// Loops that call GL through small helpers, so that one place has several keys and callers.
#include <array>

#include "last_run.hpp"

using namespace scene;

namespace {

constexpr int kTurns = 40;

void bind(GLenum target, GLuint buffer) { glBindBuffer(target, buffer); }

template <int number>
void bind_from(GLenum target, GLuint buffer) {
  bind(target, buffer);
}

template <int... numbers>
constexpr auto callers(std::integer_sequence<int, numbers...> /*all*/) {
  return std::array{bind_from<numbers>...};
}

}  // namespace

// Further arguments: how many callers the helper has, and which of them makes the last bind.
GL_CASE(binds_through_a_helper, core) {
  const GLuint buffers[] = {bind_new_buffer(GL_COPY_READ_BUFFER), bind_new_buffer(GL_COPY_READ_BUFFER)};
  const auto all = callers(std::make_integer_sequence<int, 20>());
  play([] {},
       [&](bool late) {
         for (int turn = 0; turn <= kTurns; ++turn) {
           const int end = turn == kTurns ? cases::number(2) + 1 : cases::number(1);
           for (int caller = 0; caller < end; ++caller) {
             const bool leaks = late && turn == kTurns && caller == end - 1;
             for (const GLenum target : {GL_ARRAY_BUFFER, GL_UNIFORM_BUFFER})
               all.at(caller)(target, leaks && target == GL_UNIFORM_BUFFER ? buffers[1]
                                      : turn == kTurns                     ? 0
                                                                           : buffers[0]);
           }
         }
       });
}
