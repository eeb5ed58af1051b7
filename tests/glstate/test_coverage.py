"""What gl.xml offers and the table might miss. test_registry.py checks the other direction."""

import json
import re

import pytest
from claimed_context import BARE_CLAIMS, run_with_table

# Where gl.xml lists a row's token but not its state: (rows, the version or extension that lists it).
SAME_TOKEN_OTHER_MEANING = [
    # Fixed function shares numbers with shaders' state, with targets and with object types.
    (r"clip_plane\d|light0|texture_(\dd|cube_map|rectangle)|src1_alpha|texture_lod_bias|vertex_array", r"(core|es).*"),
    ("current_query_geometry_shader_invocations", ".*"),  # A parameter of a program.
    ("texture_cube_map_seamless", ".*seamless_cubemap_per_texture"),  # A parameter of a texture.
    # These name tokens that other extensions must bring.
    (".*", ".*ARB_(direct_state_access|internalformat_query2)|.*EXT_sparse_texture|.*QCOM_tiled_rendering"),
    ("provoking_vertex", ".*ARB_viewport_array"),
    (r"framebuffer_attachment_.*", ".*EXT_geometry_shader4"),  # Its calls are filed under NV_geometry_program4.
    # These need a stream, a shader stage, layers or a sampler, which the context must have too.
    (r"current_query_.*stream\d", r"(compat|core)[23]\d.*|es.*"),
    (r"current_query_(geometry|tess|compute).*", ".*ARB_pipeline_statistics_query"),
    ("framebuffer_default_layers", ".*ARB_framebuffer_no_attachments"),
    ("vertex_binding_buffer", "(compat|core)43.*|.*ARB_vertex_attrib_binding"),  # Its getter came with 4.4.
    ("sampler .*", r"(compat|core)(2\d|3[0-2]).*|es20.*"),
    (r"(atomic_counter|shader_storage)_buffer_.*|image_binding_.*|sample_mask_value|vertex_binding_.*",
     r"compat2\d GL_ARB_.*"),  # The indexed getters came with 3.0.
    ("map_persistent_bit", "(?!.*buffer_storage).*"),  # Other bits have its value.
    # These have getters and setters of their own, so their state is not tracked.
    ("(modelview|projection)_(matrix|stack_depth)", ".*NV_path_rendering"),
    (".*vertex_program_arb", ".*NV_vertex_program"),
    ("read_buffer", ".*EXT_multiview_draw_buffers"),
]

# Functions that are named like a setter, and set other state that is not tracked.
NOT_SETTERS = "glBeginConditionalRenderNVX|glHintPGI|glSampleMask(EXT|SGIS)"

DUMP = """
import json
from generator.effects import effects_by_function
from generator.layout import Table
from generator.registry import Registry
table = Table()
effects, scissor = effects_by_function(table, Registry()).items(), table.holding("GL_SCISSOR_TEST").number
print(json.dumps({
    "rows": [("sampler " * (placed.setting.owner.name == "sampler") + one.id, one.row.token, one.row.target)
             for placed in table.settings for one in placed.rows],
    "setters": [name for name, some in effects if {"write", "write_some", "disturb"} & {e.action for e in some}],
    "scissored": [name for name, some in effects if (scissor, "consume") in {(e.setting, e.action) for e in some}]}))
"""


@pytest.fixture(scope="module")
def table():
    return json.loads(run_with_table("-c", DUMP))


@pytest.fixture(scope="module")
def rows(registry, table):
    """Each row's id, and the values of the tokens that it is read with."""
    return [(name, {registry.values.get(token, -1) for token in tokens if token}) for name, *tokens in table["rows"]]


def missed(registry, rows, found_in):
    """Where gl.xml has all of a row's tokens and `found_in(claim)` lacks the row, by row."""
    gaps = {}

    def note(numbers, where):
        for name in (rows[number][0] for number in numbers):
            if not any(re.fullmatch(ids, name) and re.fullmatch(source, where)
                       for ids, source in SAME_TOKEN_OTHER_MEANING):
                gaps.setdefault(name, []).append(where)

    added = {claim.profile: {name: registry.added_by(claim, name) for name in registry.extensions
                             if registry.supports(claim, name)} for claim in BARE_CLAIMS if claim.version == 31}
    for bare in BARE_CLAIMS:
        values, found = registry.offered(bare)[1], found_in(bare)
        lacking = {number: tokens - values for number, (_, tokens) in enumerate(rows) if number not in found}
        note([number for number, tokens in lacking.items() if not tokens], str(bare))
        for extension, listed in added[bare.profile].items():
            promised = {number for number, tokens in lacking.items() if tokens and tokens <= listed}
            if promised and (claim := registry.with_extension(bare, extension)):
                note(promised - found_in(claim), f"{bare} {extension}")
    return gaps


def test_each_row_is_found_wherever_a_version_or_an_extension_has_its_token(registry, driver, rows):
    assert missed(registry, rows, driver.rows_found) == {}


def test_the_check_sees_a_gate_that_lacks_an_extension(registry, driver, rows):
    def without_read_buffer(claim):
        return set() if "GL_NV_read_buffer" in claim.extensions else set(range(len(rows))) - {
            number for number, (name, _) in enumerate(rows) if name == "read_buffer" and claim.version < 30}

    assert "es20 GL_NV_read_buffer" in missed(registry, rows, without_read_buffer)["read_buffer"]


def stem(function):
    """A function's name without its vendor, its argument types and its way of naming an object or an index."""
    name = re.sub(r"(?<=[a-z\d])[A-Z]{2,}$", "", re.sub(r"(?<=\d)D(?=[A-Z]*$)", "", function))
    name = re.sub(r"Named|Indexed", "", name)
    return re.sub(r"(I|L|P|N)?\d?(x\d)?N?(u?(b|s|i|i64)|f|d|h|x)?v?$", "", name)


def test_every_form_of_a_setter_has_an_effect(registry, table):
    setters = set(table["setters"])
    stems = {stem(name) for name in setters}
    assert {"glColor3xOES", "glSampleMaskIndexedNV", "glNamedFramebufferTextureMultiviewOVR"} <= setters
    assert [name for name in registry.parameters
            if stem(name) in stems and name not in setters and not re.fullmatch(NOT_SETTERS, name)] == []


def test_the_commands_that_glads_registry_lacks_count_as_draws_and_blits(table):
    assert {"glDrawMeshTasksEXT", "glMultiDrawMeshTasksIndirectCountEXT", "glBlitFramebufferLayerEXT",
            "glMultiDrawElementsANGLE"} <= set(table["scissored"])
