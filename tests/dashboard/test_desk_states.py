"""Two people press every button, on pages that may be stale, while posts arrive and are deleted."""

from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from claimdesk.records.documents import Deletion, Document
from claimdesk_db.ingest import erasure
from claimdesk_db.stories import listing, membership, summaries
from pages import Tab
from support import a_verdict, claims_of, query, store_verdict

TEXTS = ["Mars has two moons.", "Two moons orbit Mars.", "Mars has a pair of moons.", "A pair of moons orbit Mars."]
WORDINGS = [*TEXTS[:2], "Phobos and Deimos orbit Mars.", "The planet Mars has 2 moons.", "Mars has 2 satellites."]
# Each button, with the values to choose from for the field that it reads.
BUTTONS = {
    "Save review": {"rating": ["True", "False"]},
    "Add link": {"link": ["https://example.org/"]},
    "Assign": {"assignee": ["ann", "eve", ""]},
    "Assign the story": {"assignee": ["ann", "eve", ""]},
    "Dismiss the story": {},
    "Restore the story": {},
    "Mark": {"original": ["1", "2", "3", "4", "5"]},
    "Check again": {"wording": WORDINGS},
    **{button: {} for button in ("Approve and publish", "Send back", "Withdraw", "Dismiss", "Restore", "Reject")},
    **{button: {} for button in ("Undo the repeat", "It repeats this", "This repeats it", "Fill in from it")},
}
LIKELIER = {"Save review": 3, "Approve and publish": 5, "Send back": 2, "Mark": 2}
UNDO = {"Dismiss": "Restore", "Restore": "Dismiss", "Mark": "Undo the repeat", "Check again": "Undo the repeat"}

TABLES = "document, claim, erased_claim, story, job, draft, factcheck"
# What people see of the claims. A wording that was taken back stays, as a repeat with no appearance.
STANDING = """
SELECT claim.id, state, repeat_of, appearances, assignee_id, published_id, rating, rationale
FROM claim LEFT JOIN review ON review.id = review_id WHERE appearances > 0 OR repeat_of IS NULL ORDER BY claim.id
"""
COUNTS = """
SELECT id, repeat_of, state, appearances, (SELECT count(*) FROM appearance WHERE claim_id = claim.id),
    EXISTS (SELECT FROM repeat_mark WHERE claim_id = claim.id) FROM claim
"""


class Desk(RuleBasedStateMachine):
    def __init__(self, database, clients, done):
        super().__init__()
        self.database, self.clients, self.done = database, clients, done
        self.posts, self.notes, self.published = 0, 0, []

    @initialize(chance=st.randoms(use_true_random=True))
    def fill(self, chance):
        """Hypothesis seeds `chance`. Its own draws favour a few values, and would leave most buttons unpressed."""
        self.chance = chance
        query(self.database, f"TRUNCATE {TABLES} RESTART IDENTITY CASCADE")
        for text in TEXTS:
            self.post(text)
        with self.database.transaction() as connection:
            membership.move(connection, [1, 2], 1)
            membership.move(connection, [3, 4], 3)
        self.tabs = [Tab(client, "/claims/1") for client in self.clients]
        self.queues = [Tab(client, "/") for client in self.clients]

    @rule()
    def a_post_arrives_or_is_deleted(self):
        if self.chance.random() < 0.7:
            self.post(self.chance.choice(TEXTS))
        else:
            deletion = Deletion("bluesky", str(self.chance.randint(1, self.posts)))
            with self.database.transaction() as connection:
                erasure.mark_deleted(connection, erasure.keys_of(connection, [deletion]))

    @rule()
    def both_open_a_claim_and_one_acts(self):
        path = self.any_claim()
        self.tabs = [Tab(client, path) for client in self.clients]
        self.someone_acts()

    @rule()
    def someone_acts(self):
        tab = self.chance.choice(self.tabs)
        if not (button := self.prepare(tab, BUTTONS)):
            return
        self.notes += 1
        note = f"Note {self.notes} ends." if BUTTONS[button] else ""
        if note:
            tab.fill(rationale=note, **({"correction": "New."} if 'id="correction"' in tab.html else {}))
        before, previewed = (
            query(self.database, STANDING),
            tab.page.xpath("//*[@class = 'preview']/p[position() > 1]//text()"),
        )
        assert tab.press(button).status in (200, 404, 409, 422)
        self.done[button, tab.status] += 1
        assert note in tab.text(), "What was typed is still in sight."
        if tab.status != 200:
            assert query(self.database, STANDING) == before, "A refused action changes nothing."
        elif button == "Approve and publish":
            assert tab.page.xpath("//*[@class = 'preview']/p[position() > 1]//text()") == previewed
            self.published = self.export()

    @rule()
    def someone_acts_on_rows_of_the_queue(self):
        """The page may be as old as the start of the run."""
        turn = self.chance.randrange(len(self.clients))
        tab, before = self.queues[turn], query(self.database, STANDING)
        self.queues[turn] = Tab(tab.client, self.chance.choice(["/", "/", "/?state=dismissed"]))
        if not (boxes := tab.page.xpath("//input[@type = 'checkbox'][@name = 'id']")):
            return
        ticked = self.chance.sample(boxes, min(len(boxes), 2))
        for box in ticked:
            box.checked = True
        shown = {int(box.get("value")): int(tab[f"version-{box.get('value')}"]) for box in ticked}
        with self.database.transaction() as connection:
            unchanged = [one.id for one in listing.some(connection, list(shown)) if one.version <= shown[one.id]]
            as_shown = set(membership.claims_in(connection, unchanged))
        button = self.chance.choice(tab.page.xpath("//button[@name = 'action']/text()"))
        assert tab.press(button).status == 200
        changed = {row[0] for row in set(query(self.database, STANDING)) ^ set(before)}
        assert changed <= as_shown, "Only ticked rows change, and only if they were as shown."
        self.done["queue", bool(changed)] += 1

    @rule()
    def undo_restores(self):
        path, client = self.any_claim(), self.chance.choice(self.clients)
        tab, before = Tab(client, path), query(self.database, STANDING)
        if not (button := self.prepare(tab, UNDO)):
            return
        if button == "Check again" and tab["wording"] in tab.page.xpath(
            "//*[@aria-labelledby = 'repeats']//bdi/text()"
        ):
            return  # to go back to a repeat's wording is itself an undo
        if tab.press(button).status == 200:
            assert Tab(client, path).press(UNDO[button]).status == 200
            self.done["undo", button] += 1
        assert query(self.database, STANDING) == before

    @invariant()
    def counts_add_up(self):
        rows, totals = query(self.database, COUNTS), Counter()
        for id, original, state, _, own, marked in rows:
            totals[original or id] += own
            assert bool(original) == (state == "repeat") == marked
        assert {id: total for id, original, _, total, *_ in rows if not original} == dict(totals)

    @invariant()
    def each_story_is_as_its_claims_say_and_holds_their_repeats(self):
        stored = query(self.database, "SELECT * FROM story ORDER BY id")
        with self.database.transaction() as connection:
            summaries.refresh(connection, range(1, self.posts + 100))
        assert query(self.database, "SELECT * FROM story ORDER BY id") == stored
        homes = dict(query(self.database, "SELECT claim_id, story_id FROM story_claim"))
        assert all(homes[id] == homes[original or id] for id, original, *_ in query(self.database, COUNTS))

    @invariant()
    def the_export_changes_only_on_approval(self):
        assert self.export() == self.published

    def post(self, text):
        self.posts += 1
        post = Document(text, str(self.posts), f"Author {self.posts}", url="https://example.org/", platform="bluesky")
        store_verdict(self.database, *claims_of(self.database, post), a_verdict())

    def any_claim(self):
        return f"/claims/{self.chance.choice(query(self.database, 'SELECT id FROM claim ORDER BY id') or [(1,)])[0]}"

    def prepare(self, tab, buttons):
        """Choose one of these buttons that the page has, and fill in its field."""
        if not (offered := [button for button in buttons if tab.buttons(button)]):
            return None
        (button,) = self.chance.choices(offered, [LIKELIER.get(button, 1) for button in offered])
        tab.fill(**{name: self.chance.choice(values) for name, values in BUTTONS[button].items()})
        return button

    def export(self):
        return self.clients[0].get("/exports/claimreview").json


def test_the_desk_keeps_its_rules_whatever_two_people_do(database, client, eve):
    done = Counter()
    length = settings(max_examples=10, stateful_step_count=40)
    run_state_machine_as_test(lambda: Desk(database, [client, eve], done), settings=length)
    reached = [("Approve and publish", 200), ("Save review", 409), ("undo", "Mark"), ("undo", "Check again")]
    assert all(done[outcome] for outcome in [*reached, ("queue", True), ("queue", False)])
