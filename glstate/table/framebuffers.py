"""Framebuffer bindings, and the state inside a framebuffer."""

from typing import Any, Iterator

from .calls import BLITS, CLEARS, COPIES, DRAWS, PIXEL_READS
from .schema import (ATTACHMENT, NAME, TARGET, TOKEN, Argument, Domain, Owner, Phase, Row, Setting, Since,
                     Spread, call, on)
from .shorthand import boolean, enum, integer, keyed, name

_OBJECTS = Since(30, 20, "ARB_framebuffer_object EXT_framebuffer_object")
_SEPARATE_READ = Since(30, 30, "ARB_framebuffer_object EXT_framebuffer_blit ANGLE_framebuffer_blit "
                       "NV_framebuffer_blit APPLE_framebuffer_multisample")
_LAYERS = Since(30, 30, "ARB_framebuffer_object EXT_framebuffer_object EXT_texture_array OES_texture_3D")
_LAYERED = Since(32, 32, "ARB_geometry_shader4 NV_geometry_program4 EXT_geometry_shader OES_geometry_shader")
_DEFAULT_LAYERS = Since(32, 32, "EXT_geometry_shader OES_geometry_shader")
_VIEWS = Since(extensions="OVR_multiview")
_IMPLICIT_SAMPLES = Since(extensions="EXT_multisampled_render_to_texture IMG_multisampled_render_to_texture")
_ATTACH = r"Framebuffer(Renderbuffer|Texture\w*)"
_WRITERS = DRAWS + CLEARS + BLITS
_READERS = PIXEL_READS + COPIES + BLITS
_COLOURS = Domain("colour attachment", "GL_MAX_COLOR_ATTACHMENTS", Spread.argument,
                  limit_since=Since(30, 30, "ARB_framebuffer_object EXT_framebuffer_object EXT_draw_buffers "
                                    "NV_fbo_color_attachments"))
_INSIDE: dict[str, Any] = {"owner": Owner.framebuffer, "inheritable": False}


def _attachment(point: Argument, recognised: Argument, target: str = "", **more: Any) -> Setting:
    part = "GL_FRAMEBUFFER_ATTACHMENT_"
    detail: dict[str, Any] = {"target": target, "folds_into": part + "OBJECT_NAME"}
    return Setting("an attachment", "later draws into the framebuffer go to the wrong image",
                   "framebuffer_contents",
                   [enum(part + "OBJECT_TYPE", "GL_NONE", **detail),
                    name(part + "OBJECT_NAME", "attachment", target=target),
                    integer(part + "TEXTURE_LEVEL", **detail),
                    enum(part + "TEXTURE_CUBE_MAP_FACE", "GL_NONE", **detail),
                    integer(part + "TEXTURE_LAYER", since=_LAYERS, **detail),
                    boolean(part + "LAYERED", since=_LAYERED, **detail),
                    integer(part + "TEXTURE_NUM_VIEWS_OVR", since=_VIEWS, **detail),
                    integer(part + "TEXTURE_BASE_VIEW_INDEX_OVR", since=_VIEWS, **detail),
                    integer(part + "TEXTURE_SAMPLES_EXT", since=_IMPLICIT_SAMPLES, **detail)],
                   call("attach", point),
                   [on("gl" + _ATTACH, TARGET, recognised), on("glNamed" + _ATTACH, NAME, recognised)],
                   _OBJECTS, get=call("get_attachment", point, TOKEN), read_by=_WRITERS, phase=Phase.bindings,
                   saved_by=[on("glGetFramebufferAttachmentParameteriv", TARGET, recognised),
                             on("glGetNamedFramebufferAttachmentParameteriv", NAME, recognised)],
                   **_INSIDE, **more)


def _parameter(row: Row, effect: str, since: Since) -> Setting:
    return keyed("a parameter", effect, "framebuffer_contents", "glFramebufferParameter", row, since=since,
                 write=call("set_framebuffer_parameter", row.token),
                 set_by=[on("glFramebufferParameteri", TARGET, row.token),
                         on("glNamedFramebufferParameteri", NAME, row.token)],
                 get=call("get_framebuffer_parameter", TOKEN), **_INSIDE)


def _contents() -> Iterator[Setting]:
    yield _attachment(ATTACHMENT, ATTACHMENT, domain=_COLOURS)
    for point in ("GL_DEPTH_ATTACHMENT", "GL_STENCIL_ATTACHMENT"):
        yield _attachment(point, point + " GL_DEPTH_STENCIL_ATTACHMENT", point)
    yield Setting("the draw buffers", "later draws into the framebuffer go to the wrong attachments",
                  "framebuffer_contents",
                  [enum(f"GL_DRAW_BUFFER{number}", None, also="" if number else "GL_DRAW_BUFFER",
                        get=call("get_draw_buffer", TOKEN), limited=("GL_MAX_DRAW_BUFFERS", number))
                   for number in range(16)],
                  call("set_draw_buffers"),
                  [on("glDrawBuffers? glDrawBuffersIndexedEXT"),
                   on("glNamedFramebufferDrawBuffers? glFramebufferDrawBuffers?EXT", NAME)],
                  Since(20, 30, "EXT_draw_buffers NV_draw_buffers"), read_by=_WRITERS, pushed_by="COLOR_BUFFER",
                  **_INSIDE)
    yield Setting("the read buffer", "later read-backs and blits take the wrong attachment",
                  "framebuffer_contents", [enum("GL_READ_BUFFER", None)], call("glReadBuffer"),
                  [on("glReadBuffer glReadBufferIndexedEXT"),
                   on("glNamedFramebufferReadBuffer glFramebufferReadBufferEXT", NAME)],
                  Since(10, 30, "NV_read_buffer"), owner=Owner.read_framebuffer, read_by=_READERS,
                  inheritable=False, pushed_by="PIXEL_MODE")
    for row in (*(integer("GL_FRAMEBUFFER_DEFAULT_" + size) for size in ("WIDTH", "HEIGHT", "SAMPLES")),
                integer("GL_FRAMEBUFFER_DEFAULT_LAYERS", since=_DEFAULT_LAYERS),
                boolean("GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS")):
        yield _parameter(row, "later draws without attachments have the wrong size",
                         Since(43, 31, "ARB_framebuffer_no_attachments"))
    yield _parameter(boolean("GL_FRAMEBUFFER_FLIP_Y_MESA"), "later draws into the framebuffer are upside down",
                     Since(extensions="MESA_framebuffer_flip_y"))


def settings() -> Iterator[Setting]:
    draw = "GL_FRAMEBUFFER GL_DRAW_FRAMEBUFFER"
    yield Setting("the draw framebuffer", "later draws and clears go to the wrong framebuffer", "framebuffer",
                  [name("GL_DRAW_FRAMEBUFFER_BINDING", "framebuffer")], call("bind_draw_framebuffer"),
                  [on("glBindFramebuffer", draw)], _OBJECTS, phase=Phase.bindings, read_by=_WRITERS,
                  edits_through=[on("gl" + _ATTACH, draw), on("glDrawBuffers?")], inheritable=False)
    yield Setting("the read framebuffer", "later read-backs and blits take the wrong framebuffer",
                  "framebuffer", [name("GL_READ_FRAMEBUFFER_BINDING", "framebuffer")],
                  call("glBindFramebuffer", "GL_READ_FRAMEBUFFER"),
                  [on("glBindFramebuffer", "GL_FRAMEBUFFER GL_READ_FRAMEBUFFER")], _SEPARATE_READ,
                  phase=Phase.bindings, read_by=_READERS, inheritable=False,
                  edits_through=[on("gl" + _ATTACH, "GL_READ_FRAMEBUFFER"), on("glReadBuffer")])
    yield Setting("the renderbuffer binding", "later storage calls resize the wrong renderbuffer", "framebuffer",
                  [name("GL_RENDERBUFFER_BINDING", "renderbuffer")],
                  call("glBindRenderbuffer", "GL_RENDERBUFFER"), [on("glBindRenderbuffer")], _OBJECTS,
                  edits_through=[on(r"glRenderbufferStorage\w*")])
    yield from _contents()
    yield Setting("pixel local storage", "later draws fail, as their shaders do not match the active planes",
                  "framebuffer", [integer("GL_PIXEL_LOCAL_STORAGE_ACTIVE_PLANES_ANGLE")], None,
                  [on("gl(Begin|End)PixelLocalStorage(Implicit)?ANGLE")],
                  Since(extensions="ANGLE_shader_pixel_local_storage"), get=call("get_storage_planes"),
                  disturbed_by=[on(rf"gl{_ATTACH} glBindFramebuffer glDeleteFramebuffers glDrawBuffers "
                                   r"glFramebufferPixelLocalStorage(Interrupt|Restore)ANGLE")],
                  read_by=DRAWS, paired=True, needs_hooks=True, inheritable=False)
