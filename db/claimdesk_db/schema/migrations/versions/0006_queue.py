"""Readings of the queue, and a search that finds small words, acronyms, and names and numbers however written."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import TSVECTOR

revision = "0006"
down_revision = "0005"

# English stems, with no list of words to leave out.
EVERY_WORD = """
CREATE TEXT SEARCH DICTIONARY every_stem (TEMPLATE = snowball, LANGUAGE = english);
CREATE TEXT SEARCH CONFIGURATION every_word (COPY = english);
ALTER TEXT SEARCH CONFIGURATION every_word ALTER MAPPING REPLACE english_stem WITH every_stem
"""
# `unaccent` is an extension, which not every Postgres has.
SEARCHABLE = r"""
CREATE FUNCTION searchable(text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT regexp_replace(
        regexp_replace(
            translate(normalize($1, NFKD), 'øØłŁđĐı/-‐–', 'oOlLdDi    '),
            '(?x) [\u0300-\u036f]                   # accents
            | [''’]s\M                              # possessives
            | (?<=\d),(?=(\d\d,)*\d{3}(?!\d))       # 68,000 and 1,00,000
            | (?<=\m[A-Za-z])\.(?=[A-Za-z]\M)       # U.S.',
            '', 'g'
        ),
        '(\d)([A-Za-z])', '\1 \2', 'g'  -- 350m
    )
$$
"""
# Stems are in lower case, so these stand apart from them.
ACRONYMS = r"""
CREATE FUNCTION acronyms(text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT array_to_tsvector(ARRAY(
        SELECT replace(found[1], '.', '') FROM regexp_matches($1, '\m[A-Z](?:\.?[A-Z]){1,4}\M', 'g') AS found
    ))
$$
"""
WORDS = "to_tsvector('every_word', searchable(text)) || acronyms(text)"


def upgrade() -> None:
    for statement in (EVERY_WORD, SEARCHABLE, ACRONYMS):
        op.execute(statement)
    op.drop_column("claim", "words")  # and with it its index
    op.add_column("claim", sa.Column("words", TSVECTOR(), sa.Computed(WORDS, persisted=True), nullable=False))
    op.create_index("claim_words_idx", "claim", ["words", "sources"], postgresql_using="gin")
    op.create_index("claim_published_idx", "claim", ["rank", "id"], postgresql_where="published_id IS NOT NULL")

    op.create_table(
        "reading",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("desk_user_id", sa.BigInteger(), sa.ForeignKey("desk_user.id", ondelete="CASCADE"), nullable=False),
        sa.Column("filters", sa.Text(), nullable=False),
        sa.Column("newest_claim_id", sa.BigInteger(), nullable=False),
        sa.Column("claim_ids", sa.ARRAY(sa.BigInteger()), server_default="{}", nullable=False),
    )
    op.create_index("reading_desk_user_id_idx", "reading", ["desk_user_id"])
