from hypothesis import HealthCheck, settings

from tests.corpus import program

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        program(*mark.args)
