"""Lights, materials and fog."""

from typing import Any, Iterator

from .calls import DRAWS, VERTEX_COMBINATIONS
from .schema import LEGACY, TOKEN, Condition, Phase, Row, Setting, Since, call, on
from .shorthand import boolean, colour, enable, enum, keyed, real, simple

COLOUR_CALLS = r"glColor[34](b|s|i|f|d|ub|us|ui|h)v?(NV)? glColorP[34]uiv?"
_FIXED: dict[str, Any] = {"since": LEGACY, "condition": Condition.fixed_function}
_LIT: dict[str, Any] = {**_FIXED, "enabled_by": "GL_LIGHTING", "pushed_by": "LIGHTING"}
_WRONG = "later draws are lit wrongly"


def _light(number: int) -> Iterator[Setting]:
    light = f"GL_LIGHT{number}"
    level = float(number == 0)

    def row(token: str, *default: float) -> Row:
        return real(token, *default, target=light)

    yield enable(light, "a light's switch", _WRONG, "lighting", "LIGHTING", enabled_by="GL_LIGHTING", **_FIXED)
    for one in (row("GL_AMBIENT", 0, 0, 0, 1), row("GL_DIFFUSE", level, level, level, 1),
                row("GL_SPECULAR", level, level, level, 1), row("GL_POSITION", 0, 0, 1, 0),
                row("GL_SPOT_DIRECTION", 0, 0, -1), row("GL_SPOT_EXPONENT", 0), row("GL_SPOT_CUTOFF", 180),
                row("GL_CONSTANT_ATTENUATION", 1), row("GL_LINEAR_ATTENUATION", 0),
                row("GL_QUADRATIC_ATTENUATION", 0)):
        yield keyed("a light", _WRONG, "lighting", "glLight", one, get=call("glGetLight*v", light, TOKEN),
                    in_eye_space=one.token in ("GL_POSITION", "GL_SPOT_DIRECTION"),
                    **{**_LIT, "enabled_by": light})


def _material(face: str) -> Iterator[Setting]:
    tracking = [on(f"{COLOUR_CALLS} {VERTEX_COMBINATIONS} glColorMaterial glArrayElement glInterleavedArrays"),
                on("glEnable", "GL_COLOR_MATERIAL")]
    for token, default in (("GL_AMBIENT", (0.2, 0.2, 0.2, 1)), ("GL_DIFFUSE", (0.8, 0.8, 0.8, 1)),
                           ("GL_SPECULAR", (0, 0, 0, 1)), ("GL_EMISSION", (0, 0, 0, 1)),
                           ("GL_SHININESS", (0,))):
        tokens = token + (" GL_AMBIENT_AND_DIFFUSE" if token in ("GL_AMBIENT", "GL_DIFFUSE") else "")
        yield keyed("the material", _WRONG, "lighting", "glMaterial", real(token, *default, target=face),
                    set_by=[on("glMaterial[if]v?", face + " GL_FRONT_AND_BACK", tokens)],
                    disturbed_by=tracking if len(default) > 1 else (), phase=Phase.dependent,
                    get=call("get_material", face, TOKEN), write=call("set_material", face, token),
                    saved_by=[on("glGetMaterial[if]v", face, token)], between_begin_end=True, **_LIT)


def _fog() -> Iterator[Setting]:
    yield enable("GL_FOG", "the fog switch", "later draws gain or lose fog", "fixed_function", "FOG", **_FIXED)
    for row in (enum("GL_FOG_MODE", "GL_EXP"), real("GL_FOG_DENSITY", 1), real("GL_FOG_START", 0),
                real("GL_FOG_END", 1), colour("GL_FOG_COLOR", 0, 0, 0, 0),
                enum("GL_FOG_COORD_SRC", "GL_FRAGMENT_DEPTH", since=Since(14))):
        yield keyed("the fog", "later draws are fogged wrongly", "fixed_function", "glFog", row,
                    write=call("set_fog_colour") if row.count > 1 else call("glFog*", row.token),
                    enabled_by="GL_FOG", pushed_by="FOG", **_FIXED)


def settings() -> Iterator[Setting]:
    yield enable("GL_LIGHTING", "lighting", "later draws are dark, or flat", "lighting", "LIGHTING", **_FIXED)
    for number in range(8):
        yield from _light(number)
    for row in (real("GL_LIGHT_MODEL_AMBIENT", 0.2, 0.2, 0.2, 1), boolean("GL_LIGHT_MODEL_LOCAL_VIEWER"),
                boolean("GL_LIGHT_MODEL_TWO_SIDE"),
                enum("GL_LIGHT_MODEL_COLOR_CONTROL", "GL_SINGLE_COLOR", since=Since(12))):
        yield keyed("the light model", _WRONG, "lighting", "glLightModel", row, **_LIT)
    yield simple("the tracked material", "later colours change the wrong part of the material", "lighting",
                 "glColorMaterial", enum("GL_COLOR_MATERIAL_FACE", "GL_FRONT_AND_BACK"),
                 enum("GL_COLOR_MATERIAL_PARAMETER", "GL_AMBIENT_AND_DIFFUSE"), **_LIT)
    yield enable("GL_COLOR_MATERIAL", "colour tracking", "later colours overwrite the material, or leave it",
                 "lighting", "LIGHTING", enabled_by="GL_LIGHTING", **_FIXED)
    for face in ("GL_FRONT", "GL_BACK"):
        yield from _material(face)
    for token in ("GL_NORMALIZE", "GL_RESCALE_NORMAL"):
        yield enable(token, "the scaling of normals", "later draws are lit too brightly or too dimly",
                     "lighting", "TRANSFORM", enabled_by="GL_LIGHTING", **_FIXED)
    yield simple("the shade model", "later draws are faceted, or smoothed", "lighting", "glShadeModel",
                 enum("GL_SHADE_MODEL", "GL_SMOOTH"), read_by=DRAWS, pushed_by="LIGHTING", **_FIXED)
    yield from _fog()
