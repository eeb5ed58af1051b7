"""Framebuffer bindings, and the state inside a framebuffer."""

from typing import Any, Iterator

from .calls import BLITS, CLEARS, COPIES, DRAWS, PIXEL_READS
from .schema import (ATTACHMENT, NAME, TARGET, TOKEN, Argument, Domain, Owner, Phase, Setting, Since,
                     Spread, call, on)
from .shorthand import boolean, enum, integer, keyed, name

_OBJECTS = Since(30, 20, "ARB_framebuffer_object EXT_framebuffer_object")
_SEPARATE_READ = Since(30, 30, "ARB_framebuffer_object EXT_framebuffer_blit ANGLE_framebuffer_blit "
                       "NV_framebuffer_blit")
_ATTACH = r"Framebuffer(Renderbuffer|Texture\w*)"
_WRITERS = DRAWS + CLEARS + BLITS
_READERS = PIXEL_READS + COPIES + BLITS
_COLOURS = Domain("colour attachment", "GL_MAX_COLOR_ATTACHMENTS", Spread.argument,
                  limit_since=Since(30, 30, "ARB_framebuffer_object EXT_framebuffer_object EXT_draw_buffers"))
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
                    integer(part + "TEXTURE_LAYER", since=Since(30, 30, "ARB_framebuffer_object"), **detail),
                    boolean(part + "LAYERED", since=Since(32, 32), **detail)],
                   call("attach", point),
                   [on("gl" + _ATTACH, TARGET, recognised), on("glNamed" + _ATTACH, NAME, recognised)],
                   _OBJECTS, get=call("get_attachment", point, TOKEN), read_by=_WRITERS, phase=Phase.bindings,
                   saved_by=[on("glGetFramebufferAttachmentParameteriv", TARGET, recognised),
                             on("glGetNamedFramebufferAttachmentParameteriv", NAME, recognised)],
                   **_INSIDE, **more)


def _contents() -> Iterator[Setting]:
    yield _attachment(ATTACHMENT, ATTACHMENT, domain=_COLOURS)
    for point in ("GL_DEPTH_ATTACHMENT", "GL_STENCIL_ATTACHMENT"):
        yield _attachment(point, point + " GL_DEPTH_STENCIL_ATTACHMENT", point)
    yield Setting("the draw buffers", "later draws into the framebuffer go to the wrong attachments",
                  "framebuffer_contents",
                  [enum(f"GL_DRAW_BUFFER{number}", None, also="" if number else "GL_DRAW_BUFFER",
                        limited=("GL_MAX_DRAW_BUFFERS", number)) for number in range(16)],
                  call("set_draw_buffers"),
                  [on("glDrawBuffers? glDrawBuffersIndexedEXT"),
                   on("glNamedFramebufferDrawBuffers? glFramebufferDrawBuffers?EXT", NAME)],
                  Since(20, 30, "EXT_draw_buffers"), read_by=_WRITERS, pushed_by="COLOR_BUFFER", **_INSIDE)
    yield Setting("the read buffer", "later read-backs and blits take the wrong attachment",
                  "framebuffer_contents", [enum("GL_READ_BUFFER", None)], call("glReadBuffer"),
                  [on("glReadBuffer"), on("glNamedFramebufferReadBuffer glFramebufferReadBufferEXT", NAME)],
                  Since(10, 30), owner=Owner.read_framebuffer, read_by=_READERS, inheritable=False,
                  pushed_by="PIXEL_MODE")
    no_attachments = Since(43, 31, "ARB_framebuffer_no_attachments")
    for row in (*(integer("GL_FRAMEBUFFER_DEFAULT_" + size) for size in ("WIDTH", "HEIGHT", "SAMPLES")),
                integer("GL_FRAMEBUFFER_DEFAULT_LAYERS", since=Since(32, 32)),
                boolean("GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS")):
        yield keyed("a parameter", "later draws without attachments have the wrong size",
                    "framebuffer_contents", "glFramebufferParameter", row, since=no_attachments,
                    write=call("set_framebuffer_parameter", row.token),
                    set_by=[on("glFramebufferParameteri", TARGET, row.token),
                            on("glNamedFramebufferParameteri", NAME, row.token)],
                    get=call("get_framebuffer_parameter", TOKEN), **_INSIDE)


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
