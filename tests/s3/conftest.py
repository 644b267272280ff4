"""SeaweedFS on loopback, beside the fixtures of the end-to-end tests."""
import pytest

from tests.e2e.conftest import configure, no_sanitizer_report, sanitizer_folder, site, stack, web  # noqa: F401
from tests.support.seaweedfs import SeaweedFS


@pytest.fixture(scope="session")
def seaweedfs(tmp_path_factory):
    server = SeaweedFS(tmp_path_factory.mktemp("seaweedfs"))
    try:
        server.start()
        yield server
    finally:
        if server.process:
            server.kill()
