"""The state table: every piece of GL state, declared once. docs/architecture.md explains it."""

from . import (blend, buffers, depth_stencil, fixed_function, framebuffers, lighting, matrices, pixels,
               programs, queries, raster, textures, texture_objects, texture_units, vertex_arrays, viewports)
from .schema import Setting

AREAS = (blend, depth_stencil, raster, viewports, pixels, queries, buffers, textures, programs, vertex_arrays,
         framebuffers, texture_objects, matrices, lighting, texture_units, fixed_function)


def settings() -> list[Setting]:
    return [setting for area in AREAS for setting in area.settings()]
