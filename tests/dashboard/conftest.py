import pytest

from claimdesk_dashboard.app import create_app
from pages import signed_in
from support import a_verdict, claims_of, store_verdict


@pytest.fixture
def app(database, sample_corpus):
    app = create_app()
    yield app
    app.extensions["claimdesk"].database.engine.dispose()


@pytest.fixture
def client(app, database):
    return signed_in(app, database, "ann")


@pytest.fixture
def claim(database):
    store_verdict(database, *claims_of(database, "The Moon is made of cheese."), a_verdict())
