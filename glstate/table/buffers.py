"""Buffer bindings, generic and indexed, and whether a buffer is mapped."""

from typing import Any, Iterator

from .calls import (COMPRESSED_READ_BACKS, COMPRESSED_UPLOADS, COUNTED_DRAWS, DRAWS, INDIRECT_DRAWS,
                    READ_BACKS, SHADING, UPLOADS)
from .schema import (ALWAYS, ANY, COUNT, INDEX, NAME, TARGET, TOKEN, Condition, Domain, On, Owner, Phase, Range,
                     Setting, Since, Spread, call, on)
from .shorthand import boolean, name, size

_BIND_POINT = "glBindBuffer(Base|Range|OffsetEXT)"
_PIXEL_BUFFERS = Since(21, 30, "ARB_pixel_buffer_object EXT_pixel_buffer_object NV_pixel_buffer_object")
_COPY_BUFFERS = Since(31, 30, "ARB_copy_buffer NV_copy_buffer")
TEXTURE_BUFFERS = Since(31, 32, "ARB_texture_buffer_object EXT_texture_buffer_object OES_texture_buffer "
                        "EXT_texture_buffer")
FEEDBACK = Since(30, 30, "EXT_transform_feedback NV_transform_feedback")


def edits_through(target: str) -> list[On]:
    return [on("glBuffer(Data|SubData|Storage) gl(Map|Unmap)Buffer(Range)? glFlushMappedBufferRange "
               "glGetBufferSubData glClearBuffer(Sub)?Data glCopyBufferSubData", target),
            on("glCopyBufferSubData", ANY, target)]


def _generic(target: str, since: Since, effect: str = "", users: list[On] | None = None, **more: Any) -> Setting:
    words = target.removeprefix("GL_").replace("_", " ").lower()
    return Setting(f"the {words} binding", effect or "later edits go to the wrong buffer", "buffers",
                   [name(target + "_BINDING", "buffer")], call("glBindBuffer", target),
                   [on(f"glBindBuffer {_BIND_POINT}", target)], since,
                   edits_through=edits_through(target) + (users or []), **more)


def _indexed(target: str, since: Since, limit: str, **more: Any) -> Iterator[Setting]:
    words = target.removeprefix("GL_").replace("_", " ").lower()
    yield _generic(target, since)
    more.setdefault("read_by", SHADING)
    more.setdefault("condition", Condition.doubtful)
    yield Setting(f"an indexed {words} binding", "later shaders read or write the wrong buffer",
                  "transform_feedback" if "owner" in more else "indexed_buffers",
                  [name(target + "_BINDING", "buffer", suffix="indexed"),
                   size(target + "_START"), size(target + "_SIZE")],
                  call("bind_buffer_point", target, target + "_BINDING", INDEX),
                  [on(_BIND_POINT, target, INDEX), on("glBindBuffers(Base|Range)", target, INDEX, COUNT),
                   *more.pop("also_set_by", ())],
                  since, Domain("binding point", limit, Spread.argument, Range.binding_points), **more)


def settings() -> Iterator[Setting]:
    yield _generic("GL_ARRAY_BUFFER", ALWAYS, "later edits and vertex pointers go to the wrong buffer",
                   [on("glVertexAttrib[IL]?Pointer "
                       "gl(Vertex|Normal|Color|SecondaryColor|FogCoord|Index|EdgeFlag|TexCoord)Pointer "
                       "glInterleavedArrays")], pushed_by="CLIENT_VERTEX_ARRAY")
    yield _generic("GL_PIXEL_UNPACK_BUFFER", _PIXEL_BUFFERS,
                   "later uploads take their pointer for an offset into a buffer, or the reverse",
                   read_by=UPLOADS + COMPRESSED_UPLOADS, pushed_by="CLIENT_PIXEL_STORE")
    yield _generic("GL_PIXEL_PACK_BUFFER", _PIXEL_BUFFERS,
                   "later read-backs take their pointer for an offset into a buffer, or the reverse",
                   read_by=READ_BACKS + COMPRESSED_READ_BACKS, pushed_by="CLIENT_PIXEL_STORE")
    yield _generic("GL_COPY_READ_BUFFER", _COPY_BUFFERS)
    yield _generic("GL_COPY_WRITE_BUFFER", _COPY_BUFFERS)
    yield _generic("GL_TEXTURE_BUFFER", TEXTURE_BUFFERS, pushed_by="TEXTURE")
    indirect = "later indirect calls take their parameters from the wrong buffer"
    yield _generic("GL_DRAW_INDIRECT_BUFFER", Since(40, 31, "ARB_draw_indirect"), indirect,
                   read_by=INDIRECT_DRAWS)
    yield _generic("GL_DISPATCH_INDIRECT_BUFFER", Since(43, 31, "ARB_compute_shader"), indirect,
                   read_by=[on("glDispatchComputeIndirect")])
    yield _generic("GL_PARAMETER_BUFFER", Since(46, 0, "ARB_indirect_parameters"), indirect,
                   read_by=COUNTED_DRAWS)
    yield _generic("GL_QUERY_BUFFER", Since(44, 0, "ARB_query_buffer_object AMD_query_buffer_object"),
                   "later query results go into a buffer instead of memory, or the reverse",
                   read_by=[on("glGetQueryObjectu?i(64)?v")])

    yield from _indexed("GL_UNIFORM_BUFFER", Since(31, 30, "ARB_uniform_buffer_object"),
                        "GL_MAX_UNIFORM_BUFFER_BINDINGS", condition=Condition.uniform_block)
    yield from _indexed("GL_SHADER_STORAGE_BUFFER", Since(43, 31, "ARB_shader_storage_buffer_object"),
                        "GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS")
    yield from _indexed("GL_ATOMIC_COUNTER_BUFFER", Since(42, 31, "ARB_shader_atomic_counters"),
                        "GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS")
    yield from _indexed("GL_TRANSFORM_FEEDBACK_BUFFER", FEEDBACK,
                        "GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS", owner=Owner.transform_feedback,
                        read_by=[on("glBeginTransformFeedback")],
                        also_set_by=[on("glTransformFeedbackBuffer(Base|Range)", NAME, INDEX)])

    # Draws may use a persistent mapping, so making one is no leak: see only_maps_persistently in rows.hpp.
    yield Setting("the mapping", "later draws from the buffer, and attempts to map it, fail", "buffers",
                  [boolean("GL_BUFFER_MAPPED"),
                   boolean("GL_MAP_PERSISTENT_BIT", get=call("get_persistence"), folds_into="GL_BUFFER_MAPPED",
                           since=Since(44, 0, "ARB_buffer_storage EXT_buffer_storage"))], call("set_mapped"),
                  [on("glMapBuffer(Range)? glUnmapBuffer", TARGET),
                   on("glMapNamedBuffer(Range)? glUnmapNamedBuffer", NAME)],
                  Since(15, 30, "OES_mapbuffer"), owner=Owner.buffer, phase=Phase.close,
                  get=call("get_buffer_parameter", TOKEN), paired=True,
                  disturbed_by=[on(r"glBufferData glBufferStorage\w*", TARGET),
                                on(r"glNamedBufferData glNamedBufferStorage\w*", NAME)],
                  read_by=DRAWS + [on("glMap(Named)?Buffer(Range)? gl(Named)?BufferSubData")],
                  condition=Condition.doubtful)
