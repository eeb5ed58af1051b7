"""The words in which the table is written."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Sequence


@dataclass(frozen=True)
class Since:
    """The contexts that have something: from a version (45 is 4.5, 0 is never), or with any extension."""

    gl: int = 0
    es: int = 0
    extensions: str = ""
    compatibility: bool = False  # On the desktop, the core profile lacks it.


ALWAYS = Since(10, 20)
DESKTOP = Since(10)
LEGACY = Since(10, compatibility=True)


class Type(Enum):
    boolean = auto()
    enumeration = auto()
    integer = auto()
    mask = auto()
    object_name = auto()
    real = auto()
    precise = auto()
    size = auto()
    pointer = auto()


class Owner(Enum):
    """What holds the state. A snapshot has the first four, for the objects that are bound."""

    context = auto()
    vertex_array = auto()
    framebuffer = auto()
    read_framebuffer = auto()
    transform_feedback = auto()
    texture = auto()
    sampler = auto()
    buffer = auto()


class Phase(IntEnum):
    """The order in which state is written back."""

    close = auto()  # What was left open blocks or changes other state.
    stacks = auto()
    feedback = auto()
    bindings = auto()
    plain = auto()
    dependent = auto()  # Changed by, or ignored because of, plain state.
    selectors = auto()
    reopen = auto()


class Spread(Enum):
    """How calls choose an index."""

    none = auto()
    argument = auto()
    fan_out = auto()  # By argument, and the calls that have none set every index.
    active_unit = auto()
    client_unit = auto()


class Range(Enum):
    """The method of glstate::Selection that narrows the indices."""

    none = auto()
    units = auto()
    attributes = auto()
    binding_points = auto()


@dataclass(frozen=True)
class Domain:
    """The indices of a setting. `limit` is the token that counts them."""

    noun: str = ""
    limit: str = ""
    spread: Spread = Spread.none
    range: Range = Range.none
    limit_since: Since = ALWAYS  # A context without the token has one index.


SINGLE = Domain()
DRAW_BUFFERS = Domain("draw buffer", "GL_MAX_DRAW_BUFFERS", Spread.fan_out,
                      limit_since=Since(20, 30, "EXT_draw_buffers NV_draw_buffers"))
VIEWPORTS = Domain("viewport", "GL_MAX_VIEWPORTS", Spread.fan_out,
                   limit_since=Since(41, 0, "ARB_viewport_array OES_viewport_array NV_viewport_array"))
UNITS = Domain("texture unit", "GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS", Spread.active_unit, Range.units)
FIXED_UNITS = Domain("texture unit", "GL_MAX_TEXTURE_UNITS", Spread.active_unit, Range.units)
COORDINATE_UNITS = Domain("texture unit", "GL_MAX_TEXTURE_COORDS", Spread.active_unit, Range.units)
CLIENT_UNITS = Domain("texture unit", "GL_MAX_TEXTURE_COORDS", Spread.client_unit, Range.units)
ATTRIBUTES = Domain("attribute", "GL_MAX_VERTEX_ATTRIBS", Spread.argument, Range.attributes)


class Mark(Enum):
    """Stands for an argument, in a call that is made or in one that is recognised."""

    any = auto()
    index = auto()
    token = auto()  # The row's own.
    unit = auto()  # GL_TEXTURE0 plus the index.
    attachment = auto()  # GL_COLOR_ATTACHMENT0 plus the index.
    count = auto()  # How many indices follow `index`.
    object_name = auto()  # The object that holds the state.
    target = auto()  # The object that holds the state is bound here.
    target_unit = auto()  # The texture unit of `target`, as GL_TEXTURE0 plus a number.


ANY, INDEX, TOKEN, UNIT, ATTACHMENT = Mark.any, Mark.index, Mark.token, Mark.unit, Mark.attachment
COUNT, NAME, TARGET, TARGET_UNIT = Mark.count, Mark.object_name, Mark.target, Mark.target_unit


@dataclass(frozen=True)
class Bits:
    """Recognises a bit field that has this bit."""

    token: str


Argument = str | Mark | Bits


@dataclass(frozen=True)
class Call:
    """A call to make. The values, or a pointer to them, follow `arguments`.

    A `*` in the name becomes the letter of the row's type. A name without the `gl` prefix is a function
    in glstate/src/irregular.hpp.
    """

    function: str
    arguments: tuple[Argument, ...] = ()


def call(function: str, *arguments: Argument) -> Call:
    return Call(function, arguments)


class At(Enum):
    """The indices that a recognised call reaches, where no argument says."""

    usual = auto()
    first = auto()
    all = auto()


@dataclass(frozen=True)
class On:
    """Recognises calls by regular expressions, separated by spaces, and by their leading arguments.

    A name stands for its aliases too. A string argument lists the tokens that it may be.
    """

    functions: str
    arguments: tuple[Argument, ...] = ()
    at: At = At.usual
    matrix_mode: str = ""
    bound_to: str = ""  # The target of the active unit's texture that it edits, where no argument says.


def on(functions: str, *arguments: Argument, at: At = At.usual, matrix_mode: str = "", bound_to: str = "") -> On:
    return On(functions, arguments, at, matrix_mode, bound_to)


class Condition(Enum):
    """What else must hold for a call in `read_by` to read the state; see interposer/analyses/reading/gates.cpp."""

    always = auto()
    doubtful = auto()  # Depends on shader code or geometry that cannot be inspected.
    sampled_target = auto()
    sampled_unit = auto()
    sampled_object = auto()
    uniform_block = auto()
    fixed_function = auto()
    fixed_texturing = auto()
    current_colour = auto()
    pixels_given = auto()


Default = float | str | Mark | Sequence[float | str] | None


@dataclass(frozen=True)
class Row:
    """One value that glGet, or a function like it, returns. A default of None depends on the context."""

    token: str
    type: Type
    default: Default
    count: int = 1
    target: str = ""
    since: Since = ALWAYS
    get: Call | None = None
    saved_as: Call | None = None  # The getter that programs use, where `get` is irregular.
    refers_to: str = ""  # The type of object that a name is.
    names: str = ""  # The registry's group that names its small values.
    default_es: Default = None
    low_byte_is_default: bool = False  # Drivers differ in the others.
    suffix: str = ""  # Tells its id from another with the same token.
    also: str = ""  # Other tokens that get the same value.
    stream: int = 0  # Reported as its index.
    limited: tuple[str, int] | None = None  # Exists if this limit is above this number.
    folds_into: str = ""  # Tokens whose change at the same index is the same fact.


@dataclass(frozen=True)
class Setting:
    """The rows that one call writes."""

    title: str
    effect: str  # What goes wrong when it leaks.
    group: str
    rows: Sequence[Row]
    write: Call | Sequence[Call] | None  # The first that the context has.
    set_by: Sequence[On]
    since: Since = ALWAYS
    domain: Domain = SINGLE
    owner: Owner = Owner.context
    phase: Phase = Phase.plain
    get: Call | None = None  # For rows that have none. The default is glGet.
    saved_by: Sequence[On] = ()  # Beside its getters.
    write_index: Call | Sequence[Call] | None = None  # With Spread.fan_out, `write` sets every index.
    indexed_since: Since = ALWAYS
    legacy_lacks_first: bool = False  # The compatibility profile has no index 0.
    set_in_part_by: Sequence[On] = ()  # Calls that set it or not, by what their arguments point to.
    disturbed_by: Sequence[On] = ()  # Calls that may change it on the side.
    builds_on_itself: Sequence[On] = ()  # Calls in `set_by` whose result depends on the old value.
    read_by: Sequence[On] = ()  # Draws, clears, uploads and the like, while `enabled_by` and `condition` hold.
    always_read_by: Sequence[On] = ()
    edits_through: Sequence[On] = ()  # Calls that it directs to an object.
    enabled_by: str = ""  # Tokens of which one must be enabled.
    condition: Condition = Condition.always
    pushed_by: str = ""  # Bits of glPushAttrib or glPushClientAttrib, without GL_ and _BIT.
    paired: bool = False  # Begun and ended, or pushed and popped, so never saved or reset.
    inheritable: bool = True  # False where a region is meant to use the host's value.
    between_begin_end: bool = False
    needs_hooks: bool = False  # Only the shim knows it, mostly because it has no getter.
    within: str = ""  # A scope in glstate/src/irregular.hpp that its getters need.
    through_array_buffer: bool = False  # `write` takes its last row from the array buffer binding.
    in_eye_space: bool = False  # `write` multiplies the values by the modelview matrix.
