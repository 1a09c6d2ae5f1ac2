"""Logs as JSON Lines, where the settings ask for that."""

import logging

from claimdesk.settings import Settings


def apply_format(settings: Settings, logger: logging.Logger) -> None:
    if settings.log_format == "json":
        from pythonjsonlogger.json import JsonFormatter

        names = {"levelname": "level", "name": "logger"}
        formatter = JsonFormatter(["levelname", "name", "process", "message"], rename_fields=names, timestamp="time")
        for handler in logger.handlers:
            handler.setFormatter(formatter)
