"""The state table: every piece of GL state, declared once. docs/architecture.md explains it."""

from dataclasses import replace

from . import (blend, buffers, depth_stencil, fixed_function, framebuffers, lighting, matrices, pixels,
               programs, queries, raster, textures, texture_objects, texture_units, vertex_arrays, viewports)
from .schema import At, Bits, Setting, on

AREAS = (blend, depth_stencil, raster, viewports, pixels, queries, buffers, textures, programs, vertex_arrays,
         framebuffers, texture_objects, matrices, lighting, texture_units, fixed_function)


def _with_client_defaults(setting: Setting) -> Setting:
    """One call resets all the client state that has an attribute bit."""
    resets = [on("gl(Push)?ClientAttribDefaultEXT", Bits(f"GL_{bit}_BIT"), at=At.all)
              for bit in setting.pushed_by.split() if bit.startswith("CLIENT")]
    return replace(setting, disturbed_by=[*setting.disturbed_by, *resets])


def settings() -> list[Setting]:
    return [_with_client_defaults(setting) for area in AREAS for setting in area.settings()]
