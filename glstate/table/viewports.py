"""Viewports, depth ranges and the scissor."""

from typing import Iterator

from .calls import ALL_BLITS, CLEARS, DRAWS, NAMED_CLEARS
from .schema import COUNT, INDEX, TOKEN, VIEWPORTS, Row, Setting, Type, call, on
from .shorthand import enable, integer

_INDEXED = VIEWPORTS.limit_since
_SCISSORED = DRAWS + CLEARS + NAMED_CLEARS + ALL_BLITS


def settings() -> Iterator[Setting]:
    yield Setting("the viewport", "later draws land in the wrong part of the framebuffer", "viewport",
                  [Row("GL_VIEWPORT", Type.real, None, 4)], call("set_viewport"),
                  [on("glViewport"), on("glViewportIndexedfv?", INDEX), on("glViewportArrayv", INDEX, COUNT)],
                  domain=VIEWPORTS, write_index=call("glViewportIndexedfv", INDEX), indexed_since=_INDEXED,
                  read_by=DRAWS, inheritable=False, pushed_by="VIEWPORT")
    yield Setting("the depth range", "later draws write the wrong depths", "viewport",
                  [Row("GL_DEPTH_RANGE", Type.precise, (0, 1), 2, get=call("get_depth_range", TOKEN))],
                  call("set_depth_range"),
                  [on("glDepthRange(f|dNV)?"), on("glDepthRangeIndexed(fOES|fNV|dNV)?", INDEX),
                   on("glDepthRangeArray(v|fvOES|fvNV|dvNV)", INDEX, COUNT)],
                  domain=VIEWPORTS, indexed_since=_INDEXED, read_by=DRAWS, pushed_by="VIEWPORT",
                  write_index=call("set_depth_range_at", INDEX))
    yield enable("GL_SCISSOR_TEST", "the scissor test", "later draws and clears are cut off, or spill over",
                 "scissor", "SCISSOR", domain=VIEWPORTS, indexed_since=_INDEXED, read_by=_SCISSORED)
    yield Setting("the scissor box", "later draws and clears are cut to the wrong rectangle", "scissor",
                  [integer("GL_SCISSOR_BOX", None, count=4)], call("glScissor"),
                  [on("glScissor"), on("glScissorIndexedv?", INDEX), on("glScissorArrayv", INDEX, COUNT)],
                  domain=VIEWPORTS, write_index=call("glScissorIndexedv", INDEX), indexed_since=_INDEXED,
                  read_by=_SCISSORED, enabled_by="GL_SCISSOR_TEST", pushed_by="SCISSOR")
