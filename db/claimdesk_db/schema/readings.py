"""The order in which each reader was shown the queue."""

from sqlalchemy import ARRAY, BigInteger, Column, Table, Text

from claimdesk_db.schema.columns import Time, id_column, metadata, part_of, required

# `ids` has the stories or claims listed so far, in order. Those after `newest_id` arrived since the reading began.
# A program's reading has the column that it lists as its `filters`. It expires,
# and a person's gives way to their later ones.
reading = Table(
    "reading",
    metadata,
    id_column(),
    part_of("desk_user", index=True),
    required("filters", Text),
    required("newest_id", BigInteger),
    required("ids", ARRAY(BigInteger), server_default="{}"),
    Column("expires_at", Time, index=True),
)
