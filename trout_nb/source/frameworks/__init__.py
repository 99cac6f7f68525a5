"""Framework adapters. All are found by the entry point `trout_nb.frameworks`, the built-in ones too."""

from trout_nb.source.app import App, Entry
from trout_nb.source.frameworks.protocol import Finding, Framework, Handler, Prefix, Route, ServerCode
from trout_nb.source.linking.codebase import Codebase

__all__ = ["App", "Codebase", "Entry", "Finding", "Framework", "Handler", "Prefix", "Route", "ServerCode"]
