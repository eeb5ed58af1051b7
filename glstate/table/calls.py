"""The kinds of call that read state, and the calls that the shim treats specially."""

from dataclasses import dataclass

from .schema import Bits, on

_ARRAY_DRAWS = r"gl(Multi)?Draw(Arrays|(Range)?Elements|TransformFeedback)\w* glArrayElement"
_PIXEL_DRAWS = "glDrawPixels glCopyPixels glBitmap"
_LISTS = "glCallLists?"

ARRAY_DRAWS = [on(_ARRAY_DRAWS)]
INDEXED_DRAWS = [on(r"gl(Multi)?Draw(Range)?Elements\w*")]
INDIRECT_DRAWS = [on(r"gl(Multi)?Draw\w+Indirect\w*")]
COUNTED_DRAWS = [on(r"glMultiDraw\w+IndirectCount\w*")]
PIXEL_DRAWS = [on(f"{_PIXEL_DRAWS} {_LISTS}")]
DRAWS = [on(rf"{_ARRAY_DRAWS} {_PIXEL_DRAWS} {_LISTS} glBegin glRect[dfis]v? glEvalMesh[12] "
            r"gl(Multi)?DrawMeshTasks\w*")]
DISPATCHES = [on(r"glDispatchCompute\w*")]
SHADING = DRAWS + DISPATCHES
BLITS = [on("glBlitFramebuffer glBlitFramebufferLayers?EXT")]
ALL_BLITS = BLITS + [on("glBlitNamedFramebuffer")]

_CLEAR_BUFFER = "glClearBuffer(fv|iv|uiv|fi)"
COLOUR_CLEARS = [on("glClear", Bits("GL_COLOR_BUFFER_BIT")), on(_CLEAR_BUFFER, "GL_COLOR")]
DEPTH_CLEARS = [on("glClear", Bits("GL_DEPTH_BUFFER_BIT")), on(_CLEAR_BUFFER, "GL_DEPTH GL_DEPTH_STENCIL")]
STENCIL_CLEARS = [on("glClear", Bits("GL_STENCIL_BUFFER_BIT")),
                  on(_CLEAR_BUFFER, "GL_STENCIL GL_DEPTH_STENCIL")]
NAMED_CLEARS = [on("glClearNamedFramebuffer(fv|iv|uiv|fi)")]
CLEARS = [on(f"glClear {_CLEAR_BUFFER}")]

_IMAGE = "(Tex|Texture|MultiTex)(Sub)?Image"
VOLUME_UPLOADS = [on(f"gl{_IMAGE}3D(EXT|OES)?")]
UPLOADS = [on(f"gl{_IMAGE}[123]D(EXT|OES)? glDrawPixels glBitmap glPolygonStipple")]
COMPRESSED_UPLOADS = [on(f"glCompressed{_IMAGE}[123]D(EXT|OES)?")]
VOLUME_READ_BACKS = [on(f"glGetn?{_IMAGE}(EXT|ARB)?")]
PIXEL_READS = [on("glReadn?Pixels")]
READ_BACKS = PIXEL_READS + VOLUME_READ_BACKS
COMPRESSED_READ_BACKS = [on(f"glGetn?Compressed{_IMAGE}(EXT|ARB)?")]
COPIES = [on(f"glCopy{_IMAGE}[123]D(EXT|OES)? glCopyPixels")]

# Each sets some current values and then gives a vertex.
VERTEX_COMBINATIONS = r"gl\w+Vertex[234]fv?SUN"

# A library that makes these calls between regions is an engine.
RENDERING = DRAWS + CLEARS + NAMED_CLEARS


@dataclass(frozen=True)
class Special:
    """Calls that the shim handles by name. `role` is a Role in interposer/calls/catalog.hpp."""

    role: str
    functions: str
    object_type: str = "none"


_PLURALS = {
    "buffer": "Buffers", "texture": "Textures", "renderbuffer": "Renderbuffers", "sampler": "Samplers",
    "vertex_array": "VertexArrays", "framebuffer": "Framebuffers", "query": "Queries",
    "transform_feedback": "TransformFeedbacks", "program_pipeline": "ProgramPipelines",
    "assembly_program": "ProgramsARB", "memory_object": "MemoryObjectsEXT", "semaphore": "SemaphoresEXT",
}
_CREATED_FOR_A_TARGET = ("texture", "query")

SPECIALS = [
    *(Special("generate", f"glGen{plural}" if kind in _CREATED_FOR_A_TARGET else f"gl(Gen|Create){plural}",
              kind) for kind, plural in _PLURALS.items()),
    *(Special("generate_for_target", f"glCreate{_PLURALS[kind]}", kind) for kind in _CREATED_FOR_A_TARGET),
    *(Special("delete_many", f"glDelete{plural}", kind) for kind, plural in _PLURALS.items()),
    *(Special("bind", f"glBind{kind.title()}", kind)
      for kind in ("buffer", "texture", "renderbuffer", "framebuffer")),
    Special("create", "glCreateProgram glCreateShaderProgramv glCreateShaderProgramEXT", "program"),
    Special("create", "glCreateShader", "shader"),
    Special("create", "glFenceSync", "sync"),
    Special("generate_lists", "glGenLists", "display_list"),
    Special("delete_one", "glDeleteProgram", "program"),
    Special("delete_handle", "glDeleteObjectARB", "program"),
    Special("delete_one", "glDeleteShader", "shader"),
    Special("delete_one", "glDeleteSync", "sync"),
    Special("delete_lists", "glDeleteLists", "display_list"),
    Special("use_program", "glUseProgram"),
    Special("link_program", "glLinkProgram glProgramBinary"),
    Special("assign_unit", "gl(Program)?Uniform1iv? glUniformBlockBinding glUseProgramStages"),
    Special("get_error", "glGetError"),
    Special("begin", "glBegin"),
    Special("end", "glEnd"),
    Special("new_list", "glNewList"),
    Special("end_list", "glEndList"),
    Special("call_list", "glCallList"),
    Special("call_lists", "glCallLists"),
    Special("push_attributes", "glPushAttrib"),
    Special("pop_attributes", "glPopAttrib"),
    Special("push_client_attributes", "glPushClientAttrib glPushClientAttribDefaultEXT"),
    Special("pop_client_attributes", "glPopClientAttrib"),
    Special("begin_conditional", "glBeginConditionalRender"),
    Special("end_conditional", "glEndConditionalRender"),
    Special("bind_pipeline", "glBindProgramPipeline"),
    Special("start_tiling", "glStartTilingQCOM"),
    Special("end_tiling", "glEndTilingQCOM"),
    Special("push_group", "glPushDebugGroup"),
    Special("push_marker", "glPushGroupMarkerEXT"),
    Special("pop_group", "glPopDebugGroup"),
    Special("pop_marker", "glPopGroupMarkerEXT"),
    Special("get_proc_address", "eglGetProcAddress glXGetProcAddress glXGetProcAddressARB"),
    Special("create_context", "eglCreateContext glXCreateContext glXCreateContextAttribsARB"),
    Special("create_context_for_type", "glXCreateNewContext glXCreateContextWithConfigSGIX"),
    Special("destroy_context", "eglDestroyContext glXDestroyContext"),
    Special("create_window_object", r"eglCreate\w*(Surface|Image|Sync)(KHR|EXT)? eglCreatePbufferFromClientBuffer "
            "glXCreate(Window|Pixmap|GLXPixmap|Pbuffer|GLXPbufferSGIX)"),
    Special("destroy_window_object", "eglDestroy(Surface|Image|Sync)(KHR)? "
            "glXDestroy(Window|Pixmap|GLXPixmap|Pbuffer|GLXPbufferSGIX)"),
    Special("ask_for_current", "eglGetCurrent(Context|Surface|Display) glXGetCurrent(Context|(Read)?Drawable)"),
    Special("set_untracked", r"eglSwapInterval glXSwapInterval\w+"),
    Special("bind_api", "eglBindAPI"),
    Special("terminate", "eglTerminate"),
    Special("make_current", "eglMakeCurrent glXMakeContextCurrent glXMakeCurrentReadSGI"),
    Special("make_current_on_one", "glXMakeCurrent"),
    Special("release_thread", "eglReleaseThread"),
    Special("swap", r"eglSwapBuffers\w* glXSwapBuffers\w*"),
    Special("region_begin", "glstatewatch_begin"),
    Special("region_end", "glstatewatch_end"),
]
