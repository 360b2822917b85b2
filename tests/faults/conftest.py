import pytest

from tests.support.operating import home

__all__ = ["home"]


@pytest.fixture
def full_size(request):
    return request.config.getoption("--full-size")
