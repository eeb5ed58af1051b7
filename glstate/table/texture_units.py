"""Fixed-function texturing: enables, environment and coordinate generation."""

from typing import Any, Iterator

from .calls import DRAWS
from .schema import (COORDINATE_UNITS, FIXED_UNITS, LEGACY, TOKEN, UNIT, Condition, Domain, Row, Setting, Since,
                     call, on)
from .shorthand import boolean, enable, enum, real

_COMBINE = Since(13, compatibility=True)


def _per_unit(title: str, effect: str, family: str, key: str, row: Row, since: Since, domain: Domain,
              **more: Any) -> Setting:
    more.setdefault("pushed_by", "TEXTURE")
    more.setdefault("get", call(f"glGet{family}*v", key, TOKEN))
    return Setting(title, effect, "fixed_function", [row], call(f"gl{family}*v", key, row.token),
                   [on(f"gl{family}[ifd]v?", key, row.token),
                    on(f"glMulti{family}[ifd]v?EXT", UNIT, key, row.token)], since, domain,
                   saved_by=[on(f"glGet{family}[ifd]v", key, row.token),
                             on(f"glGetMulti{family}[ifd]vEXT", UNIT, key, row.token)],
                   read_by=DRAWS, condition=Condition.fixed_texturing, **more)


def _environment() -> Iterator[Setting]:
    def environment(row: Row, since: Since = _COMBINE, key: str = "GL_TEXTURE_ENV", **more: Any) -> Setting:
        return _per_unit("the texture environment", "later draws combine texture and colour wrongly", "TexEnv",
                         key, row, since, FIXED_UNITS, **more)

    yield environment(enum("GL_TEXTURE_ENV_MODE", "GL_MODULATE"), LEGACY)
    yield environment(real("GL_TEXTURE_ENV_COLOR", 0, 0, 0, 0), LEGACY, get=call("get_environment_colour"))
    yield environment(real("GL_RGB_SCALE", 1))
    yield environment(real("GL_ALPHA_SCALE", 1, suffix="texture_env"))
    for channel in ("RGB", "ALPHA"):
        yield environment(enum("GL_COMBINE_" + channel, "GL_MODULATE"))
        for number, source in enumerate(("GL_TEXTURE", "GL_PREVIOUS", "GL_CONSTANT")):
            yield environment(enum(f"GL_SRC{number}_{channel}", source))
            yield environment(enum(f"GL_OPERAND{number}_{channel}",
                                   "GL_SRC_COLOR" if channel == "RGB" and number < 2 else "GL_SRC_ALPHA"))
    yield environment(real("GL_TEXTURE_LOD_BIAS", 0), Since(14, compatibility=True), "GL_TEXTURE_FILTER_CONTROL")
    yield environment(boolean("GL_COORD_REPLACE"), Since(20, compatibility=True), "GL_POINT_SPRITE",
                      pushed_by="POINT")


def _generation(coordinate: str) -> Iterator[Setting]:
    key, switch = "GL_" + coordinate, "GL_TEXTURE_GEN_" + coordinate
    effect = "later draws get the wrong texture coordinates"
    plane = (coordinate == "S", coordinate == "T", 0, 0)
    yield enable(switch, "a coordinate generation switch", effect, "fixed_function", "TEXTURE", since=LEGACY,
                 domain=COORDINATE_UNITS, condition=Condition.fixed_texturing)
    for row in (enum("GL_TEXTURE_GEN_MODE", "GL_EYE_LINEAR", target=key),
                real("GL_OBJECT_PLANE", *plane, target=key), real("GL_EYE_PLANE", *plane, target=key)):
        yield _per_unit("coordinate generation", effect, "TexGen", key, row, LEGACY, COORDINATE_UNITS,
                        enabled_by=switch, in_eye_space=row.token == "GL_EYE_PLANE")


def settings() -> Iterator[Setting]:
    for kind, since in (("1D", LEGACY), ("2D", LEGACY), ("3D", Since(12, compatibility=True)),
                        ("CUBE_MAP", _COMBINE),
                        ("RECTANGLE", Since(31, 0, "ARB_texture_rectangle NV_texture_rectangle", True))):
        yield enable("GL_TEXTURE_" + kind, "a texturing switch", "later draws gain a texture, or lose theirs",
                     "fixed_function", "TEXTURE", since=since, domain=FIXED_UNITS,
                     condition=Condition.fixed_function)
    yield from _environment()
    for coordinate in "STRQ":
        yield from _generation(coordinate)
