"""Stories, and the claims in each."""

from datetime import UTC, datetime

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    Computed,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    text,
)

from claimdesk_db.schema.columns import THIS_TRANSACTION, Hash, Time, metadata, part_of, required, time_of_insert

RANK_ORIGIN = datetime(2026, 1, 1, tzinfo=UTC)
# A rank is counted in days: a story loses a point for each day since it last appeared. Ten times the authors are
# worth one. No part is negative, and none changes as time passes, so the order needs no refreshing.
PRIORITY_POINTS = 4
WATCHED_POINTS = 1
GROWTH_POINTS = 1
# Fewer authors than this are no trend.
MIN_RISING_AUTHORS = 3

# A summary of a story's claims, which `stories.summaries` writes. It holds no text of theirs, and no author's name.
# A story has the id of the claim that began it. `lead_id` is the claim that stands for it, and `state` is that one's.
# `facets` name the filters that it passes, and `version` is the last event that a person caused in it.
story = Table(
    "story",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    required("lead_id", BigInteger),
    required("state", Text),
    Column("assignee_id", BigInteger),
    required("claims", Integer),
    required("appearances", Integer),
    required("seen_at", Time),
    required("priority", Double),
    Column("topic", Text),
    required("topic_weight", Double),
    required("watched", Boolean),
    required("placed", Boolean),
    required("facets", ARRAY(Text)),
    required("version", BigInteger),
    # These five were counted when it had `counted` appearances.
    required("authors", Integer),
    required("recent_authors", Integer),
    required("earlier_authors", Integer),
    Column("first_revision_id", BigInteger),
    required("counted", Integer),
    # How many authors it had when it was dismissed.
    Column("dismissed_authors", Integer),
    required("offered_again", Boolean, server_default="false"),
    # The last transaction that gave it an appearance or a facet.
    required("changed", BigInteger, server_default=THIS_TRANSACTION),
    required(
        "rank",
        Double,
        Computed(
            f"date_part('epoch', seen_at - '{RANK_ORIGIN}'::timestamptz) / 86400"
            f" + {PRIORITY_POINTS} * priority * topic_weight + {WATCHED_POINTS} * watched::int"
            " + log(greatest(authors, 1)::float)"
            f" + least(log(greatest(recent_authors::float / greatest(earlier_authors, 1), 1)), {GROWTH_POINTS})",
            persisted=True,
        ),
    ),
    Index("story_rank_idx", "rank", "id", "seen_at"),
    Index("story_facets_idx", "facets", postgresql_using="gin"),
    Index("story_changed_idx", "changed"),
    Index("story_rising_idx", "seen_at", postgresql_where=text(f"recent_authors >= {MIN_RISING_AUTHORS}")),
)

# Every claim has one row. Once it is `placed`, by the machine or by a person, only a person moves it.
# Claims whose `opposite` differs deny each other. Those with one `repost_key` are copies of one text.
# A marked repeat follows its original, and `home_id` is the story to go back to when the mark is undone.
story_claim = Table(
    "story_claim",
    metadata,
    part_of("claim", primary_key=True),
    required("story_id", BigInteger),
    required("placed", Boolean, server_default="false"),
    required("opposite", Boolean, server_default="false"),
    Column("repost_key", Hash),
    Column("home_id", BigInteger),
    Index("story_claim_order_idx", "story_id", "claim_id"),
    Index("story_claim_repost_idx", "repost_key", "claim_id", postgresql_where=text("repost_key IS NOT NULL")),
)

# What the workers' indexes hold. One worker writes at a time, so rows commit in the order of `position`.
sketch = Table(
    "sketch",
    metadata,
    Column("position", BigInteger, Identity(), primary_key=True),
    part_of("claim"),
    required("model", Text),
    required("bits", LargeBinary),
    time_of_insert("created_at"),
    UniqueConstraint("claim_id", "model"),
)

# All that stays of a dismissed claim once its documents are erased: its key or its repost key, who dismissed it
# when, and how many authors its story had then.
dismissal = Table(
    "dismissal",
    metadata,
    Column("key", Hash, primary_key=True),
    required("user_id", BigInteger, ForeignKey("desk_user.id")),
    required("created_at", Time),
    required("authors", Integer, server_default="1"),
)
