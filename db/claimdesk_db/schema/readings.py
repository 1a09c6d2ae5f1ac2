"""The order in which each reader was shown the queue."""

from sqlalchemy import ARRAY, BigInteger, Table, Text

from claimdesk_db.schema.columns import id_column, metadata, part_of, required

# `claim_ids` has the claims listed so far, in order. Claims after `newest_claim_id` arrived since the reading began.
reading = Table(
    "reading",
    metadata,
    id_column(),
    part_of("desk_user", index=True),
    required("filters", Text),
    required("newest_claim_id", BigInteger),
    required("claim_ids", ARRAY(BigInteger), server_default="{}"),
)
