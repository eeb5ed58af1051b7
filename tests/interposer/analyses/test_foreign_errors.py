"""A region that reads errors must not swallow the host's."""

import pytest

from interposer.harness.expected import assert_findings, finding

SWALLOWED = [finding("foreign_error", "GL_ERROR", "GL_INVALID_VALUE", severity="warning", used_by="glGetError")]


@pytest.mark.parametrize("case, expected", [
    ("host_error_swallowed", SWALLOWED), ("outer_regions_error_swallowed", SWALLOWED),
    ("clean_error_read_by_the_sdk", []), ("clean_error_pending_before", []), ("own_earlier_error_read", [])])
def test_only_the_hosts_error_is_foreign(watcher, seasoned, case, expected):
    assert_findings(watcher.preloaded(f"scenarios {case}").of_kind("foreign_error"), expected)
