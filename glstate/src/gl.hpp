// GL's types, tokens and entry points. The bundle has a generated file in place of this one, with no glad.
#pragma once

#include <glad/gl.h>

#define GLSTATE_GL_CALL GLAD_API_PTR

namespace glstate::table {
using Functions = GladGLContext;
}
