"""What the summary advises when no region was seen."""

import pytest
from cli_samples import report_of

GAME = {"module": "game", "calls": 9, "executable": True, "function": "Hud::draw(int)"}
SDK = {"module": "libsdk.so", "calls": 5}


@pytest.fixture
def advice(show):
    def summary(*callers, **selection):
        process = {"pid": 1, "command": ["./game"], "complete": True}
        return show(report_of(regions=[], processes=[process], callers=callers, selection=selection))
    return summary


def test_a_selection_that_matched_nothing_leads_to_those_that_would(advice):
    text = advice(GAME, SDK, libraries=["libskd.so"])
    assert "matched nothing" in text and "libskd" not in text
    assert "run --library libsdk.so -- ./game" in text and "run --function Hud::draw -- ./game" in text


@pytest.mark.parametrize("callers, selection, reason", [
    ([GAME, {**SDK, "selected": True, "own_context": True}], {"libraries": ["libsdk.so"]}, "context of its own"),
    ([{**GAME, "selected": True, "own_context": True}, SDK], {"functions": ["draw"]}, "context of its own"),
    ([GAME, SDK], {"libraries": ["libsdk*"]}, "before the host had used the context"),
    ([SDK], {"libraries": ["libsdk.so"]}, "as the only module"),
    ([GAME], {"functions": ["Hud::draw"]}, "as the only module"),
], ids=["own context", "host selected", "too early", "only library", "only function"])
def test_a_selection_that_matched_gets_the_reason_and_no_other_option(advice, callers, selection, reason):
    text = advice(*callers, **selection)
    assert reason in text and "GLSTATEWATCH_SCOPE" in text and "--" not in text


@pytest.mark.parametrize("function, reason", [("", "no symbols"), ("main", "the whole program")])
def test_no_command_is_given_that_cannot_work(advice, function, reason):
    text = advice({**GAME, "function": function})
    assert reason in text and "glstatewatch run" not in text
