"""The layout of pixels in memory, and hints."""

from typing import Iterator

from .calls import (COMPRESSED_READ_BACKS, COMPRESSED_UPLOADS, DRAWS, READ_BACKS, UPLOADS, VOLUME_READ_BACKS,
                    VOLUME_UPLOADS)
from .schema import ALWAYS, DESKTOP, LEGACY, Condition, On, Row, Setting, Since, call, on
from .shorthand import boolean, enum, integer, keyed


def _layout(way: str, effect: str, plain: list[On], volume: list[On], compressed: list[On]) -> Iterator[Setting]:
    unpack = way == "UNPACK"

    def store(row: Row, since: Since, read_by: list[On], pushed_by: str = "CLIENT_PIXEL_STORE") -> Setting:
        return keyed(f"the {way.lower()} layout", effect, "pixel_store", "glPixelStore", row, since=since,
                     read_by=read_by, pushed_by=pushed_by,
                     condition=Condition.pixels_given if unpack else Condition.always)

    yield store(integer(f"GL_{way}_ALIGNMENT", 4), ALWAYS, plain)
    for part in ("ROW_LENGTH", "SKIP_PIXELS", "SKIP_ROWS"):
        yield store(integer(f"GL_{way}_{part}"),
                    Since(10, 30, "EXT_unpack_subimage" if unpack else "NV_pack_subimage"), plain)
    for part in ("IMAGE_HEIGHT", "SKIP_IMAGES"):
        yield store(integer(f"GL_{way}_{part}"), Since(12, 30 if unpack else 0), volume)
    for part in ("LSB_FIRST", "SWAP_BYTES"):
        yield store(boolean(f"GL_{way}_{part}"), DESKTOP, plain)
    for part in ("WIDTH", "HEIGHT", "DEPTH", "SIZE"):
        yield store(integer(f"GL_{way}_COMPRESSED_BLOCK_{part}"),
                    Since(42, 0, "ARB_compressed_texture_pixel_storage"), compressed, pushed_by="")
    if not unpack:
        yield store(boolean("GL_PACK_INVERT_MESA"), Since(extensions="MESA_pack_invert"), plain)
        yield store(boolean("GL_PACK_REVERSE_ROW_ORDER_ANGLE"), Since(extensions="ANGLE_pack_reverse_row_order"), plain)


def settings() -> Iterator[Setting]:
    yield from _layout("UNPACK", "later uploads are skewed, or read past their data", UPLOADS, VOLUME_UPLOADS,
                       COMPRESSED_UPLOADS)
    yield from _layout("PACK", "later read-backs are skewed, or write past their buffer", READ_BACKS,
                       VOLUME_READ_BACKS, COMPRESSED_READ_BACKS)
    for token, since, read_by in (
            ("GL_FRAGMENT_SHADER_DERIVATIVE_HINT", Since(20, 30, "OES_standard_derivatives"), DRAWS),
            ("GL_LINE_SMOOTH_HINT", DESKTOP, DRAWS),
            ("GL_POLYGON_SMOOTH_HINT", DESKTOP, DRAWS),
            ("GL_TEXTURE_COMPRESSION_HINT", Since(13), UPLOADS),
            ("GL_GENERATE_MIPMAP_HINT", Since(14, 20, compatibility=True), [on(r"glGenerate\w*Mipmap\w*")]),
            ("GL_FOG_HINT", LEGACY, DRAWS),
            ("GL_PERSPECTIVE_CORRECTION_HINT", LEGACY, DRAWS),
            ("GL_POINT_SMOOTH_HINT", LEGACY, DRAWS)):
        yield keyed("a hint", "the driver trades quality for speed differently", "hints", "glHint",
                    enum(token, "GL_DONT_CARE"), write=call("glHint", token), since=since, read_by=read_by,
                    condition=Condition.doubtful, pushed_by="HINT")
