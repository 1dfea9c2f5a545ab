"""An exact Yatzy engine. `__init__.pyi` lists what is public, and `yatzy.load` is the way in."""

import lazy_loader

__version__ = "0.1.0"

# The solver takes a moment to import, which `yatzy --help` should not wait for.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
