"""Import the libraries that only an extra installs."""

from importlib import import_module
from typing import Any

from coupsur.games.contract.errors import InputError


def extra(module: str, name: str) -> Any:
    """Import a module that one of our extras installs."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f'this needs {module}. In the coupsur folder, install it with: pip install ".[{name}]"'
        ) from None
