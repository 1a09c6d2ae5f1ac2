"""Where Postgres and Redis are: as the settings say, or where `claimdesk up` started them."""

from pathlib import Path

from pydantic import BaseModel

from claimdesk.errors import ServiceMissing
from claimdesk.settings import Settings

DEMO_FOLDER = "demo"
USUAL_DASHBOARD = "http://127.0.0.1:8484"
_FILE = "services.json"


class Services(BaseModel, frozen=True):
    database_url: str
    redis_url: str | None = None
    dashboard_url: str | None = None

    @classmethod
    def find(cls, settings: Settings) -> "Services":
        try:
            announced = cls.model_validate_json((settings.home / _FILE).read_bytes()).model_dump()
        except (FileNotFoundError, PermissionError, NotADirectoryError):
            announced = {}
        given = {"database_url": settings.database_url, "redis_url": settings.redis_url}
        found = announced | {name: url for name, url in given.items() if url}
        if "database_url" in found:
            return cls(**found)
        if (demo := settings.home / DEMO_FOLDER / _FILE).parent.is_dir() and demo.exists():
            raise ServiceMissing(f"Only the demo is running. To reach it, set CLAIMDESK_HOME={demo.parent}")
        raise ServiceMissing("No database is running. Start one with `claimdesk up`, or set CLAIMDESK_DATABASE_URL.")

    def announce(self, home: Path) -> None:
        draft = home / f"{_FILE}.new"
        draft.touch(mode=0o600)  # the addresses may hold passwords
        draft.write_text(self.model_dump_json())
        draft.replace(home / _FILE)

    @staticmethod
    def withdraw(home: Path) -> None:
        (home / _FILE).unlink(missing_ok=True)


def dashboard_url(settings: Settings) -> str:
    return settings.public_url or Services.find(settings).dashboard_url or USUAL_DASHBOARD
