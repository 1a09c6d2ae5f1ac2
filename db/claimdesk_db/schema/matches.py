"""Earlier fact-checks, and what was found to be like a claim."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    LargeBinary,
    Table,
    Text,
)

from claimdesk_db.schema.columns import THIS_TRANSACTION, Hash, id_column, metadata, part_of, required

# `version` is the deployment's `factchecks_version` when the row was written. `claim_id` marks the desk's own.
factcheck = Table(
    "factcheck",
    metadata,
    id_column(),
    required("key", Hash, unique=True),
    required("version", BigInteger, index=True),
    required("claim", Text),
    *(Column(name, Text) for name in ("given_id", "title", "url", "rating", "publisher", "claimant", "date")),
    Column("claim_id", BigInteger),
    Column("vector", LargeBinary),
)

# `factchecks_version` is the one that the claim was last matched against.
embedding = Table(
    "embedding",
    metadata,
    part_of("claim", primary_key=True),
    required("vector", LargeBinary),
    required("factchecks_version", BigInteger),
    required("written", BigInteger, server_default=THIS_TRANSACTION, index=True),
)

match = Table(
    "match",
    metadata,
    part_of("claim", primary_key=True),
    part_of("factcheck", primary_key=True),
    required("score", Double),
    required("relation", Text, server_default="related"),
)

# A suggested repeat, found when `claim_id` arrived. The other claim may have been erased since.
suggested_repeat = Table(
    "suggested_repeat",
    metadata,
    part_of("claim", primary_key=True),
    Column("other_id", BigInteger, primary_key=True, index=True),
    required("score", Double),
)
