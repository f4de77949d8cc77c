import pytest

from webapp.app import create_app


@pytest.fixture(scope="session")
def app():
    return create_app(allowed_hosts=["School.example"])


@pytest.fixture
def client(app):
    return app.test_client()
