"""What a change to a repository can reach in its app."""

from dataclasses import dataclass, field


@dataclass
class Impact:
    """`routes`, `endpoints` and `relations` each give a changed file that reaches them."""

    everything: str | None = None
    """Why no scenario can be left out, as a sentence."""
    routes: dict[str, str] = field(default_factory=dict)
    endpoints: dict[str, str] = field(default_factory=dict)
    relations: dict[str, str] = field(default_factory=dict)
    """Tables, views and database functions, without their schema."""
    migrated: dict[str, str] = field(default_factory=dict)
    """Each word of the statements that changed, with its migration."""
    seed: str | None = None
    """A changed file of the sandbox's seed."""
    mapped: frozenset[str] = frozenset()
    """Every route that the source was seen to have. What any other route shows is unknown."""
