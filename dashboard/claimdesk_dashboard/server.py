"""Serve the dashboard with gunicorn."""

from flask import Flask
from gunicorn.app.base import BaseApplication

from claimdesk.settings import Settings
from claimdesk_dashboard.app import create_app

THREADS = 12
SHUTDOWN_SECONDS = 3


class Server(BaseApplication):
    def __init__(self, settings: Settings, listener: int) -> None:
        """`listener` is the file descriptor of a socket that is already bound."""
        self._settings = settings
        self._options = {
            "bind": f"fd://{listener}",
            "threads": THREADS,
            "graceful_timeout": SHUTDOWN_SECONDS,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return create_app(self._settings)
