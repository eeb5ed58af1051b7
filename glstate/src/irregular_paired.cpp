// State that is begun and ended, or pushed and popped. What was left open can be closed, but not the reverse.
#include "access.hpp"
#include "irregular.hpp"

namespace glstate::table::irregular {
namespace {

template <class End>
Problem close(Word now, Word wanted, End end) {
  if (now == wanted) return Problem::none;
  if (now != 0) end();
  return wanted == 0 ? Problem::none : Problem::already_ended;
}

// Pushing back what was popped keeps the program's own later pops from failing.
template <class Push, class Pop>
Problem set_depth(const Driver& driver, GLenum token, Word wanted, Push push, Pop pop) {
  const GLuint depth = driver.integer(token);
  for (GLuint level = depth; level > wanted; --level) pop();
  for (GLuint level = depth; level < wanted; ++level) push();
  return depth < wanted ? Problem::already_ended : Problem::none;
}

}  // namespace

void get_inside_begin(const Driver& driver, Word* out) { *out = *driver.hooked.inside_begin ? 1 : 0; }

void get_conditional_render(const Driver& driver, Word* out) { *out = *driver.hooked.conditional_query; }

void get_query(const Driver& driver, GLenum target, GLenum token, Word* out) {
  (driver.gl.GetQueryiv != nullptr ? driver.gl.GetQueryiv : driver.gl.GetQueryivEXT)(target, token,
                                                                                     integers(out));
}

Problem set_inside_begin(const Driver& driver, const Word* in) {
  return close(*driver.hooked.inside_begin ? 1 : 0, *in, [&] {
    driver.gl.End();
    *driver.hooked.inside_begin = false;
  });
}

Problem set_open_list(const Driver& driver, const Word* in) {
  return close(driver.integer(GL_LIST_INDEX), *in, driver.gl.EndList);
}

Problem set_conditional_render(const Driver& driver, const Word* in) {
  return close(*driver.hooked.conditional_query, *in, [&] {
    driver.gl.EndConditionalRender();
    *driver.hooked.conditional_query = 0;
  });
}

Problem set_query(const Driver& driver, GLenum target, const Word* in) {
  Word active = 0;
  get_query(driver, target, GL_CURRENT_QUERY, &active);
  return close(active, *in,
               [&] { (driver.gl.EndQuery != nullptr ? driver.gl.EndQuery : driver.gl.EndQueryEXT)(target); });
}

Problem set_stream_query(const Driver& driver, GLenum target, GLuint stream, const Word* in) {
  Word active = 0;
  driver.gl.GetQueryIndexediv(target, stream, GL_CURRENT_QUERY, integers(&active));
  return close(active, *in, [&] { driver.gl.EndQueryIndexed(target, stream); });
}

Problem set_debug_depth(const Driver& driver, const Word* in) {
  const auto push = [&] { driver.gl.PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, ""); };
  return set_depth(driver, GL_DEBUG_GROUP_STACK_DEPTH, *in, push, driver.gl.PopDebugGroup);
}

Problem set_attribute_depth(const Driver& driver, GLenum token, const Word* in) {
  const bool client = token == GL_CLIENT_ATTRIB_STACK_DEPTH;
  const auto push = [&] { (client ? driver.gl.PushClientAttrib : driver.gl.PushAttrib)(0); };
  return set_depth(driver, token, *in, push, client ? driver.gl.PopClientAttrib : driver.gl.PopAttrib);
}

Problem set_matrix_depth(const Driver& driver, GLenum mode, GLenum token, const Word* in) {
  Problem problem = Problem::none;
  with_matrix_mode(driver, mode, [&] {
    problem = set_depth(driver, token, *in, driver.gl.PushMatrix, driver.gl.PopMatrix);
  });
  return problem;
}

Problem set_render_mode(const Driver& driver, const Word* in) {
  if (*in != GL_RENDER) return Problem::already_ended;
  driver.gl.RenderMode(GL_RENDER);
  return Problem::none;
}

Problem bind_feedback(const Driver& driver, const Word* in) {
  if (is_capturing(driver)) driver.gl.EndTransformFeedback();
  driver.gl.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, *in);
  return Problem::none;
}

Problem set_feedback_active(const Driver& driver, const Word* in) {
  return close(driver.integer(GL_TRANSFORM_FEEDBACK_ACTIVE), *in, driver.gl.EndTransformFeedback);
}

Problem set_feedback_paused(const Driver& driver, const Word* in) {
  if (driver.integer(GL_TRANSFORM_FEEDBACK_PAUSED) == *in) return Problem::none;
  if (driver.integer(GL_TRANSFORM_FEEDBACK_ACTIVE) == 0) return Problem::already_ended;
  (*in != 0 ? driver.gl.PauseTransformFeedback : driver.gl.ResumeTransformFeedback)();
  return Problem::none;
}

}  // namespace glstate::table::irregular
