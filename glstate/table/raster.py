"""Primitives, clipping, rasterising and multisampling."""

from typing import Any, Iterator

from .buffers import FEEDBACK
from .calls import CLEARS, DRAWS, INDEXED_DRAWS, NAMED_CLEARS
from .schema import (ANY, DESKTOP, INDEX, TOKEN, Condition, Domain, Setting, Since, Spread, call, on)
from .shorthand import boolean, enable, enum, integer, keyed, mask, real, simple

_OFFSETS = "GL_POLYGON_OFFSET_FILL GL_POLYGON_OFFSET_LINE GL_POLYGON_OFFSET_POINT"
_WIREFRAME = Since(11, 0, "NV_polygon_mode ANGLE_polygon_mode")
_DOUBTFUL = Condition.doubtful


def _polygons() -> Iterator[Setting]:
    yield enable("GL_CULL_FACE", "face culling", "later draws lose their faces, or show their insides",
                 "cull", "POLYGON")
    yield simple("the culled face", "later draws lose the wrong faces", "cull", "glCullFace",
                 enum("GL_CULL_FACE_MODE", "GL_BACK"), enabled_by="GL_CULL_FACE", pushed_by="POLYGON")
    yield simple("the winding order", "later draws take their back faces for front faces", "cull",
                 "glFrontFace", enum("GL_FRONT_FACE", "GL_CCW"), pushed_by="POLYGON")
    yield simple("the polygon mode", "later draws come out as wireframe or points, or filled", "raster",
                 "glPolygonMode",
                 enum("GL_POLYGON_MODE", ("GL_FILL", "GL_FILL"), count=2, get=call("get_polygon_mode", TOKEN)),
                 write=call("set_polygon_mode"), since=_WIREFRAME, pushed_by="POLYGON")
    for token, since in zip(_OFFSETS.split(), (Since(11, 20), _WIREFRAME, Since(11, 0, "NV_polygon_mode"))):
        yield enable(token, "the polygon offset switch", "later draws have their depth shifted, or not",
                     "raster", "POLYGON", since=since)
    yield simple("the polygon offset", "later draws have their depth shifted by the wrong amount", "raster",
                 "set_polygon_offset", real("GL_POLYGON_OFFSET_FACTOR", 0), real("GL_POLYGON_OFFSET_UNITS", 0),
                 set_by=[on("glPolygonOffset(Clamp)?")], enabled_by=_OFFSETS, pushed_by="POLYGON")
    yield simple("the polygon offset clamp", "later draws have their depth shift limited wrongly", "raster",
                 "set_polygon_offset_clamp", real("GL_POLYGON_OFFSET_CLAMP", 0),
                 set_by=[on("glPolygonOffsetClamp")], disturbed_by=[on("glPolygonOffset")],
                 since=Since(46, 0, "ARB_polygon_offset_clamp EXT_polygon_offset_clamp"),
                 enabled_by=_OFFSETS, pushed_by="POLYGON")
    yield enable("GL_POLYGON_SMOOTH", "polygon smoothing", "later draws show seams between triangles",
                 "raster", "POLYGON", since=DESKTOP)


def _lines_and_points() -> Iterator[Setting]:
    yield simple("the line width", "later lines have the wrong width", "raster", "glLineWidth",
                 real("GL_LINE_WIDTH", 1), condition=_DOUBTFUL, pushed_by="LINE")
    yield enable("GL_LINE_SMOOTH", "line smoothing", "later lines are blurred or jagged", "raster", "LINE",
                 since=DESKTOP, condition=_DOUBTFUL)
    yield simple("the point size", "later points have the wrong size", "raster", "glPointSize",
                 real("GL_POINT_SIZE", 1), since=DESKTOP, condition=_DOUBTFUL, pushed_by="POINT")
    yield enable("GL_PROGRAM_POINT_SIZE", "the source of the point size",
                 "later points take their size from the wrong place", "raster", "ENABLE", since=Since(20),
                 condition=_DOUBTFUL)
    for row in (real("GL_POINT_FADE_THRESHOLD_SIZE", 1), enum("GL_POINT_SPRITE_COORD_ORIGIN", "GL_UPPER_LEFT")):
        yield keyed("a point parameter", "later points fade or are textured wrongly", "raster",
                    "glPointParameter", row, since=Since(20), condition=_DOUBTFUL, pushed_by="POINT")


def _restart() -> Iterator[Setting]:
    restart = "later indexed draws break their strips in the wrong places"
    switches = "gl(En|Dis)able(ClientState)?"
    by_extension = [on(switches, "GL_PRIMITIVE_RESTART_NV"),
                    on("gl(En|Dis)ableVertexArrayEXT", ANY, "GL_PRIMITIVE_RESTART_NV")]
    yield enable("GL_PRIMITIVE_RESTART", "primitive restart", restart, "raster", "CLIENT_VERTEX_ARRAY",
                 since=Since(31), read_by=INDEXED_DRAWS, disturbed_by=by_extension)
    yield enable("GL_PRIMITIVE_RESTART_FIXED_INDEX", "primitive restart", restart, "raster",
                 "CLIENT_VERTEX_ARRAY", since=Since(43, 30, "ARB_ES3_compatibility"), read_by=INDEXED_DRAWS)
    yield simple("the primitive restart index", restart, "raster", "glPrimitiveRestartIndex",
                 mask("GL_PRIMITIVE_RESTART_INDEX", 0), set_by=[on("glPrimitiveRestartIndex(NV)?")],
                 since=Since(31), read_by=INDEXED_DRAWS, enabled_by="GL_PRIMITIVE_RESTART",
                 pushed_by="CLIENT_VERTEX_ARRAY")
    # Mesa keeps these and the core ones as one state.
    extension: dict[str, Any] = {"since": Since(extensions="NV_primitive_restart", compatibility=True),
                                 "read_by": INDEXED_DRAWS, "inheritable": False, "pushed_by": "CLIENT_VERTEX_ARRAY"}
    yield Setting("primitive restart", restart, "raster",
                  [boolean("GL_PRIMITIVE_RESTART_NV", folds_into="GL_PRIMITIVE_RESTART")],
                  call("set_client_state", "GL_PRIMITIVE_RESTART_NV"), by_extension, get=call("glIsEnabled", TOKEN),
                  disturbed_by=[on(switches, "GL_PRIMITIVE_RESTART")], **extension)
    yield simple("the primitive restart index", restart, "raster", "glPrimitiveRestartIndexNV",
                 mask("GL_PRIMITIVE_RESTART_INDEX_NV", 0, folds_into="GL_PRIMITIVE_RESTART_INDEX"),
                 disturbed_by=[on("glPrimitiveRestartIndex")], enabled_by="GL_PRIMITIVE_RESTART_NV", **extension)


def _primitives() -> Iterator[Setting]:
    yield enable("GL_RASTERIZER_DISCARD", "rasteriser discard", "later draws and clears produce nothing",
                 "raster", since=FEEDBACK, read_by=DRAWS + CLEARS + NAMED_CLEARS)
    yield from _restart()
    yield simple("the provoking vertex", "later flat-shaded draws take values from the wrong vertex", "raster",
                 "glProvokingVertex", enum("GL_PROVOKING_VERTEX", "GL_LAST_VERTEX_CONVENTION"),
                 since=Since(32, 0, "ARB_provoking_vertex EXT_provoking_vertex ANGLE_provoking_vertex"),
                 condition=_DOUBTFUL, pushed_by="LIGHTING")
    for row, since in (
            (integer("GL_PATCH_VERTICES", 3),
             Since(40, 32, "ARB_tessellation_shader EXT_tessellation_shader OES_tessellation_shader")),
            (real("GL_PATCH_DEFAULT_INNER_LEVEL", 1, 1), Since(40, 0, "ARB_tessellation_shader")),
            (real("GL_PATCH_DEFAULT_OUTER_LEVEL", 1, 1, 1, 1), Since(40, 0, "ARB_tessellation_shader"))):
        yield keyed("a patch parameter", "later patches are tessellated wrongly", "raster", "glPatchParameter",
                    row, since=since, condition=_DOUBTFUL, pushed_by="CURRENT" if row.count == 1 else "")
    yield Setting("the primitive bounding box", "a tiling driver may cut later draws", "raster",
                  [real("GL_PRIMITIVE_BOUNDING_BOX", -1, -1, -1, 1, 1, 1, 1, 1)],
                  [call("glPrimitiveBoundingBox"), call("glPrimitiveBoundingBoxARB")],
                  [on("glPrimitiveBoundingBox")],
                  Since(0, 32, "ARB_ES3_2_compatibility EXT_primitive_bounding_box OES_primitive_bounding_box"),
                  read_by=DRAWS)


def _clipping() -> Iterator[Setting]:
    for number in range(8):
        yield enable(f"GL_CLIP_DISTANCE{number}", "a clip distance", "later draws are cut by a plane, or not",
                     "clip", "TRANSFORM", limited=("GL_MAX_CLIP_DISTANCES", number),
                     since=Since(10, 0, "EXT_clip_cull_distance APPLE_clip_distance ANGLE_clip_cull_distance"))
    yield simple("clip control", "later draws are upside down, or have the wrong depth", "clip",
                 "glClipControl", enum("GL_CLIP_ORIGIN", "GL_LOWER_LEFT"),
                 enum("GL_CLIP_DEPTH_MODE", "GL_NEGATIVE_ONE_TO_ONE"),
                 since=Since(45, 0, "ARB_clip_control EXT_clip_control"), pushed_by="TRANSFORM")


def _multisampling() -> Iterator[Setting]:
    effect = "later multisampled draws cover the wrong samples"
    sample_mask = Since(32, 31, "ARB_texture_multisample NV_explicit_multisample ANGLE_texture_multisample")
    desktop = Since(13, 0, "EXT_multisampled_compatibility")
    sample_shading = Since(40, 32, "ARB_sample_shading OES_sample_shading")
    yield enable("GL_MULTISAMPLE", "multisampling", "later draws lose or gain antialiasing", "multisample",
                 "MULTISAMPLE", default=1, since=desktop)
    for token, title, since in (
            ("GL_SAMPLE_ALPHA_TO_COVERAGE", "alpha to coverage", Since(13, 20)),
            ("GL_SAMPLE_ALPHA_TO_ONE", "alpha to one", desktop),
            ("GL_SAMPLE_COVERAGE", "the sample coverage switch", Since(13, 20)),
            ("GL_SAMPLE_SHADING", "sample shading", sample_shading)):
        yield enable(token, title, effect, "multisample", "MULTISAMPLE", since=since)
    yield enable("GL_SAMPLE_MASK", "the sample mask switch", effect, "multisample", since=sample_mask)
    yield simple("the sample coverage", effect, "multisample", "glSampleCoverage",
                 real("GL_SAMPLE_COVERAGE_VALUE", 1), boolean("GL_SAMPLE_COVERAGE_INVERT"),
                 enabled_by="GL_SAMPLE_COVERAGE", pushed_by="MULTISAMPLE")
    yield Setting("the sample mask", effect, "multisample", [mask("GL_SAMPLE_MASK_VALUE", 0xFFFFFFFF)],
                  call("glSampleMaski", INDEX), [on("glSampleMaski glSampleMaskIndexedNV", INDEX)], sample_mask,
                  Domain("mask word", "GL_MAX_SAMPLE_MASK_WORDS", Spread.argument), read_by=DRAWS,
                  enabled_by="GL_SAMPLE_MASK")
    yield simple("the sample shading rate", "later draws shade too many or too few samples", "multisample",
                 "glMinSampleShading", real("GL_MIN_SAMPLE_SHADING_VALUE", 0), since=sample_shading,
                 enabled_by="GL_SAMPLE_SHADING", pushed_by="MULTISAMPLE")


def settings() -> Iterator[Setting]:
    for part in (_polygons, _lines_and_points, _primitives, _clipping, _multisampling):
        yield from part()
