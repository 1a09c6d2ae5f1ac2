import pytest

from claimdesk.detect.pronouns import resolved


@pytest.mark.parametrize(
    ("earlier", "claim", "wording"),
    [
        (["Been reading about Charles Darwin all week."], "He sailed in 1831.", "Charles Darwin sailed in 1831."),
        (
            ["Marie Curie was a chemist.", "She was born in Warsaw."],
            "Her prize came in 1903.",
            "Marie Curie's prize came in 1903.",
        ),
        (
            ["Ada Quill spoke in Leeds on Monday.", "Quill was late."],
            "She owns six farms.",
            "Ada Quill owns six farms.",
        ),
        (["Quillport is a harbour town."], "It has 4,200 people.", "Quillport has 4,200 people."),
    ],
)
def test_a_pronoun_with_one_possible_name_is_resolved(earlier, claim, wording):
    assert resolved(claim, earlier) == wording


@pytest.mark.parametrize(
    ("earlier", "claim"),
    [
        ([], "He won."),
        (["Tom Ash met Ben Lee."], "He won."),
        (["Tom Ash met a farmer."], "He owns six farms."),
        (["Tom Ash thanked his son."], "He is nine."),
        (["Tom Ash's manager resigned."], "He is rich."),
        (["Mrs Quill arrived."], "He is rich."),
        (["Ada Quill said she was tired."], "He is rich."),
        (["Manchester United lost again."], "He scored twice."),
        (["I visited the Eiffel Tower."], "He built it."),
        (["Apple released a phone."], "It costs $999."),
        (["Paris is a city in France."], "It has 68 million people."),
        (["Quillport is a town."], "It is clear that taxes rose."),
        (["Tom Ash won."], "They lost."),
    ],
)
def test_a_pronoun_in_any_doubt_is_left_alone(earlier, claim):
    assert resolved(claim, earlier) is None
