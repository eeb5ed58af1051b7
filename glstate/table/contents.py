"""What calls read and write inside objects: images, bytes, uniforms, depth and stencil."""

from dataclasses import dataclass

from .calls import DISPATCHES, DRAWS, INDEXED_DRAWS, INDIRECT_DRAWS


@dataclass(frozen=True)
class Use:
    """`verb` and `store` are a Verb and a Store in interposer/calls/uses.hpp.

    The fields after `bound_to` list what gl.xml may call a parameter; the first that a function has counts.
    `offsets` and `sizes` have one such list for each axis.
    """

    functions: str
    verb: str
    store: str
    bound_to: str = "0"  # The target, where no argument says.
    name: str = ""
    target: str = ""
    unit: str = ""
    level: str = ""
    offsets: tuple[str, ...] = ()
    sizes: tuple[str, ...] = ()
    data: str = ""  # Where it is null, the call only makes room.
    mode: str = ""  # The access of a mapping, the planes of a framebuffer, or the type of indices.


_IMAGE = "(Tex|Texture|MultiTex)(Sub)?Image"
_UPLOADS = f"gl(Compressed)?{_IMAGE}[123]D(EXT|OES)?"
_COPIES = f"glCopy{_IMAGE}[123]D(EXT|OES)?"
_READ_BACKS = f"glGetn?(Compressed)?{_IMAGE}(EXT|ARB)?"
_PIXELS = "pixels data img bits"
_EXTENT = ("width", "height", "depth")
_CLEARS = "glClear(Buffer|NamedFramebuffer)(fv|iv|uiv|fi)"
_BLITS = "glBlit(Named)?Framebuffer"
_DRAW, _READ = "GL_DRAW_FRAMEBUFFER", "GL_READ_FRAMEBUFFER"
_VECTOR = r"(Matrix)?\d(x\d)?(f|d|i|ui|i64|ui64)v?(ARB|EXT|NV)?"


def _image(functions: str, verb: str, store: str = "image", data: str = "") -> Use:
    return Use(functions, verb, store, name="texture", target="target", unit="texunit", level="level lod",
               offsets=("xoffset", "yoffset", "zoffset"), sizes=_EXTENT, data=data)


def _copied_image(verb: str, end: str) -> Use:
    return Use("glCopyImageSubData", verb, "image", name=end + "Name", target=end + "Target", level=end + "Level",
               offsets=(end + "X", end + "Y", end + "Z"),
               sizes=("srcWidth width", "srcHeight height", "srcDepth depth"))


def _bytes(functions: str, verb: str, data: str = "") -> Use:
    return Use(functions, verb, "bytes", name="buffer", target="target", offsets=("offset",), sizes=("size length",),
               data=data, mode="access")


def _copied_bytes(verb: str, end: str) -> Use:
    return Use("glCopy(Named)?BufferSubData glNamedCopyBufferSubDataEXT", verb, "bytes", name=end + "Buffer",
               target=end + "Target", offsets=(end + "Offset",), sizes=("size",))


USES = [
    _image(_UPLOADS, "write", data=_PIXELS),
    _image(f"{_COPIES} glClearTex(Sub)?Image", "write"),
    _image(r"gl(Tex|Texture)Storage[123]D(Multisample)? glInvalidateTex(Sub)?Image", "discard"),
    _image("glGenerate(Texture|MultiTex)?Mipmap(EXT)?", "discard", "mipmaps"),
    _image(_READ_BACKS, "read"),
    _copied_image("read", "src"),
    _copied_image("write", "dst"),

    _bytes("gl(Named)?Buffer(Data|SubData|Storage)", "write", "data"),
    _bytes("glClear(Named)?Buffer(Sub)?Data", "write"),
    _bytes("glInvalidateBuffer(Sub)?Data", "discard"),
    _bytes("glGet(Named)?BufferSubData", "read"),
    _bytes("glMap(Named)?Buffer(Range)?", "map"),
    _copied_bytes("read", "read"),
    _copied_bytes("write", "write"),
    Use(_UPLOADS, "read", "pixel_buffer", "GL_PIXEL_UNPACK_BUFFER", offsets=(_PIXELS,), sizes=_EXTENT),
    Use(f"glReadn?Pixels {_READ_BACKS}", "write", "pixel_buffer", "GL_PIXEL_PACK_BUFFER", offsets=(_PIXELS,),
        sizes=_EXTENT),
    *(Use(each.functions, "read", "bytes", "GL_DRAW_INDIRECT_BUFFER", offsets=("indirect",))
      for each in INDIRECT_DRAWS),
    Use("glDispatchComputeIndirect", "read", "bytes", "GL_DISPATCH_INDIRECT_BUFFER", offsets=("indirect",)),

    Use(f"gl(Program)?Uniform{_VECTOR}", "write", "uniforms", name="program", offsets=("location",), sizes=("count",)),
    Use("glGetn?Uniform(f|d|i|ui)v", "read", "uniforms", name="program programObj", offsets=("location",)),
    Use("glLinkProgram glProgramBinary", "discard", "uniforms", name="program programObj"),

    Use("glClear", "clear", "planes_by_mask", _DRAW, mode="mask"),
    Use(_CLEARS, "clear", "planes_by_token", _DRAW, name="framebuffer", mode="buffer", data="value",
        level="drawbuffer"),
    Use(_BLITS, "read", "planes_by_mask", _READ, name="readFramebuffer", mode="mask"),
    Use(_BLITS, "write", "planes_by_mask", _DRAW, name="drawFramebuffer", mode="mask", offsets=("dstX0", "dstY0"),
        sizes=("dstX1", "dstY1")),
    Use(f"glReadn?Pixels {_COPIES}", "read", "planes_by_token", _READ, mode="format internalformat"),
    Use("glInvalidateFramebuffer glInvalidateNamedFramebufferData glDiscardFramebufferEXT", "discard",
        "planes_by_list", _DRAW, name="framebuffer", target="target", sizes=("numAttachments",), data="attachments"),

    *(Use(each.functions, "read", "shader_inputs") for each in DRAWS + DISPATCHES),
    Use(r"glDrawArrays(Instanced\w*)?", "read", "vertices", offsets=("first start",), sizes=("count",)),
    Use(r"glDrawArraysIndirect glMultiDrawArrays\w* glDrawTransformFeedback\w*", "read", "vertices"),
    *(Use(each.functions, "read", "vertices") for each in INDEXED_DRAWS),
    Use(r"glDraw(Range)?Elements(Instanced|Base)\w* glDraw(Range)?Elements", "read", "indices",
        "GL_ELEMENT_ARRAY_BUFFER", offsets=("indices",), sizes=("count",), mode="type"),
    Use(r"glMultiDrawElements\w* glDrawElementsIndirect", "read", "bytes", "GL_ELEMENT_ARRAY_BUFFER"),
    *(Use(each.functions, "draw", "planes_drawn", _DRAW) for each in DRAWS),
]

# The type of object that a parameter of this name stands for, if it is a single GLuint or a GLsync.
NAMES = {
    "buffer": "buffer readBuffer writeBuffer", "texture": "texture origtexture", "renderbuffer": "renderbuffer",
    "sampler": "sampler", "program": "program", "shader": "shader", "sync": "sync",
    "vertex_array": "array vaobj", "framebuffer": "framebuffer readFramebuffer drawFramebuffer",
    "transform_feedback": "xfb", "program_pipeline": "pipeline",
}
# Functions in which a parameter stands for another type than its name says, or in which it is an array.
OTHER_NAMES = [
    (r"glBeginQuery(Indexed)? glQueryCounter glGetQuery(Buffer)?Objectu?i(64)?v glBeginConditionalRender",
     "id", "query"),
    (r"glBindTransformFeedback glDrawTransformFeedback\w*", "id", "transform_feedback"),
    ("glCallList", "list", "display_list"),
    ("glBindTextures glBindImageTextures", "textures", "texture"),
    ("glBindSamplers", "samplers", "sampler"),
    ("glBindBuffers(Base|Range) glBindVertexBuffers glVertexArrayVertexBuffers", "buffers", "buffer"),
]
# These take any name, or names of another kind.
NOT_NAMING = r"glIs\w+ glDelete\w+ glBindProgramARB glGetProgramNamed\w+ gl(Get)?NamedProgram\w+ gl\w+(ATI|SGIX|INTEL)"

# After these, another context may read what this one wrote. So it may after a context switch or a swap.
FLUSHES = ("glFlush glFinish glFenceSync glClientWaitSync glSetFenceNV glSignalSemaphoreEXT eglCreateSync(KHR)? "
           "eglWaitGL eglWaitClient glXWaitGL")

# Probing and tear-down.
HARMLESS_WITHOUT_CONTEXT = r"glGet\w+ glIs\w+ glAre\w+ glCheck\w+Status\w* glDelete\w+"

# These change no state, raise no error, and draw nothing by themselves.
INERT = r"glVertex[234][sifd]v?"
