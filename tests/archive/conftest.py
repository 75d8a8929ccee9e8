import pytest
from shelf import Shelf


@pytest.fixture(autouse=True)
def no_index_of_the_user(monkeypatch):
    monkeypatch.delenv("OVERTEXT_DB", raising=False)


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    shelf = Shelf(tmp_path)
    monkeypatch.setattr("overtext.jobs.batch.scan_files", shelf.scan_files)
    return shelf
