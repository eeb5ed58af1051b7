"""ANGLE, which Android and browsers run on, and which rejects much that Mesa forgives."""

import pytest

VERSIONS = ["2.0", "3.0", "3.1"]


def states(outcome):
    return [finding["state"] for finding in outcome.errors]


@pytest.mark.parametrize("version", VERSIONS)
def test_every_row_of_the_table(cases, build, version):
    variables = {**cases.variables(f"angle es {version}"), "TEST_GL_CONTEXT": f"es-{version.replace('.', '')}-ANGLE"}
    outcome = cases.watcher.alone([build / "tests/glstate/glstate_table_test"], status=None, env=variables)
    assert outcome.status == 0, outcome.stdout[-3000:]


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("case", ["empty", "sample_shading"])
def test_a_correct_program_notices_nothing(cases, earlier_runs, version, case):
    context = f"angle es {version}"
    outcome = cases.watched(context, case)
    assert f"OpenGL ES {version} (ANGLE" in str(outcome.report)
    assert (outcome.stdout, outcome.errors) == (cases.alone(context, case).stdout, [])
    assert cases.guarded(context, case) == outcome.stdout == ""


@pytest.mark.parametrize("context, case, state, whole", [
    ("angle es 3.0", "views plainly", "TEXTURE_NUM_VIEWS_OVR", "views 2\nfrom 0\n"),
    ("angle es 3.1", "views shift", "TEXTURE_BASE_VIEW_INDEX_OVR", "views 2\nfrom 0\n"),
    ("angle es 3.1", "views detach", "OBJECT_NAME", "views 2\nfrom 0\n"),
    ("angle es 2.0", "samples plainly", "TEXTURE_SAMPLES_EXT", "samples 4\n"),
    ("angle es 2.0", "samples detach", "OBJECT_NAME", "samples 4\n"),
    ("angle es 3.1", "samples detach", "OBJECT_NAME", "samples 4\n"),
])
def test_an_attachment_keeps_its_views_and_samples(cases, earlier_runs, context, case, state, whole):
    outcome = cases.watched(context, case)
    assert outcome.stdout != whole
    assert "GL_FRAMEBUFFER_ATTACHMENT_" + state in states(outcome)
    assert cases.restored(context, case).stdout == whole
    assert cases.guarded(context, case) == whole


@pytest.mark.parametrize("version", VERSIONS[1:])
def test_pixel_local_storage_stays_active(cases, earlier_runs, version):
    context = f"angle es {version}"
    for outcome in cases.watched(context, "storage stencil"), cases.restored(context, "storage stencil"):
        assert (outcome.stdout, outcome.errors) == ("planes 1\n", [])
    for guard in "full", "small":
        assert cases.guarded(context, "storage stencil", guard) == "planes 1\n"


def test_ending_the_hosts_pixel_local_storage_is_a_leak(cases, earlier_runs):
    outcome = cases.watched("angle es 3.1", "storage rebind")
    assert (outcome.stdout, states(outcome)) == ("planes 0\n", ["GL_PIXEL_LOCAL_STORAGE_ACTIVE_PLANES_ANGLE"])
    assert cases.guarded("angle es 3.1", "storage rebind") == "planes 0\n"
