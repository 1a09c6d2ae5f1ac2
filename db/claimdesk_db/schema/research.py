"""What was found for claims outside the corpus, and the sites that editors trust or block."""

from sqlalchemy import Column, Index, Integer, Table, Text, text
from sqlalchemy.dialects.postgresql import JSONB

from claimdesk_db.schema.columns import Time, metadata, part_of, required, time_of_insert

# `found` is a Research record. `tries` counts the runs since it was last requested.
# `revision` rises whenever the claim needs a new verdict, and `judged` is the one that its verdict rests on.
# `budgeted_at` is set if the daily budget paid for it.
research = Table(
    "research",
    metadata,
    part_of("claim", primary_key=True),
    time_of_insert("requested_at"),
    Column("budgeted_at", Time),
    required("found", JSONB, server_default="{}"),
    required("tries", Integer, server_default="0"),
    required("revision", Integer, server_default="0"),
    required("judged", Integer, server_default="0"),
    Index("research_budgeted_idx", "budgeted_at", postgresql_where=text("budgeted_at IS NOT NULL")),
)

site = Table("site", metadata, Column("name", Text, primary_key=True), required("standing", Text))
