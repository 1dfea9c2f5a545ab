import shutil

import pytest

from tests.deploy.image import build


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    directory = tmp_path_factory.mktemp("image")
    yield build(directory)
    shutil.rmtree(directory)


@pytest.fixture
def volume(image, tmp_path):
    return image.new_volume(tmp_path / "volume")
