"""Queries, debug output, and what else is begun and ended."""

from typing import Iterator

from .buffers import FEEDBACK
from .calls import ALL_BLITS, CLEARS, DRAWS
from .schema import LEGACY, TOKEN, Phase, Row, Setting, Since, Type, call, on
from .shorthand import boolean, enable, integer, name

_DEBUG = Since(43, 32, "KHR_debug")
_DEBUG_CALLBACK = Since(43, 32, "KHR_debug ARB_debug_output")
_STATISTICS = Since(46, 0, "ARB_pipeline_statistics_query")
_OVERFLOW = Since(46, 0, "ARB_transform_feedback_overflow_query")
_QUERY_TARGETS = {
    "GL_SAMPLES_PASSED": Since(15),
    "GL_ANY_SAMPLES_PASSED": Since(33, 30, "ARB_occlusion_query2 EXT_occlusion_query_boolean"),
    "GL_ANY_SAMPLES_PASSED_CONSERVATIVE": Since(43, 30, "ARB_ES3_compatibility EXT_occlusion_query_boolean"),
    "GL_TIME_ELAPSED": Since(33, 0, "ARB_timer_query EXT_timer_query EXT_disjoint_timer_query"),
    "GL_PRIMITIVES_GENERATED": Since(30, 32, FEEDBACK.extensions + " EXT_geometry_shader OES_geometry_shader"),
    "GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN": FEEDBACK,
    "GL_TRANSFORM_FEEDBACK_OVERFLOW": _OVERFLOW,
    "GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW": _OVERFLOW,
    **{"GL_" + counter: _STATISTICS for counter in (
        "VERTICES_SUBMITTED", "PRIMITIVES_SUBMITTED", "VERTEX_SHADER_INVOCATIONS",
        "FRAGMENT_SHADER_INVOCATIONS", "CLIPPING_INPUT_PRIMITIVES", "CLIPPING_OUTPUT_PRIMITIVES")},
}
# These count a shader stage, which the context must have too.
_STAGE_COUNTERS = {
    "GL_GEOMETRY_SHADER_INVOCATIONS": 32, "GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED": 32,
    "GL_TESS_CONTROL_SHADER_PATCHES": 40, "GL_TESS_EVALUATION_SHADER_INVOCATIONS": 40,
    "GL_COMPUTE_SHADER_INVOCATIONS": 43,
}
_PER_STREAM = ("GL_PRIMITIVES_GENERATED", "GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN",
               "GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW")
_ACTIVE = "the next glBeginQuery on the target fails, and the query counts the wrong work"


def _query(target: str, since: Since, stage: int = 10) -> Setting:
    return Setting("an active query", _ACTIVE, "queries",
                   [name("GL_CURRENT_QUERY", "query", target=target, since=Since(stage, 20))],
                   call("set_query", target),
                   [on("gl(Begin|End)Query", target), on("gl(Begin|End)QueryIndexed", target, "0")], since,
                   phase=Phase.close, get=call("get_query", target, TOKEN), paired=True, inheritable=False,
                   disturbed_by=[on("gl(Begin|End)OcclusionQueryNV")] if target == "GL_SAMPLES_PASSED" else (),
                   read_by=DRAWS + [on("glBeginQuery(Indexed)?", target)])


def _stream_query(target: str, stream: int) -> Setting:
    number = str(stream)
    return Setting("an active query", _ACTIVE, "queries",
                   [name("GL_CURRENT_QUERY", "query", target=target, since=_QUERY_TARGETS[target],
                         stream=stream, suffix=f"stream{stream}", limited=("GL_MAX_VERTEX_STREAMS", stream))],
                   call("set_stream_query", target, number), [on("gl(Begin|End)QueryIndexed", target, number)],
                   Since(40, 0, "ARB_transform_feedback3"), phase=Phase.close, paired=True, inheritable=False,
                   get=call("glGetQueryIndexediv", target, number, TOKEN),
                   read_by=DRAWS + [on("glBeginQueryIndexed", target, number)])


def _open_ended() -> Iterator[Setting]:
    anything = [on(r"gl(?!X|statewatch|End$|EndList$)\w+")]
    yield Setting("an open glBegin", "nearly every later call fails with GL_INVALID_OPERATION", "stacks",
                  [boolean("GL_BEGIN_END")], call("set_inside_begin"), [on("glBegin glEnd")], LEGACY,
                  phase=Phase.close, get=call("get_inside_begin"), paired=True, needs_hooks=True,
                  disturbed_by=[on("glCallLists?")], edits_through=anything)
    yield Setting("an open display list", "later calls are recorded into the list instead of being run",
                  "stacks", [integer("GL_LIST_INDEX")], call("set_open_list"), [on("glNewList glEndList")],
                  LEGACY, phase=Phase.close, paired=True, edits_through=anything)
    yield Setting("conditional rendering", "later draws and clears are dropped when the query saw nothing",
                  "queries", [name("GL_CONDITIONAL_RENDER", "query")], call("set_conditional_render"),
                  [on("gl(Begin|End)ConditionalRender")], Since(30, 0, "NV_conditional_render"),
                  phase=Phase.close, get=call("get_conditional_render"), paired=True, needs_hooks=True,
                  read_by=DRAWS + CLEARS + ALL_BLITS + [on("glBeginConditionalRender")])


def _debug() -> Iterator[Setting]:
    # Any call may raise a message, so these count as used by the next draw.
    yield enable("GL_DEBUG_OUTPUT", "debug output", "debug messages stop, or start", "debug", default=None,
                 since=_DEBUG, inheritable=False)
    yield enable("GL_DEBUG_OUTPUT_SYNCHRONOUS", "synchronous debug output",
                 "debug messages arrive on another thread, or every call waits for them", "debug",
                 since=_DEBUG_CALLBACK, inheritable=False)
    yield Setting("the debug callback", "the previous callback never hears of an error again", "debug",
                  [Row("GL_DEBUG_CALLBACK_FUNCTION", Type.pointer, 0),
                   Row("GL_DEBUG_CALLBACK_USER_PARAM", Type.pointer, 0)], call("glDebugMessageCallback"),
                  [on("glDebugMessageCallback")], _DEBUG_CALLBACK, read_by=DRAWS, inheritable=False)
    yield Setting("the debug group stack", "later work is filed under the wrong group, until the stack is full",
                  "debug", [integer("GL_DEBUG_GROUP_STACK_DEPTH", 1)], call("set_debug_depth"),
                  [on("gl(Push|Pop)DebugGroup")], _DEBUG, phase=Phase.stacks, paired=True,
                  edits_through=[on("gl(Push|Pop)DebugGroup")])


def settings() -> Iterator[Setting]:
    yield from _open_ended()
    for target, since in _QUERY_TARGETS.items():
        yield _query(target, since)
    for target, stage in _STAGE_COUNTERS.items():
        yield _query(target, _STATISTICS, stage)
    for target in _PER_STREAM:
        for stream in (1, 2, 3):
            yield _stream_query(target, stream)
    yield from _debug()
