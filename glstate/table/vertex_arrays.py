"""The vertex array binding, and the state inside a vertex array."""

from typing import Any, Iterator

from .buffers import edits_through
from .calls import ARRAY_DRAWS, INDEXED_DRAWS
from .schema import (ANY, ATTRIBUTES, CLIENT_UNITS, COUNT, INDEX, NAME, SINGLE, TOKEN, UNIT, At, Condition,
                     Domain, Owner, Phase, Range, Row, Setting, Since, Spread, Type, call, on)
from .shorthand import boolean, enum, integer, name, simple, size

VERTEX_ARRAYS = Since(30, 30, "ARB_vertex_array_object OES_vertex_array_object APPLE_vertex_array_object")
_SEPARATE = Since(43, 31, "ARB_vertex_attrib_binding")
_BINDINGS = Domain("binding point", "GL_MAX_VERTEX_ATTRIB_BINDINGS", Spread.argument, Range.attributes)
_GET = call("glGetVertexAttrib*v", INDEX, TOKEN)
_GARBLED = "later draws fetch the wrong vertices, or read past their data"

_POINTER = [on("glVertexAttrib[IL]?Pointer", INDEX),
            on("glVertexArrayVertexAttrib[IL]?OffsetEXT", NAME, ANY, INDEX)]
_FORMAT = [on("glVertexAttrib[IL]?Format", INDEX),
           on("glVertexArrayAttrib[IL]?Format glVertexArrayVertexAttrib[IL]?FormatEXT", NAME, INDEX)]
_DIVISOR = [on("glVertexAttribDivisor", INDEX), on("glVertexArrayVertexAttribDivisorEXT", NAME, INDEX)]
_BINDING = [on("glVertexAttribBinding", INDEX),
            on("glVertexArrayAttribBinding glVertexArrayVertexAttribBindingEXT", NAME, INDEX)]
_BUFFER = [on("glBindVertexBuffer", INDEX), on("glBindVertexBuffers", INDEX, COUNT),
           on("glVertexArrayVertexBuffer glVertexArrayBindVertexBufferEXT", NAME, INDEX),
           on("glVertexArrayVertexBuffers", NAME, INDEX, COUNT)]
_BINDING_DIVISOR = [on("glVertexBindingDivisor", INDEX),
                    on("glVertexArrayBindingDivisor glVertexArrayVertexBindingDivisorEXT", NAME, INDEX)]
_INTERLEAVED = on("glInterleavedArrays", at=At.all)


def _contents(title: str, effect: str, rows: list[Row], **more: Any) -> Setting:
    more.setdefault("read_by", ARRAY_DRAWS)
    return Setting(title, effect, "vertex_array_contents", rows, owner=Owner.vertex_array,
                   pushed_by="CLIENT_VERTEX_ARRAY", **more)


def _generic() -> Iterator[Setting]:
    array = "GL_VERTEX_ATTRIB_ARRAY_"
    yield _contents("the element buffer", "later indexed draws use the wrong indices, or crash",
                    [name("GL_ELEMENT_ARRAY_BUFFER_BINDING", "buffer")],
                    write=call("glBindBuffer", "GL_ELEMENT_ARRAY_BUFFER"), read_by=INDEXED_DRAWS,
                    set_by=[on("glBindBuffer", "GL_ELEMENT_ARRAY_BUFFER"),
                            on("glVertexArrayElementBuffer", NAME)],
                    edits_through=edits_through("GL_ELEMENT_ARRAY_BUFFER"))
    yield _contents("an attribute array's switch", "later draws lose an attribute, or fetch a stale one",
                    [boolean(array + "ENABLED")], write=call("set_attribute_enabled", INDEX), get=_GET,
                    set_by=[on("gl(En|Dis)ableVertexAttribArray", INDEX),
                            on("gl(En|Dis)ableVertexArrayAttrib", NAME, INDEX)], domain=ATTRIBUTES)
    yield _contents("an attribute array", _GARBLED,
                    [integer(array + "SIZE", 4), enum(array + "TYPE", "GL_FLOAT"), boolean(array + "NORMALIZED"),
                     boolean(array + "INTEGER", since=Since(30, 30, "EXT_gpu_shader4 NV_vertex_program4")),
                     boolean(array + "LONG", since=Since(43)), integer(array + "STRIDE"),
                     name(array + "BUFFER_BINDING", "buffer", get=call("get_attribute_buffer", INDEX),
                          saved_as=_GET),
                     Row(array + "POINTER", Type.pointer, 0,
                         get=call("glGetVertexAttribPointerv", INDEX, TOKEN))],
                    write=call("set_attribute_array", INDEX), get=_GET, set_by=_POINTER, domain=ATTRIBUTES,
                    disturbed_by=[*_FORMAT, *_BUFFER, on("glVertexAttribPointerNV", INDEX)],
                    enabled_by=array + "ENABLED")
    yield _contents("an attribute's divisor", "later draws step the attribute per instance, or per vertex",
                    [integer(array + "DIVISOR")], write=call("set_attribute_divisor", INDEX),
                    get=call("get_attribute_divisor", INDEX), set_by=_DIVISOR, domain=ATTRIBUTES,
                    saved_by=[on("glGetVertexAttrib(Iu?i|[ifd])v", INDEX, array + "DIVISOR")],
                    enabled_by=array + "ENABLED",
                    disturbed_by=_BINDING_DIVISOR,
                    since=Since(33, 30, "ARB_instanced_arrays ANGLE_instanced_arrays EXT_instanced_arrays "
                                "NV_instanced_arrays"))

    separate: dict[str, Any] = {"since": _SEPARATE, "phase": Phase.dependent, "condition": Condition.doubtful}
    yield _contents("an attribute's relative offset", _GARBLED, [integer("GL_VERTEX_ATTRIB_RELATIVE_OFFSET")],
                    write=call("set_relative_offset", INDEX), get=_GET, set_by=_FORMAT, disturbed_by=_POINTER,
                    domain=ATTRIBUTES, **separate)
    yield _contents("an attribute's binding point", _GARBLED, [integer("GL_VERTEX_ATTRIB_BINDING", INDEX)],
                    write=call("set_attribute_binding", INDEX), get=_GET, set_by=_BINDING,
                    disturbed_by=_POINTER + _DIVISOR, domain=ATTRIBUTES, **separate)
    yield _contents("a vertex buffer binding", _GARBLED,
                    [name("GL_VERTEX_BINDING_BUFFER", "buffer", since=Since(44, 31),
                          folds_into=array + "BUFFER_BINDING"),
                     size("GL_VERTEX_BINDING_OFFSET", folds_into=array + "POINTER"),
                     integer("GL_VERTEX_BINDING_STRIDE", 16,
                             folds_into=f"{array}STRIDE {array}SIZE {array}TYPE")],
                    write=call("set_vertex_buffer", INDEX), set_by=_BUFFER, disturbed_by=_POINTER + _FORMAT,
                    domain=_BINDINGS, **separate)
    yield _contents("a vertex buffer's divisor", "later draws step the buffer per instance, or per vertex",
                    [integer("GL_VERTEX_BINDING_DIVISOR", folds_into=array + "DIVISOR")],
                    write=call("set_attribute_divisor", INDEX), set_by=_BINDING_DIVISOR, disturbed_by=_DIVISOR,
                    domain=_BINDINGS, **separate)


def _client_array(token: str, function: str, components: int, typed: bool = True) -> Iterator[Setting]:
    """`components` is the default, or 0 where the pointer call takes none."""
    words = token.removeprefix("GL_").replace("_", " ").lower()
    per_unit = function == "TexCoord"
    by_vendors = on(f"gl{function}(PointerListIBM|PointervINTEL|FormatNV)")
    shared: dict[str, Any] = {"since": Since(15, compatibility=True), "disturbed_by": [_INTERLEAVED, by_vendors],
                              "domain": CLIENT_UNITS if per_unit else SINGLE,
                              "condition": Condition.fixed_function}
    switches = [on("gl(En|Dis)ableClientState glEnable glDisable", token),
                on("gl(En|Dis)ableVertexArrayEXT", NAME, token)]
    pointers = [on(f"gl{function}Pointer gl{function}PointerEXT"), on(f"glVertexArray{function}OffsetEXT", NAME)]
    if per_unit:
        switches += [on("gl(En|Dis)ableClientState(i|Indexed)EXT", token, INDEX),
                     on("gl(En|Dis)ableVertexArrayEXT", NAME, UNIT)]
        pointers += [on("glMultiTexCoordPointerEXT", UNIT),
                     on("glVertexArrayMultiTexCoordOffsetEXT", NAME, ANY, UNIT)]
    yield _contents(f"the {words}'s switch", "later draws lose the array, or fetch a stale one",
                    [boolean(token)], write=call("set_client_state", token), set_by=switches,
                    get=call("glIsEnabled", TOKEN), **shared)
    rows = [*([integer(token + "_SIZE", components)] if components else []),
            *([enum(token + "_TYPE", "GL_FLOAT")] if typed else []),
            integer(token + "_STRIDE"), Row(token + "_POINTER", Type.pointer, 0),
            name(token + "_BUFFER_BINDING", "buffer")]
    yield _contents(f"the {words}", _GARBLED, rows, write=call(f"gl{function}Pointer"), set_by=pointers,
                    through_array_buffer=True, enabled_by=token, **shared)


def settings() -> Iterator[Setting]:
    yield simple("the vertex array binding", "later draws and attribute edits use the wrong vertex array",
                 "vertex_array", "glBindVertexArray", name("GL_VERTEX_ARRAY_BINDING", "vertex_array"),
                 since=VERTEX_ARRAYS, phase=Phase.bindings, read_by=ARRAY_DRAWS, pushed_by="CLIENT_VERTEX_ARRAY")
    yield simple("the client's active texture unit", "later texture coordinate arrays go to the wrong unit",
                 "vertex_array", "glClientActiveTexture", enum("GL_CLIENT_ACTIVE_TEXTURE", "GL_TEXTURE0"),
                 since=Since(13, compatibility=True), phase=Phase.selectors, read_by=(),
                 pushed_by="CLIENT_VERTEX_ARRAY")
    yield from _generic()
    yield from _client_array("GL_VERTEX_ARRAY", "Vertex", 4)
    yield from _client_array("GL_NORMAL_ARRAY", "Normal", 0)
    yield from _client_array("GL_COLOR_ARRAY", "Color", 4)
    yield from _client_array("GL_SECONDARY_COLOR_ARRAY", "SecondaryColor", 3)
    yield from _client_array("GL_FOG_COORD_ARRAY", "FogCoord", 0)
    yield from _client_array("GL_INDEX_ARRAY", "Index", 0)
    yield from _client_array("GL_EDGE_FLAG_ARRAY", "EdgeFlag", 0, typed=False)
    yield from _client_array("GL_TEXTURE_COORD_ARRAY", "TexCoord", 4)
