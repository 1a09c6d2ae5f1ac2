"""Earlier fact-checks, claims' vectors, and which fact-checks each claim matches."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    Index,
    LargeBinary,
    Table,
    Text,
    exists,
    text,
)

from claimdesk.records.matches import Relation, Space
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.columns import Hash, id_column, metadata, part_of, required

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
    Index("factcheck_own_idx", "claim_id", postgresql_where=text("claim_id IS NOT NULL")),
)

# `factchecks_version` is the one that the claim was last matched against.
# `vector` is the quick model's. A desk with other languages has that for English claims, and `multilingual` for all.
embedding = Table(
    "embedding",
    metadata,
    part_of("claim", primary_key=True),
    Column("vector", LargeBinary),
    required("factchecks_version", BigInteger),
    Column("multilingual", LargeBinary),
)

VECTORS = {Space.QUICK: embedding.c.vector, Space.MULTILINGUAL: embedding.c.multilingual}

match = Table(
    "match",
    metadata,
    part_of("claim", primary_key=True),
    part_of("factcheck", primary_key=True),
    required("score", Double),
    required("relation", Text, server_default="related"),
)

FACT_CHECKED = exists().where(match.c.claim_id == claim.c.id, match.c.relation != Relation.RELATED)
