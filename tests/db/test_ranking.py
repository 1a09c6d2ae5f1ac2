"""Every way to the best stories finds the same ones."""

import pytest

from claimdesk_db.desk import queue
from claimdesk_db.desk.filters import Filters
from support import claims_of, query

ANIMALS = {1: "Cats", 3: "Dogs", 11: "Geese", 29: "Voles"}
STORIES, PAGE = 90, 4


@pytest.mark.parametrize("most_sorted", [0, 10, 1000])
@pytest.mark.parametrize("tried", [1, 5, 200])
def test_common_and_rare_filters_give_the_highest_stories_that_pass(database, monkeypatch, tried, most_sorted):
    for name, value in {"FACETS_TRIED": 2 * tried, "CLAIMS_TRIED": tried, "MAX_SORTED": most_sorted}.items():
        monkeypatch.setattr(queue, name, value)
    numbers = range(1, STORIES + 1)
    texts = [f"{' and '.join(a for every, a in ANIMALS.items() if n % every == 0)} ate {n} pies." for n in numbers]
    ids = dict(zip(numbers, claims_of(database, *texts), strict=True))
    for number, id in ids.items():
        sources = [f"source:{every}" for every in (1, 2, 7, 40) if number % every == 0]
        query(database, "UPDATE story SET facets = :f, priority = :p WHERE id = :id", f=sources, p=-number, id=id)
    with database.transaction() as connection:
        for every, words in {**ANIMALS, STORIES + 1: "Yaks"}.items():
            for source in (1, 2, 7, 40):
                selection = queue.Selection.of_stories(Filters(words, source=str(source)))
                expected = [ids[n] for n in numbers if n % every == n % source == 0][:PAGE]
                assert queue.best(connection, selection, PAGE) == expected
