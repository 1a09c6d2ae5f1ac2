"""Documents, and the sources that they come from."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from claimdesk_db.schema.columns import Hash, Time, id_column, metadata, required, time_of_insert

# A Bluesky post's id is at://ACCOUNT/COLLECTION/KEY. Its author may be a handle, which can change.
BLUESKY_ACCOUNT = "split_part(given_id, '/', 3)"
IS_BLUESKY_POST = "given_id LIKE 'at://did:%' AND length(given_id) < 600"

# `digest` names the current revision. A deleted document stays as a marker, so a replay does not bring it back.
# A hidden one is of an account that was taken down or deactivated, and may come back.
document = Table(
    "document",
    metadata,
    Column("key", Hash, primary_key=True),
    Column("digest", Hash),
    Column("deleted_at", Time),
    Column("hidden_at", Time),
)

# Another name for a document, by which its source will announce its deletion.
alias = Table(
    "alias",
    metadata,
    Column("key", Hash, primary_key=True),
    required("document_key", Hash, ForeignKey("document.key", ondelete="CASCADE"), index=True),
)

# `english` is null until detection has read the text, and until then `language` means nothing.
# A `skipped` text was in a language that the desk had off.
revision = Table(
    "revision",
    metadata,
    id_column(),
    required("document_key", Hash, ForeignKey("document.key")),
    required("digest", Hash),
    required("source", Text),
    required("text", Text),
    Column("given_id", Text),
    Column("author", Text),
    Column("time", Time),
    Column("written_time", Text),
    Column("url", Text),
    Column("english", Boolean),
    required("language", Text, server_default="en"),
    required("skipped", Boolean, server_default="false"),
    Column("cues", JSONB(none_as_null=True)),
    time_of_insert("received_at"),
    UniqueConstraint("document_key", "digest"),
    Index("revision_not_english_idx", "id", postgresql_where=text("NOT english")),
    Index("revision_skipped_idx", "language", "id", postgresql_where=text("skipped")),
    Index("revision_account_idx", text(BLUESKY_ACCOUNT), postgresql_where=text(IS_BLUESKY_POST)),
)

# Where documents come from. A live source has a `kind`, and is run by the producer that holds it.
source = Table(
    "source",
    metadata,
    Column("name", Text, primary_key=True),
    required("documents", BigInteger, server_default="0"),
    Column("last_item_at", Time),
    Column("kind", Text),
    Column("options", JSONB),
    Column("cursor", JSONB),
    Column("holder", Hash),
    Column("held_until", Time),
    Column("problem", Text),
    Column("gap", Text),
)
