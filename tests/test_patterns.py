import re

from support import ROOT


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, as on Debian 12, Python loses its place in one. An atomic group does the same job."""
    sources = [file for package in [ROOT / "claimdesk", *ROOT.glob("*/claimdesk_*")] for file in package.rglob("*.py")]
    assert [file.name for file in sources if re.search(r"\)[*+?]\+", file.read_text())] == []
