"""The kinds of check. Each is a subclass of `Check`, and every module here is loaded by being here."""

import pkgutil
from importlib import import_module

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
