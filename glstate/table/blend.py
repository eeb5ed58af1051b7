"""Blending, and what else happens to a colour on its way into the framebuffer."""

from typing import Iterator

from .calls import ALL_BLITS, COLOUR_CLEARS, DRAWS, NAMED_CLEARS, PIXEL_READS
from .schema import DESKTOP, DRAW_BUFFERS, INDEX, Bits, Setting, Since, call, on
from .shorthand import boolean, colour, enable, enum, keyed, simple

_INDEXED_ES = "OES_draw_buffers_indexed EXT_draw_buffers_indexed"
_INDEXED_ENABLE = Since(30, 32, "EXT_draw_buffers2 " + _INDEXED_ES)
_INDEXED_FUNCTION = Since(40, 32, "ARB_draw_buffers_blend AMD_draw_buffers_blend " + _INDEXED_ES)


def settings() -> Iterator[Setting]:
    yield enable("GL_BLEND", "blending", "later draws blend where they should overwrite, or the reverse",
                 "blend", "COLOR_BUFFER", domain=DRAW_BUFFERS, indexed_since=_INDEXED_ENABLE)
    yield simple("the blend function", "later draws blend with the wrong factors", "blend",
                 "glBlendFuncSeparate",
                 enum("GL_BLEND_SRC_RGB", "GL_ONE", names="BlendingFactor", also="GL_BLEND_SRC"),
                 enum("GL_BLEND_DST_RGB", "GL_ZERO", names="BlendingFactor", also="GL_BLEND_DST"),
                 enum("GL_BLEND_SRC_ALPHA", "GL_ONE", names="BlendingFactor"),
                 enum("GL_BLEND_DST_ALPHA", "GL_ZERO", names="BlendingFactor"),
                 set_by=[on("glBlendFunc(Separate)?"), on("glBlendFunc(Separate)?i", INDEX)],
                 domain=DRAW_BUFFERS, write_index=call("glBlendFuncSeparatei", INDEX),
                 indexed_since=_INDEXED_FUNCTION, enabled_by="GL_BLEND", pushed_by="COLOR_BUFFER")
    yield simple("the blend equation", "later draws combine colours with the wrong operation", "blend",
                 "set_blend_equation",
                 enum("GL_BLEND_EQUATION_RGB", "GL_FUNC_ADD"), enum("GL_BLEND_EQUATION_ALPHA", "GL_FUNC_ADD"),
                 set_by=[on("glBlendEquation(Separate)?"), on("glBlendEquation(Separate)?i", INDEX)],
                 domain=DRAW_BUFFERS, write_index=call("set_blend_equation_at", INDEX),
                 indexed_since=_INDEXED_FUNCTION, enabled_by="GL_BLEND", pushed_by="COLOR_BUFFER")
    yield simple("the blend colour", "later draws that blend with a constant use the wrong one", "blend",
                 "glBlendColor", colour("GL_BLEND_COLOR", 0, 0, 0, 0), enabled_by="GL_BLEND",
                 pushed_by="COLOR_BUFFER")
    yield enable("GL_BLEND_ADVANCED_COHERENT_KHR", "coherent advanced blending",
                 "overlapping draws with an advanced equation blend out of order", "blend", "COLOR_BUFFER",
                 since=Since(extensions="KHR_blend_equation_advanced_coherent NV_blend_equation_advanced_coherent"),
                 default=1, enabled_by="GL_BLEND")

    yield simple("the colour mask", "later draws and clears leave the wrong channels untouched", "color",
                 "glColorMask", boolean("GL_COLOR_WRITEMASK", (1, 1, 1, 1), count=4),
                 set_by=[on("glColorMask"), on("glColorMaski", INDEX)], domain=DRAW_BUFFERS,
                 write_index=call("glColorMaski", INDEX), indexed_since=_INDEXED_ENABLE,
                 read_by=DRAWS + COLOUR_CLEARS + NAMED_CLEARS, pushed_by="COLOR_BUFFER")
    yield enable("GL_DITHER", "dithering", "later draws and clears dither differently", "color",
                 "COLOR_BUFFER", default=1, read_by=DRAWS + COLOUR_CLEARS)
    yield enable("GL_FRAMEBUFFER_SRGB", "sRGB conversion", "later output is too bright or too dark", "color",
                 "COLOR_BUFFER", default_es=1, read_by=DRAWS + COLOUR_CLEARS + NAMED_CLEARS + ALL_BLITS,
                 since=Since(30, 0, "ARB_framebuffer_sRGB EXT_framebuffer_sRGB EXT_sRGB_write_control"))
    yield enable("GL_COLOR_LOGIC_OP", "the logic operation switch",
                 "later draws apply a bitwise operation instead of blending, or the reverse", "color",
                 "COLOR_BUFFER", since=DESKTOP)
    yield simple("the logic operation", "later draws apply the wrong bitwise operation", "color", "glLogicOp",
                 enum("GL_LOGIC_OP_MODE", "GL_COPY"), since=DESKTOP, enabled_by="GL_COLOR_LOGIC_OP",
                 pushed_by="COLOR_BUFFER")
    for token, default, legacy, pushed_by, read_by in (
            ("GL_CLAMP_READ_COLOR", "GL_FIXED_ONLY", False, "COLOR_BUFFER", PIXEL_READS),
            ("GL_CLAMP_VERTEX_COLOR", "GL_TRUE", True, "LIGHTING", DRAWS),
            ("GL_CLAMP_FRAGMENT_COLOR", "GL_FIXED_ONLY", True, "COLOR_BUFFER", DRAWS)):
        yield keyed("colour clamping", "colours outside 0 to 1 are clamped or kept unexpectedly", "color",
                    "glClampColor", enum(token, default, names="Boolean"), write=call("glClampColor", token),
                    since=Since(30, 0, "ARB_color_buffer_float", legacy), read_by=read_by,
                    pushed_by=pushed_by + " ENABLE")
    yield simple("the clear colour", "later clears fill with the wrong colour", "clear", "glClearColor",
                 colour("GL_COLOR_CLEAR_VALUE", 0, 0, 0, 0), set_by=[on("glClearColor(IiEXT|IuiEXT)?")],
                 read_by=[on("glClear", Bits("GL_COLOR_BUFFER_BIT"))], pushed_by="COLOR_BUFFER")
