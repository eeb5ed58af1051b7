"""The library against gl.xml. Mesa forgives calls that other drivers reject, so a fake records them."""

from claimed_context import BARE_CLAIMS, ROOT, Claim, run_with_table

# Tokens that the specification gives a version or an extension, and gl.xml does not.
OMITTED = {
    # GL 2 has GL_CLIP_PLANE0 + i for each i below GL_MAX_CLIP_PLANES, but names only the first six.
    "GL_CLIP_DISTANCE6": lambda claim: claim.profile == "compat",
    "GL_CLIP_DISTANCE7": lambda claim: claim.profile == "compat",
}

# Their setters check the result, which a fake driver does not give.
READ_BACK = {"GL_CURRENT_RASTER_POSITION", "GL_CURRENT_RASTER_TEXTURE_COORDS"}

OLDEST = [Claim("compat", 20), Claim("core", 31), Claim("es", 20), Claim("es", 30)]


def table_extensions():
    script = ("import table\n"
              "for setting in table.settings():\n"
              "    for since in [setting.since, setting.indexed_since, setting.domain.limit_since,\n"
              "                  *(row.since for row in setting.rows)]:\n"
              "        print(since.extensions)\n")
    names = run_with_table("-c", script).split() + ["ARB_direct_state_access"]
    return sorted({"GL_" + name for name in names})


def faults(registry, claim, calls):
    """The recorded functions and tokens that the claimed context lacks."""
    functions, values = registry.offered(claim)
    values |= {registry.values[token] for token, holds in OMITTED.items() if holds(claim)}
    if "GL_ARB_debug_output" in claim.extensions:
        functions = functions | {"glGetPointerv"}  # Its text gives the core profile this getter back.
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
            claim = registry.with_extension(bare, extension)
            if claim is None:
                continue
            calls = driver.record(claim)
            assert driver.unwritable <= READ_BACK, (bare, extension)
            if calls != without:
                idle.discard(extension)
            for fault in faults(registry, claim, calls - without):
                found.setdefault(f"{extension}: {fault}", []).append(str(bare))
    assert found == {}
    assert idle == set(), "the table names these, but they change nothing"


def test_the_librarys_loader_finds_what_glad_does(registry, driver):
    extensions = table_extensions()
    claims = [*BARE_CLAIMS, *(registry.with_extension(bare, each) for bare in OLDEST for each in extensions)]
    assert {claim: found for claim in claims if claim and (found := driver.differences_from_glad(claim))} == {}


def test_each_function_that_is_called_is_named_when_the_loader_lacks_it(registry, driver):
    def called(claim):
        return {name for name, _ in driver.record(claim)}

    extensions = table_extensions()
    wanted = [(claim, name) for claim in BARE_CLAIMS for name in called(claim)]
    for bare in OLDEST:
        known = called(bare)
        claims = filter(None, (registry.with_extension(bare, each) for each in extensions))
        wanted += [(claim, name) for claim in claims for name in called(claim) - known]
    assert len(wanted) > 2000
    assert {name: claim for claim, name in wanted if not driver.is_missed(claim, name)} == {}


def test_the_check_sees_a_call_that_the_context_lacks(registry, driver):
    found = faults(registry, Claim("core", 33), driver.record(Claim("compat", 46)))
    assert {"glGetLightfv", "glIsEnabled(GL_ALPHA_TEST)", "glGetIntegerv(GL_CLIP_ORIGIN)"} <= found


def test_the_state_reference_is_up_to_date(tmp_path):
    run_with_table("-m", "generator", "reference", tmp_path / "state.md")
    is_current = (tmp_path / "state.md").read_text() == (ROOT / "docs/state.md").read_text()
    assert is_current, "build the target state_reference"
