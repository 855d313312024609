import analogos
import pytest


@pytest.fixture
def kb():
    return analogos.KnowledgeBase()


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kb")
    analogos.unpack_shipped(folder)
    return folder


@pytest.fixture
def torts(kb, shipped):
    kb.load(shipped / "torts")
    return kb


@pytest.fixture
def analogies(kb, shipped):
    kb.load(shipped / "analogies")
    return kb
