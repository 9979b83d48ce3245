import pytest

from ir_trace_widget import registry
from tests.graphs import fusing_language


@pytest.fixture
def fusing():
    yield fusing_language()
    registry._registry.cache_clear()
