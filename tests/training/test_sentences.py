import pytest

from claimdesk.errors import BadInput
from claimdesk.readers.files import InputFile
from claimdesk.records.claims import Topic
from claimdesk.training.sentences import read_sentences


def read(tmp_path, table):
    (tmp_path / "labels.csv").write_text(table)
    return read_sentences(InputFile(str(tmp_path / "labels.csv")))


def test_a_priority_is_a_number_or_an_answer_and_a_strange_topic_is_unknown(tmp_path):
    rows = read(tmp_path, "text,priority,topic\nOne,0.4,Health\nTwo,yes,COVID-19\nThree,0,\nFour,,sport\n")
    assert [(row.priority, row.topic) for row in rows] == [(0.4, Topic.HEALTH), (1, None), (0, None), (None, "sport")]


@pytest.mark.parametrize("priority", ["high", "3", "nan"])
def test_any_other_priority_is_refused(tmp_path, priority):
    with pytest.raises(BadInput, match="from 0 to 1"):
        read(tmp_path, f"text,priority\nOne,{priority}\n")
