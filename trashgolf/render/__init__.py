"""Games made fit to show, with no terminal library: pictures of the table, and sentences.

`__init__.pyi` lists its names, which load on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
