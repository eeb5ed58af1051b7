"""The depth and stencil tests."""

from typing import Iterator

from .calls import DEPTH_CLEARS, NAMED_CLEARS, STENCIL_CLEARS
from .schema import TOKEN, Bits, Phase, Row, Setting, Since, Type, call, on
from .shorthand import boolean, enable, enum, integer, mask, simple


def _stencil_mask(token: str) -> Row:
    return mask(token, 0xFFFFFFFF, get=call("get_stencil_mask", TOKEN), low_byte_is_default=True)


def _stencil_face(face: str, prefix: str, side: str) -> Iterator[Setting]:
    def stencil(title: str, effect: str, function: str, *rows: Row, clears: bool = False) -> Setting:
        return simple(f"the {side} stencil {title}", effect, "stencil", function, *rows,
                      write=call(function + "Separate", face), enabled_by="GL_STENCIL_TEST",
                      set_by=[on(function), on(function + "Separate", face + " GL_FRONT_AND_BACK")],
                      disturbed_by=[on("glStencilFuncSeparateATI")] if function == "glStencilFunc" else (),
                      within="FrontStencilFace" if face == "GL_FRONT" else "",
                      always_read_by=STENCIL_CLEARS + NAMED_CLEARS if clears else (),
                      pushed_by="STENCIL_BUFFER", phase=Phase.dependent)

    yield stencil("function", "later draws pass or fail the stencil test in the wrong places",
                  "glStencilFunc", enum(prefix + "FUNC", "GL_ALWAYS"),
                  integer(prefix + "REF", get=call("get_stencil_reference", TOKEN)),
                  _stencil_mask(prefix + "VALUE_MASK"))
    yield stencil("operation", "later draws write the wrong stencil values", "glStencilOp",
                  *(enum(prefix + outcome, "GL_KEEP", names="StencilOp")
                    for outcome in ("FAIL", "PASS_DEPTH_FAIL", "PASS_DEPTH_PASS")))
    yield stencil("write mask", "later draws and clears leave the wrong stencil bits untouched",
                  "glStencilMask", _stencil_mask(prefix + "WRITEMASK"), clears=face == "GL_FRONT")


def _two_sided_extension() -> Iterator[Setting]:
    since = Since(extensions="EXT_stencil_two_side", compatibility=True)
    yield enable("GL_STENCIL_TEST_TWO_SIDE_EXT", "two-sided stencil", "later back faces get the wrong stencil test",
                 "stencil", "STENCIL_BUFFER", since=since, enabled_by="GL_STENCIL_TEST")
    yield simple("the active stencil face", "later stencil calls set the wrong face", "stencil",
                 "glActiveStencilFaceEXT", enum("GL_ACTIVE_STENCIL_FACE_EXT", "GL_FRONT"), since=since,
                 phase=Phase.selectors, read_by=(), edits_through=[on("glStencil(Func|Op|Mask)")],
                 inheritable=False, pushed_by="STENCIL_BUFFER")


def settings() -> Iterator[Setting]:
    yield enable("GL_DEPTH_TEST", "the depth test", "later draws are hidden, or show through what is nearer",
                 "depth", "DEPTH_BUFFER")
    yield simple("the depth function", "later draws are sorted by the wrong comparison", "depth",
                 "glDepthFunc", enum("GL_DEPTH_FUNC", "GL_LESS"), enabled_by="GL_DEPTH_TEST",
                 pushed_by="DEPTH_BUFFER")
    yield simple("the depth mask", "later draws and clears fail to write depth, or write it unasked", "depth",
                 "glDepthMask", boolean("GL_DEPTH_WRITEMASK", 1), enabled_by="GL_DEPTH_TEST",
                 always_read_by=DEPTH_CLEARS + NAMED_CLEARS, pushed_by="DEPTH_BUFFER")
    yield enable("GL_DEPTH_CLAMP", "depth clamping", "later draws are clipped differently at the near and "
                 "far planes", "clip", "TRANSFORM",
                 since=Since(32, 0, "ARB_depth_clamp EXT_depth_clamp NV_depth_clamp"))
    yield Setting("the clear depth", "later clears fill with the wrong depth", "clear",
                  [Row("GL_DEPTH_CLEAR_VALUE", Type.precise, 1, get=call("get_depth", TOKEN))],
                  call("set_clear_depth"), [on("glClearDepth(f|dNV)?")],
                  read_by=[on("glClear", Bits("GL_DEPTH_BUFFER_BIT"))], pushed_by="DEPTH_BUFFER")

    yield enable("GL_STENCIL_TEST", "the stencil test", "later draws are masked, or ignore their mask",
                 "stencil", "STENCIL_BUFFER")
    yield from _stencil_face("GL_FRONT", "GL_STENCIL_", "front")
    yield from _stencil_face("GL_BACK", "GL_STENCIL_BACK_", "back")
    yield from _two_sided_extension()
    yield simple("the clear stencil value", "later clears fill with the wrong stencil value", "clear",
                 "glClearStencil", integer("GL_STENCIL_CLEAR_VALUE"),
                 read_by=[on("glClear", Bits("GL_STENCIL_BUFFER_BIT"))], pushed_by="STENCIL_BUFFER")
