"""What code scanning needs of SARIF."""

import json
from pathlib import Path

import pytest
from cli_samples import SAMPLE, SAMPLE_ROOT, leak, loaded, report_of


@pytest.fixture
def sarif(show):
    return lambda report, *options: json.loads(show(report, "--format", "sarif", *options))["runs"][0]


def place_of(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def test_rules_have_their_texts_and_results_their_fingerprint(sarif):
    run = sarif(loaded(SAMPLE))
    for rule in run["tool"]["driver"]["rules"]:
        assert all(rule[part]["text"].endswith(".") for part in ["shortDescription", "fullDescription", "help"])
    assert {result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]} == {
        finding["id"] for finding in loaded(SAMPLE)["findings"] if "suppressed" not in finding}
    assert all(place_of(result["locations"][0])[1] >= 1 for result in run["results"])


def test_the_victim_is_linked_and_ends_a_code_flow(sarif):
    result = sarif(loaded(SAMPLE), *SAMPLE_ROOT)["results"][0]
    victim, = result["relatedLocations"]
    assert place_of(victim) == ("src/scene.cpp", 212) and f"]({victim['id']})" in result["message"]["text"]
    steps = result["codeFlows"][0]["threadFlows"][0]["locations"]
    assert [place_of(step["location"]) for step in steps] == [("src/overlay.cpp", 88), ("src/scene.cpp", 212)]


@pytest.mark.parametrize("frame, place", [
    ({"file": "src/game.cpp", "line": 5}, ("src/game.cpp", 5)),
    ({"file": "./build/../src/game.cpp", "line": 5}, ("src/game.cpp", 5)),
    ({"file": "src/game.cpp"}, ("src/game.cpp", 1)),
    ({"file": "../sysdeps/start.h", "line": 58}, ("libsdk.so", 1)),
    ({"file": "csu/start.c", "line": 58}, ("libsdk.so", 1)),
    ({"file": "/elsewhere/game.cpp", "line": 58}, ("libsdk.so", 1)),
], ids=str)
def test_only_a_file_under_the_source_root_is_chosen(sarif, frame, place):
    Path("src").mkdir()
    Path("src/game.cpp").touch()
    call = {"call": "glEnable()", "stack": [{"module": "libsdk.so"}, {"module": "game", **frame}]}
    result, = sarif(report_of(leak(set_by=call)), "--source-root", ".")["results"]
    assert place_of(result["locations"][0]) == place
