from dataclasses import replace

import pytest
from sqlalchemy import select

from claimdesk.detect.chosen import chosen_claim
from claimdesk.errors import BadInput
from claimdesk.records.documents import Deletion
from claimdesk_db.desk import regrouping, repeats, rewording, triage
from claimdesk_db.desk.filters import Filters
from claimdesk_db.desk.points import Points
from claimdesk_db.ingest import erasure
from claimdesk_db.refusals import ChangedMeanwhile
from claimdesk_db.reports.changes import SETTLED
from claimdesk_db.stories import news, spread, summaries, trends
from numbered import change
from rumours import one_story, post, posts, sets, stories, story_of
from support import claims_of, count, eventually, query, review, user


def act(database, function, *arguments):
    with database.transaction() as connection:
        return function(connection, *arguments)


def dismiss(database, text):
    triaging = story_of(database, text)
    return act(database, triage.act_on_stories, "dismiss", [triaging], user(database))


def mark(database):
    """A place in the transactions, after all that has been done."""
    ((now,),) = query(database, "SELECT pg_current_xact_id()::text::bigint")
    eventually(lambda: act(database, lambda connection: connection.scalar(select(SETTLED))) > now)
    return now


def test_a_story_ranks_by_its_distinct_authors_and_their_growth(database):
    claims_of(database, *(post("Bot.", "@bot") for _ in range(30)))
    claims_of(database, *posts("Steady.", 5, hours_ago=7), *posts("Steady.", 5), *posts("Sudden.", 10))
    ranked = query(database, "SELECT text, rank FROM story JOIN claim ON claim.id = lead_id ORDER BY rank DESC")
    assert [text for text, _ in ranked] == ["Sudden.", "Steady.", "Bot."]
    points = [Points.of(story_of(database, text)) for text, _ in ranked]
    assert [(one.spread, one.growth) for one in points] == [(1, 1), (1, 0), (0, 0)]
    assert ranked[0][1] - ranked[2][1] == pytest.approx(points[0].total - points[2].total, abs=1e-3)


def test_a_dismissed_story_is_offered_again_at_ten_times_its_authors(database):
    one_story(database, *posts("A.", 1), *posts("B.", 1))
    dismiss(database, "A.")
    claims_of(database, *posts("B.", 17))
    assert story_of(database, "A.").state == "dismissed"
    claims_of(database, *posts("B.", 1))
    assert (story_of(database, "A.").offered_again, count(database, "claim WHERE state = 'open'")) == (True, 2)
    act(database, triage.set_dismissed, story_of(database, "A.").lead.id, user(database), True, None)
    claims_of(database, *posts("B.", 20))
    assert (story_of(database, "A.").state, story_of(database, "A.").offered_again) == ("dismissed", False)


def test_a_viral_story_is_counted_anew_only_when_it_has_grown_by_a_share(database, monkeypatch):
    for batch in (1000, 1):
        claims_of(database, *posts("A.", batch))
    query(database, "UPDATE claim SET seen_at = now() + interval '1 day'")  # so that no hour turns meanwhile
    change(database, "SELECT")
    claims_of(database, *posts("A.", 5))
    assert (story_of(database, "A.").appearances, story_of(database, "A.").authors) == (1006, 1001)
    claims_of(database, *posts("A.", 20))
    assert story_of(database, "A.").authors == 1026
    monkeypatch.setattr(spread, "MAX_READ", 250)
    seen = act(database, spread.of, story_of(database, "A."))
    assert (seen.sampling, sum(period.total for period in seen.timeline)) == (4, pytest.approx(1026, rel=0.2))


def test_a_review_stands_for_its_story_and_stays_with_its_claim(database):
    _, reviewed = one_story(database, "A.", "B.")
    review(database, reviewed, approve=True)
    found = story_of(database, "A.")
    assert (found.state, found.lead.id) == ("published", reviewed)
    assert query(database, "SELECT state, review_id FROM claim WHERE text = 'A.'") == [("open", None)]


def test_a_split_takes_repeats_along_and_reopens_what_was_dismissed(database):
    ann, (a, b, c) = user(database), one_story(database, "A.", "B.", "C.")
    act(database, repeats.mark, c, b, ann)
    dismiss(database, "A.")
    act(database, regrouping.split, a, [c], ann)
    assert stories(database) == sets(["A."], ["B.", "C."])
    assert [story_of(database, text).state for text in ("A.", "B.")] == ["dismissed", "open"]
    with pytest.raises(BadInput, match="at least one wording"):
        act(database, regrouping.split, story_of(database, "B.").id, [b], ann)
    with pytest.raises(ChangedMeanwhile, match="not in this story"):
        act(database, regrouping.split, a, [b], ann)


def test_a_merge_aligns_the_sides_and_hides_nothing_that_was_open(database):
    ann, (a, _), (c, d) = user(database), one_story(database, "A.", "B."), one_story(database, "C.", "D.")
    act(database, regrouping.turn, c, [c, d], ann)
    dismiss(database, "A.")
    act(database, regrouping.merge, a, {a: None, c: None}, ann)
    found = story_of(database, "A.")
    assert (found.claims, found.state, count(database, "story_claim WHERE opposite")) == (4, "open", 0)


def test_a_repeat_follows_its_original_and_goes_back_when_undone(database):
    ann, (_, b), (c,) = user(database), one_story(database, "A.", "B."), claims_of(database, "C.")
    act(database, repeats.mark, b, c, ann)
    assert stories(database) == sets(["A."], ["B.", "C."])
    act(database, rewording.separate, b, ann)
    assert stories(database) == sets(["A.", "B."], ["C."])


def test_a_new_wording_stays_in_the_story(database):
    a, b = one_story(database, "A.", "B.")
    act(database, rewording.reword, b, user(database), chosen_claim("Better."))
    assert (stories(database), story_of(database, "Better.").id) == (sets(["A.", "B.", "Better."]), a)


def test_a_deleted_post_leaves_nothing_in_its_story(database):
    first = post("SECRET wording.", "@secret", hours_ago=2)
    id, _ = one_story(database, first, post("Another.", "@other"))
    act(database, erasure.mark_deleted, act(database, erasure.keys_of, [Deletion("bluesky", first.id)]))
    found = story_of(database, "Another.")
    assert (found.id, found.lead.text, found.claims, found.authors) == (id, "Another.", 1, 1)
    assert act(database, spread.earliest, found, 10).author == "@other"
    assert "secret" not in str(query(database, "SELECT * FROM story, story_claim")).lower()


def test_news_names_the_placed_stories_that_changed_and_pass_a_filter(database):
    (old,), (other,) = one_story(database, "Old moon."), one_story(database, "Mars.")
    start = mark(database)
    (new,), _ = one_story(database, "New moon."), claims_of(database, "Unplaced moon.", post("Mars."))
    act(database, summaries.refresh, [old])
    span = range(start, mark(database))
    assert act(database, news.matching, Filters("moon"), span) == [new]
    assert set(act(database, news.matching, Filters(), span)) == {new, other}


def test_what_rises_is_listed_and_what_rises_fast_is_news(database):
    counts = {"Fast.": (3, 12), "Slow.": (8, 12), "Falling.": (9, 4), "Few.": (0, 2), "Dismissed.": (0, 12)}
    for text, (earlier, recent) in counts.items():
        one_story(database, *posts(text, earlier, hours_ago=8), *posts(text, recent))
    one_story(database, *posts("Archived.", 12, hours_ago=500))
    dismiss(database, "Dismissed.")
    assert [one.lead.text for one in act(database, trends.rising)[None]] == ["Fast.", "Slow."]
    assert act(database, news.rising_fast, range(mark(database))) == [story_of(database, "Fast.").id]


def test_a_repeat_of_a_false_claim_is_an_assertion_on_its_side_since_publication(database):
    ann, (false, _, denial), (true,) = (
        user(database),
        one_story(database, "A.", "B.", "Not A."),
        one_story(database, "T."),
    )
    act(database, regrouping.turn, false, [denial], ann)
    review(database, false, "False", approve=True)
    review(database, true, "True", approve=True)
    claims_of(database, post("Not A.", "@debunker"), post("T.", "@truthful"), post("A.", "@archive", hours_ago=5))
    assert act(database, news.repeating_false, range(mark(database))) == []
    claims_of(database, post("B.", "@again"), replace(post("B."), time=None))
    (found,) = act(database, news.repeating_false, range(mark(database)))
    assert (found.story_id, found.reviewed_id, found.count, found.authors) == (false, false, 2, ["@again"])
