"""The library against gl.xml. Mesa forgives calls that other drivers reject, so a fake records them."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import pytest
from claimed_context import Claim, FakeDriver, Registry

ROOT = Path(__file__).resolve().parents[2]

DESKTOP_VERSIONS = [20, 21, 30, 31, 32, 33, 40, 41, 42, 43, 44, 45, 46]
BARE_CLAIMS = [*(Claim("compat", version) for version in DESKTOP_VERSIONS),
               *(Claim("core", version) for version in DESKTOP_VERSIONS if version >= 31),
               *(Claim("es", version) for version in [20, 30, 31, 32])]

# gl.xml does not say what an extension needs. Its own text does. Versions are (GL, ES).
NEEDED_VERSION = {"GL_ARB_transform_feedback2": (30, 0)}  # It builds on transform feedback.
NEEDED_EXTENSION = {"GL_EXT_framebuffer_blit": "GL_EXT_framebuffer_object"}

# Tokens that the specification gives a version or an extension, and gl.xml does not.
OMITTED = {
    # GL 2 has GL_CLIP_PLANE0 + i for each i below GL_MAX_CLIP_PLANES, but names only the first six.
    "GL_CLIP_DISTANCE6": lambda claim: claim.profile == "compat",
    "GL_CLIP_DISTANCE7": lambda claim: claim.profile == "compat",
}

# Their setters check the result, which a fake driver does not give.
READ_BACK = {"GL_CURRENT_RASTER_POSITION", "GL_CURRENT_RASTER_TEXTURE_COORDS"}


def table_extensions():
    script = ("import table\n"
              "for setting in table.settings():\n"
              "    for since in [setting.since, setting.indexed_since, setting.domain.limit_since,\n"
              "                  *(row.since for row in setting.rows)]:\n"
              "        print(since.extensions)\n")
    names = run_with_table("-c", script).split() + ["ARB_direct_state_access"]
    return sorted({"GL_" + name for name in names})


def run_with_table(*arguments):
    variables = {**os.environ, "PYTHONPATH": f"{ROOT / 'scripts'}:{ROOT / 'glstate'}"}
    return subprocess.run([sys.executable, "-B", *arguments], env=variables, check=True,
                          stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def registry():
    return Registry()


@pytest.fixture(scope="module")
def driver(build, registry):
    return FakeDriver(registry, ctypes.CDLL(str(build / "tests/glstate/libglstate_exerciser.so")))


def faults(registry, claim, calls):
    """The recorded functions and tokens that the claimed context lacks."""
    functions, values = registry.offered(claim)
    values |= {registry.values[token] for token, holds in OMITTED.items() if holds(claim)}
    found = {name for name, _ in calls if name not in functions}
    return found | {f"{name}({registry.name_of(value)})" for name, tokens in calls for value in tokens
                    if value not in values}


def test_each_version_is_asked_only_for_what_it_has(registry, driver):
    found = {}
    for claim in BARE_CLAIMS:
        calls = driver.record(claim)
        assert len(calls) > 100
        assert driver.unwritable <= READ_BACK, claim
        for fault in faults(registry, claim, calls):
            found.setdefault(fault, []).append(str(claim))
    assert found == {}


def test_each_extension_is_asked_only_for_what_it_adds(registry, driver):
    found = {}
    extensions = table_extensions()
    idle = set(extensions)
    for bare in BARE_CLAIMS:
        without = driver.record(bare)
        for extension in extensions:
            needed = NEEDED_VERSION.get(extension, (20, 20))[bare.profile == "es"]
            if not registry.supports(bare, extension) or bare.version < needed:
                continue
            claim = Claim(bare.profile, bare.version, f"{extension} {NEEDED_EXTENSION.get(extension, '')}")
            calls = driver.record(claim)
            assert driver.unwritable <= READ_BACK, (bare, extension)
            if calls != without:
                idle.discard(extension)
            for fault in faults(registry, claim, calls - without):
                found.setdefault(f"{extension}: {fault}", []).append(str(bare))
    assert found == {}
    assert idle == set(), "the table names these, but they change nothing"


def test_the_check_sees_a_call_that_the_context_lacks(registry, driver):
    found = faults(registry, Claim("core", 33), driver.record(Claim("compat", 46)))
    assert {"glGetLightfv", "glIsEnabled(GL_ALPHA_TEST)", "glGetIntegerv(GL_CLIP_ORIGIN)"} <= found


def test_the_state_reference_is_up_to_date(tmp_path):
    run_with_table("-m", "generator", "reference", tmp_path / "state.md")
    is_current = (tmp_path / "state.md").read_text() == (ROOT / "docs/state.md").read_text()
    assert is_current, "build the target state_reference"
