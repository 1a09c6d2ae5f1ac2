"""Telling people and programs what happened: watches, alerts, channels and the outbox."""
