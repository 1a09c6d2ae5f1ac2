"""Users, and the ways in which they sign in."""

from sqlalchemy import (
    Boolean,
    Column,
    Integer,
    Table,
    Text,
)

from claimdesk_db.schema.columns import Time, id_column, metadata, part_of, required, time_of_insert

desk_user = Table(
    "desk_user",
    metadata,
    id_column(),
    required("name", Text, unique=True),
    Column("password_hash", Text),
    required("attempts", Integer, server_default="0"),
    Column("attempted_at", Time),
    time_of_insert("created_at"),
    required("role", Text, server_default="checker"),
    required("revoked", Boolean, server_default="false"),
)

desk_session = Table(
    "desk_session",
    metadata,
    Column("token_hash", Text, primary_key=True),
    part_of("desk_user"),
    required("expires_at", Time),
)

api_token = Table(
    "api_token",
    metadata,
    id_column(),
    part_of("desk_user"),
    required("purpose", Text),
    required("token_hash", Text, unique=True),
    time_of_insert("created_at"),
)

sign_in_link = Table(
    "sign_in_link",
    metadata,
    part_of("desk_user", primary_key=True),
    required("token_hash", Text, unique=True),
    required("expires_at", Time),
)
