import pytest
import torres


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture(scope="session")
def tables():
    with torres.open_tablebase(cache=False) as tablebase:
        yield tablebase
