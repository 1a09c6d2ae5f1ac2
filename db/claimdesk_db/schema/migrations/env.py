"""Alembic runs this, on the connection that it was given."""

from alembic import context

from claimdesk_db.schema.columns import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
