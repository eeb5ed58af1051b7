"""The rest of the compatibility profile: current values, raster position, stipples, pixel transfer."""

from typing import Any, Iterator

from .calls import COPIES, DRAWS, PIXEL_DRAWS, READ_BACKS, UPLOADS, VERTEX_COMBINATIONS
from .lighting import COLOUR_CALLS
from .schema import (COORDINATE_UNITS, INDEX, LEGACY, UNIT, At, Condition, Phase, Row, Setting, Since, Type,
                     call, on)
from .shorthand import boolean, colour, enable, enum, integer, keyed, mask, real, simple

_GROUP = "fixed_function"
_POSITIONING = [on(r"glRasterPos[234][sifd]v? glWindowPos[234][sifd]v?(MESA)?")]
_SINCE_14 = Since(14, compatibility=True)
_ALPHA_TEST = Since(10, 0, "QCOM_alpha_test", compatibility=True)
_SINCE_20 = Since(20, compatibility=True)


def _current_values() -> Iterator[Setting]:
    def current(title: str, row: Row, writer: str, functions: str, **more: Any) -> Setting:
        more.setdefault("since", LEGACY)
        more.setdefault("condition", Condition.doubtful)
        more.setdefault("set_by", [on(functions)])
        more.setdefault("write", call(writer))
        return Setting(f"the current {title}", f"later draws that give no {title} use this one",
                       "current_values", [row], read_by=DRAWS + _POSITIONING, pushed_by="CURRENT",
                       disturbed_by=[on(rf"glArrayElement glVertexAttribs?\d\w+NV {VERTEX_COMBINATIONS}", at=At.all)],
                       between_begin_end=True, **more)

    yield current("colour", real("GL_CURRENT_COLOR", 1, 1, 1, 1), "glColor4fv", COLOUR_CALLS,
                  condition=Condition.current_colour)
    yield current("secondary colour", real("GL_CURRENT_SECONDARY_COLOR", 0, 0, 0, 1), "glSecondaryColor3fv",
                  r"glSecondaryColorP?3\w+", since=_SINCE_14, enabled_by="GL_COLOR_SUM")
    yield current("normal", real("GL_CURRENT_NORMAL", 0, 0, 1), "glNormal3fv", r"glNormalP?3(u?i|[bsfdh])v?(NV)?")
    yield current("fog coordinate", real("GL_CURRENT_FOG_COORD", 0), "glFogCoordf", "glFogCoord[fdh]v?(NV)?",
                  since=_SINCE_14, enabled_by="GL_FOG")
    yield current("edge flag", boolean("GL_EDGE_FLAG", 1), "glEdgeFlag", "glEdgeFlagv?")
    forms = r"CoordP?[1-4](u?i|[sfdh])v?(NV)?"
    yield current("texture coordinate", real("GL_CURRENT_TEXTURE_COORDS", 0, 0, 0, 1), "", "",
                  write=call("glMultiTexCoord4fv", UNIT), domain=COORDINATE_UNITS,
                  set_by=[on("glTex" + forms, at=At.first), on("glMultiTex" + forms, UNIT)])


def _raster_position() -> Iterator[Setting]:
    effect = "later bitmaps and pixel rectangles are misplaced, miscoloured or dropped"
    shared: dict[str, Any] = {"read_by": PIXEL_DRAWS, "pushed_by": "CURRENT", "phase": Phase.dependent,
                              "condition": Condition.doubtful}
    yield Setting("the raster position", effect, "current_values",
                  [real("GL_CURRENT_RASTER_POSITION", 0, 0, 0, 1), boolean("GL_CURRENT_RASTER_POSITION_VALID", 1),
                   real("GL_CURRENT_RASTER_COLOR", 1, 1, 1, 1),
                   real("GL_CURRENT_RASTER_SECONDARY_COLOR", 0, 0, 0, 1, since=Since(21)),
                   real("GL_CURRENT_RASTER_DISTANCE", 0)],
                  call("set_raster_position"), [], _SINCE_14, disturbed_by=_POSITIONING + [on("glBitmap")],
                  **shared)
    yield Setting("the raster position", effect, "current_values",
                  [real("GL_CURRENT_RASTER_TEXTURE_COORDS", 0, 0, 0, 1)],
                  call("set_raster_coordinates", INDEX), [], _SINCE_14, COORDINATE_UNITS,
                  disturbed_by=[on(_POSITIONING[0].functions, at=At.all)], **shared)


def _pixel_transfer() -> Iterator[Setting]:
    channels = ("RED", "GREEN", "BLUE", "ALPHA", "DEPTH")
    for row in (*(real(f"GL_{channel}_SCALE", 1) for channel in channels),
                *(real(f"GL_{channel}_BIAS", 0) for channel in channels),
                boolean("GL_MAP_COLOR"), boolean("GL_MAP_STENCIL"), integer("GL_INDEX_SHIFT"),
                integer("GL_INDEX_OFFSET")):
        yield keyed("pixel transfer", "later uploads and read-backs have their values altered", _GROUP,
                    "glPixelTransfer", row, since=LEGACY, read_by=UPLOADS + READ_BACKS + COPIES,
                    pushed_by="PIXEL_MODE")
    yield simple("the pixel zoom", "later pixel rectangles are scaled or flipped", _GROUP, "glPixelZoom",
                 real("GL_ZOOM_X", 1), real("GL_ZOOM_Y", 1), since=LEGACY, read_by=PIXEL_DRAWS,
                 pushed_by="PIXEL_MODE")


def _fragments() -> Iterator[Setting]:
    yield enable("GL_ALPHA_TEST", "the alpha test", "later draws lose their faint pixels, or keep them", _GROUP,
                 "COLOR_BUFFER", since=_ALPHA_TEST)
    yield simple("the alpha function", "later draws lose the wrong pixels", _GROUP, "glAlphaFunc",
                 enum("GL_ALPHA_TEST_FUNC", "GL_ALWAYS"), colour("GL_ALPHA_TEST_REF", 0), since=_ALPHA_TEST,
                 enabled_by="GL_ALPHA_TEST", pushed_by="COLOR_BUFFER")
    yield enable("GL_COLOR_SUM", "the colour sum", "later draws gain or lose the secondary colour", _GROUP,
                 "FOG", since=_SINCE_14, condition=Condition.fixed_function)
    yield enable("GL_VERTEX_PROGRAM_TWO_SIDE", "two-sided shading", "later back faces get the wrong colour",
                 _GROUP, "ENABLE", since=_SINCE_20, condition=Condition.doubtful)
    yield enable("GL_POLYGON_STIPPLE", "polygon stippling", "later polygons have holes, or none", _GROUP,
                 "POLYGON", since=LEGACY)
    yield simple("the polygon stipple", "later stippled polygons have the wrong pattern", _GROUP,
                 "glPolygonStipple", mask("GL_POLYGON_STIPPLE", [0xFFFFFFFF] * 32, count=32, suffix="pattern"),
                 write=call("set_polygon_stipple"), get=call("get_polygon_stipple"), since=LEGACY,
                 saved_by=[on("glGetn?PolygonStipple")], enabled_by="GL_POLYGON_STIPPLE",
                 pushed_by="POLYGON_STIPPLE")
    doubtful: dict[str, Any] = {"since": LEGACY, "condition": Condition.doubtful}
    yield enable("GL_LINE_STIPPLE", "line stippling", "later lines are dashed, or solid", _GROUP, "LINE",
                 **doubtful)
    yield simple("the line stipple", "later dashed lines have the wrong pattern", _GROUP, "glLineStipple",
                 integer("GL_LINE_STIPPLE_REPEAT", 1), mask("GL_LINE_STIPPLE_PATTERN", 0xFFFF),
                 enabled_by="GL_LINE_STIPPLE", pushed_by="LINE", **doubtful)
    yield enable("GL_POINT_SMOOTH", "point smoothing", "later points are round, or square", _GROUP, "POINT",
                 **doubtful)
    yield enable("GL_POINT_SPRITE", "point sprites", "later points are textured wrongly", _GROUP, "POINT",
                 since=_SINCE_20, condition=Condition.doubtful)
    for row in (real("GL_POINT_SIZE_MIN", 0), Row("GL_POINT_SIZE_MAX", Type.real, None),
                real("GL_POINT_DISTANCE_ATTENUATION", 1, 0, 0)):
        yield keyed("a point parameter", "later points have the wrong size", _GROUP, "glPointParameter", row,
                    since=_SINCE_14, condition=Condition.doubtful, pushed_by="POINT")


def settings() -> Iterator[Setting]:
    for part in (_current_values, _raster_position, _pixel_transfer, _fragments):
        yield from part()
    yield simple("the display list base", "later text drawn with glCallLists shows the wrong glyphs", _GROUP,
                 "glListBase", integer("GL_LIST_BASE"), since=LEGACY, read_by=[on("glCallLists")],
                 pushed_by="LIST")
    yield simple("the render mode", "later draws are selected or fed back instead of drawn", _GROUP,
                 "glRenderMode", enum("GL_RENDER_MODE", "GL_RENDER"), write=call("set_render_mode"),
                 since=LEGACY, paired=True, inheritable=False)
