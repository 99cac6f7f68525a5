"""Makes checks without learning them."""

from pydantic import TypeAdapter

from trout_nb.model.check import AnyCheck
from trout_nb.model.flat_check import unflatten


def a_check(kind, **flat):
    """Takes the keys of a flat check, all of which can be left out."""
    return TypeAdapter(AnyCheck).validate_python(unflatten({"kind": kind, "expect": kind, **flat}))
