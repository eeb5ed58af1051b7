"""Short ways to write the common shapes of rows and settings."""

from typing import Any

from .calls import DRAWS
from .schema import INDEX, SINGLE, TOKEN, Default, Row, Setting, Spread, Type, call, on


def boolean(token: str, default: Default = 0, **more: Any) -> Row:
    return Row(token, Type.boolean, default, **more)


def enum(token: str, default: Default, **more: Any) -> Row:
    return Row(token, Type.enumeration, default, **more)


def integer(token: str, default: Default = 0, **more: Any) -> Row:
    return Row(token, Type.integer, default, **more)


def mask(token: str, default: Default, **more: Any) -> Row:
    return Row(token, Type.mask, default, **more)


def real(token: str, *default: float, **more: Any) -> Row:
    return Row(token, Type.real, default, len(default), **more)


def name(token: str, refers_to: str, **more: Any) -> Row:
    return Row(token, Type.object_name, 0, refers_to=refers_to, **more)


def size(token: str, **more: Any) -> Row:
    """An offset or a length in a buffer, at a binding point."""
    return Row(token, Type.size, 0, get=call("get_size", TOKEN, INDEX),
               saved_as=call("glGetInteger64i_v", TOKEN, INDEX), **more)


def colour(token: str, *default: float, **more: Any) -> Row:
    """A colour that the compatibility profile's getter may clamp."""
    return real(token, *default, get=call("get_unclamped", TOKEN), **more)


def simple(title: str, effect: str, group: str, function: str, *rows: Row, **more: Any) -> Setting:
    """State whose setter takes just its values. Draws read it, unless `read_by` says otherwise."""
    more.setdefault("read_by", DRAWS)
    more.setdefault("set_by", [on(function)])
    more.setdefault("write", call(function))
    return Setting(title, effect, group, rows, **more)


def keyed(title: str, effect: str, group: str, family: str, row: Row, **more: Any) -> Setting:
    """State whose setter takes its token, after its target if it has one: glFogf, glLightfv."""
    keys = [row.target, row.token] if row.target else [row.token]
    more.setdefault("read_by", DRAWS)
    more.setdefault("set_by", [on(family + "([ifd]v?)?", *keys)])
    more.setdefault("write", call(family + ("*v" if row.count > 1 else "*"), *keys))
    return Setting(title, effect, group, [row], **more)


def enable(token: str, title: str, effect: str, group: str, pushed_by: str = "", default: Default = 0,
           default_es: Default = None, **more: Any) -> Setting:
    """A capability of glEnable."""
    set_by = [on("glEnable glDisable", token)]
    spread = more.get("domain", SINGLE).spread
    if spread is not Spread.none:
        set_by.append(on("glEnablei glDisablei", token, INDEX))
    if spread is Spread.fan_out:
        more["write_index"] = call("set_enabled_at", token, INDEX)
    more.setdefault("read_by", DRAWS)
    row = boolean(token, default, default_es=default_es, limited=more.pop("limited", None))
    if pushed_by and not pushed_by.startswith("CLIENT"):
        pushed_by += " ENABLE"
    return Setting(title, effect, group, [row], call("set_enabled", token), set_by,
                   get=call("glIsEnabled", TOKEN), pushed_by=pushed_by, **more)
