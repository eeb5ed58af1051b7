"""Shorthands for the findings that a test expects."""

from pathlib import Path
from unittest.mock import ANY


def finding(kind, name=ANY, before=ANY, after=ANY, **fields):
    """A finding has no index, target or object unless one is given. Other fields may be anything."""
    return {"kind": kind, "state": name, "before": before, "after": after,
            "region": "sdk", "index": None, "target": None, "object": None, **fields}


def state(name, before=ANY, after=ANY, **fields):
    return finding("state", name, before, after, **fields)


def enabled(name, **fields):
    return state(name, False, True, **fields)


def edit(object_type, object_name, name, before=ANY, after=ANY, **fields):
    return finding("object_state", name, before, after, object=(object_type, object_name), **fields)


def deleted(object_type, object_name, **fields):
    return finding("object_deleted", object=(object_type, object_name), **fields)


def growing(object_type, **fields):
    return finding("object_leak", object=(object_type, ANY), **fields)


def gl_error(name, **fields):
    return finding("gl_error", "GL_ERROR", "GL_NO_ERROR", name, **fields)


def switched(what):
    hint = {"contexts": ""}.get(what, "the context is the same; ") + "the handles are of " + what
    return finding("context", None, hint=hint)


def after_earlier_runs(expected):
    """The earlier runs use up the name of the first vertex array."""
    def renamed(name):
        return name if name is ANY or name == 0 else name + 1

    def shifted(one):
        if one["object"] and one["object"][0] == "vertex_array":
            return {**one, "object": ("vertex_array", renamed(one["object"][1]))}
        if one["state"] is not ANY and one["state"] == "GL_VERTEX_ARRAY_BINDING":
            return {**one, "before": renamed(one["before"]), "after": renamed(one["after"])}
        return one
    return [shifted(one) for one in expected]


def function_of(call):
    return call["call"].split("(")[0] if call else None


def flattened(found):
    """Shortens the object to (type, name), and each call to its function's name."""
    about = found.get("object")
    return {**found, "object": (about["type"], about.get("name")) if about else None,
            "set_by": function_of(found.get("set_by")), "used_by": function_of(found.get("used_by"))}


def same(wanted, got):
    """As ==, except that a boolean never equals a number."""
    return wanted is ANY or (wanted == got and isinstance(wanted, bool) == isinstance(got, bool))


def assert_findings(found, expected):
    """Each expected finding is there once, and there are no others."""
    unexpected = [flattened(one) for one in found]
    missing = []
    for wanted in expected:
        matches = [one for one in unexpected if all(same(wanted[key], one.get(key)) for key in wanted)]
        if matches:
            unexpected.remove(matches[0])
        else:
            missing.append(wanted)
    lines = [f"missing {one}" for one in missing] + [f"unexpected {one}" for one in unexpected]
    if lines:
        raise AssertionError("\n".join(lines))


def label(found):
    """A finding's state with its keys, such as GL_TEXTURE_BINDING_2D[0]."""
    keys = "".join(f"[{found[key]}]" for key in ("target", "index") if key in found)
    return found.get("state", found["kind"]) + keys


def labels(found):
    return {label(one) for one in found}


def source_line(frame):
    return Path(frame["file"]).read_text().splitlines()[frame["line"] - 1]
