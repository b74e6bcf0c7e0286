"""Solve classic games exactly. `__init__.pyi` lists the public names, and each loads on first use."""

import os

import lazy_loader

__version__ = "0.1.0"

# The repository keeps `games/` and `solvers/` beside this folder, and links to them from here. A wheel holds them
# here. Where a clone has no symbolic links, as is usual on Windows, they are found beside this folder instead.
if not os.path.isdir(os.path.join(__path__[0], "games")):
    __path__.append(os.path.dirname(__path__[0]))

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
