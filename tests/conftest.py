import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent / "support"))

import r2build


@pytest.fixture(params=r2build.MACHINES)
def machine(request):
    """Each simulated level, then the real kernel."""
    if not r2build.is_available(request.param):
        pytest.skip(r2build.NO_KERNEL)
    return request.param


@pytest.fixture
def kernel():
    """The real kernel's image."""
    if not r2build.is_available("kernel"):
        pytest.skip(r2build.NO_KERNEL)
    return r2build.KERNEL
