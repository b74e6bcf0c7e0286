import pytest

from tests import conftest

# One Chromium serves a whole file, since each test opens a tab that shares nothing with the others.
browser = pytest.fixture(scope="module")(conftest.browser.__wrapped__)
