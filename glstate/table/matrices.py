"""Matrices, their stacks and the attribute stacks of the compatibility profile."""

from typing import Any, Iterator

from .calls import DRAWS
from .schema import (COORDINATE_UNITS, LEGACY, SINGLE, UNIT, Condition, On, Phase, Row, Setting, Since,
                     Type, call, on)
from .shorthand import enum, integer, real, simple

_IDENTITY = [float(row == column) for row in range(4) for column in range(4)]
_EDITS = "(LoadIdentity|(Load|Mult)(Transpose)?{}[fd]|(Rotate|Scale|Translate)[fd]|Ortho|Frustum)"
_TRANSFORMED = DRAWS + [on(r"glRasterPos\w+")]


def _stack(mode: str) -> Iterator[Setting]:
    word = mode.removeprefix("GL_").lower()

    def calls(by_mode: str, direct: str) -> list[On]:
        return [on(by_mode, matrix_mode=mode), on(direct, mode),
                *([on(direct, UNIT)] if mode == "GL_TEXTURE" else [])]

    edits = calls("gl" + _EDITS.format("Matrix"),
                  f"glMatrix{_EDITS.format('')}EXT glMatrix(Load|Mult)(Transpose)?3x[23]fNV")
    pushes, pops = calls("glPushMatrix", "glMatrixPushEXT"), calls("glPopMatrix", "glMatrixPopEXT")
    shared: dict[str, Any] = {"since": LEGACY, "domain": COORDINATE_UNITS if mode == "GL_TEXTURE" else SINGLE}
    yield Setting(f"the {word} matrix", "later draws are moved, scaled or textured wrongly", "matrices",
                  [real(mode + "_MATRIX", *_IDENTITY, also=f"GL_TRANSPOSE_{word.upper()}_MATRIX")],
                  call("load_matrix", mode), edits, disturbed_by=pops, saved_by=pushes, read_by=_TRANSFORMED,
                  builds_on_itself=calls(r"gl(Mult(Transpose)?Matrix[fd]|(Rotate|Scale|Translate)[fd]|Ortho|"
                                         "Frustum)", r"glMatrix(Mult(Transpose)?[fd]|(Rotate|Scale|Translate)"
                                         "[fd]|Ortho|Frustum)EXT"),
                  condition=Condition.fixed_texturing if mode == "GL_TEXTURE" else Condition.fixed_function,
                  **shared)
    yield Setting(f"the {word} stack", "later pops bring back the wrong matrix, and the stack overflows",
                  "matrices", [integer(mode + "_STACK_DEPTH", 1)],
                  call("set_matrix_depth", mode, mode + "_STACK_DEPTH"), pushes + pops, phase=Phase.stacks,
                  paired=True, edits_through=pushes + pops, **shared)


def settings() -> Iterator[Setting]:
    yield simple("the matrix mode", "later matrix calls edit the wrong matrix", "matrices", "glMatrixMode",
                 enum("GL_MATRIX_MODE", "GL_MODELVIEW"), since=LEGACY, phase=Phase.selectors, read_by=(),
                 pushed_by="TRANSFORM")
    for kind, word in (("", "attribute"), ("Client", "client attribute")):
        calls = [on(f"gl(Push|Pop){kind}Attrib" + (" glPushClientAttribDefaultEXT" if kind else ""))]
        token = "GL_CLIENT_ATTRIB_STACK_DEPTH" if kind else "GL_ATTRIB_STACK_DEPTH"
        yield Setting(f"the {word} stack", "later pops bring back the wrong state, and the stack overflows",
                      "stacks", [integer(token)], call("set_attribute_depth", token), calls,
                      Since(11, compatibility=True), phase=Phase.close, paired=True, edits_through=calls)
    for mode in ("GL_MODELVIEW", "GL_PROJECTION", "GL_TEXTURE"):
        yield from _stack(mode)
    for number in range(8):
        plane = f"GL_CLIP_PLANE{number}"
        token = plane if number < 6 else f"GL_CLIP_DISTANCE{number}"
        yield Setting("a clip plane", "later draws are cut by the wrong plane", "clip",
                      [Row(plane, Type.precise, (0, 0, 0, 0), 4, limited=("GL_MAX_CLIP_PLANES", number))],
                      call("glClipPlane", token), [on("glClipPlane", token)], LEGACY,
                      get=call("glGetClipPlane", token), in_eye_space=True, read_by=DRAWS,
                      enabled_by=f"GL_CLIP_DISTANCE{number}", pushed_by="TRANSFORM")
