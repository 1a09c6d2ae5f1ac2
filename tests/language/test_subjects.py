import pytest

from claimdesk.language.subjects import subject_names


@pytest.mark.parametrize(
    ("claim", "names"),
    [
        ("Kelby never had a port.", [("kelbi",)]),
        ("Kelby only sells fish.", [("kelbi",)]),
        ("Kelby probably did not flood.", [("kelbi",)]),
        ("Kelby came last.", [("kelbi",)]),
        ("Ana de la Cruz stopped rowing.", [("ana", "de", "la", "cruz")]),
        ("The cost of the Orla Tunnel rose.", [("orla", "tunnel")]),
        ("Water supply is short.", []),
        ("Sea water never froze.", []),
    ],
)
def test_the_subjects_name_is_found_whatever_stands_before_its_verb(claim, names):
    assert subject_names(claim) == names
