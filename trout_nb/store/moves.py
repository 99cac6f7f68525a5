"""Keeps a project's store, its folder under `$TROUT_HOME`, with the project when that is renamed or moved.

A store goes whole to the very folder that it was made for. A folder that only looks like one that has vanished gets
a copy of the runs and the evidence, and never the trust.
"""

import contextlib
import json
import uuid
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from trout_nb.model.errors import SetupError
from trout_nb.model.record import Record
from trout_nb.store.identity import Identity, folders_near, identity_of
from trout_nb.store.past import copy_past, past_in
from trout_nb.store.writing import write

OWNER, LISTING, TRUST = "folder.json", "project.json", "trust.json"

_VERSION = 1
_KEPT_OWNERS = 20


class Owner(Record):
    """The folder that a store belongs to."""

    version: int = _VERSION
    path: str
    identity: Identity | None = None
    """None for a store that names only a path."""
    earlier: tuple[Identity, ...] = ()
    """The folders that stood at `path` before, and could not be found when this one took their place."""
    handed_on: bool = False
    """A folder that looks like this one has been given a copy."""


StoreOf = Callable[[Path], Path]


def settle(root: Path, store_of: StoreOf) -> None:
    """Sees to it that `store_of(root)` holds what belongs to the folder `root`, and nothing of another's."""
    store, identity = store_of(root), identity_of(root)
    if identity is None or _is_settled(store, identity):
        return
    with FileLock(store.parent.with_suffix(".lock")):
        if not _is_settled(store, identity):
            _claim(root, identity, store_of)


def moved_to(store: Path, store_of: StoreOf) -> Path | None:
    """Where the folder that `store` was made for now is, if that is near where it was."""
    owner = _owner(store)
    if owner is None or (owner.identity and identity_of(Path(owner.path)) == owner.identity):
        return None
    if owner.identity:
        return next((it for it in folders_near(Path(owner.path)) if _is_same(owner, it, store)), None)
    # The folder is older than its store, and a copy of it is younger.
    made, past = identity_of(store), past_in(store)

    def is_older(folder: Path) -> bool:
        own = identity_of(folder)
        return bool(own and made and 0 < own.born <= made.born)

    if is_older(Path(owner.path)):
        return None
    near = (it for it in folders_near(Path(owner.path)) if is_older(it) and not store_of(it).exists())
    return next(filter(past.fits, near), None)


def _claim(root: Path, identity: Identity, store_of: StoreOf) -> None:
    store = store_of(root)
    others = {it: owner for it in sorted(store.parent.iterdir()) if it != store and (owner := _owner(it))}
    own = next((it for it, owner in others.items() if _has_left(owner) and _is_same(owner, root, it)), None)
    if store.exists() and (own or moved_to(store, store_of)):
        store.rename(store.with_name(f"{store.name}-{uuid.uuid4().hex[:8]}"))
    if own:
        own.rename(store)
    store.mkdir(mode=0o700, exist_ok=True)
    before = _owner(store)
    earlier = before.earlier if before else ()
    if before and before.identity:
        if not (own and identity.born):
            (store / TRUST).unlink(missing_ok=True)
        if not own:
            earlier = (*earlier, before.identity)[-_KEPT_OWNERS:]
    elif source := _forerunner(root, identity, others, store_of):
        copy_past(source, store)
        if (source / LISTING).exists():
            write(store / LISTING, (source / LISTING).read_bytes())
        if _has_left(others[source]):
            _save(source, others[source].model_copy(update={"handed_on": True}))
    _relist(store, root)
    _save(store, Owner(path=str(root), identity=identity, earlier=earlier))


def _forerunner(root: Path, identity: Identity, others: dict[Path, Owner], store_of: StoreOf) -> Path | None:
    """The store that `root` most likely had under another path. A namesake is preferred, then the latest."""
    if identity.born and (left := [it for it, owner in others.items() if identity in owner.earlier]):
        return left[0]
    since = past_in(store_of(root))
    vacant = (it for it, owner in others.items() if not owner.handed_on and _is_vacant(it, owner, store_of))
    fitting = {
        store: (Path(others[store].path).name == root.name, past.starts[-1:])
        for store in vacant
        if (past := past_in(store)).fits(root) and past.precedes(since)
        if moved_to(store, store_of) in (None, root)
    }
    return max(fitting, key=fitting.__getitem__, default=None)


def _is_vacant(store: Path, owner: Owner, store_of: StoreOf) -> bool:
    return store != store_of(Path(owner.path)) or identity_of(Path(owner.path)) is None


def _has_left(owner: Owner) -> bool:
    now = identity_of(Path(owner.path))
    return now is None or now != owner.identity


def _is_same(owner: Owner, folder: Path, store: Path) -> bool:
    if owner.identity is None or identity_of(folder) != owner.identity:
        return False
    return bool(owner.identity.born) or not (past := past_in(store)).scenarios or past.fits(folder)


def _is_settled(store: Path, identity: Identity) -> bool:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        if (version := json.loads((store / OWNER).read_bytes())["version"]) > _VERSION:
            problem = (
                f"{store / OWNER} has format version {version}, and this trout-nb reads version {_VERSION}."
            )
            raise SetupError("bad_file", problem, "Upgrade trout-nb.")
    owner = _owner(store)
    return owner is not None and owner.identity == identity


def _owner(store: Path) -> Owner | None:
    for name in (OWNER, LISTING):
        with contextlib.suppress(OSError, ValueError):
            owner = Owner.model_validate(json.loads((store / name).read_bytes()))
            return owner if owner.version == _VERSION else None
    return None


def _save(store: Path, owner: Owner) -> None:
    write(store / OWNER, json.dumps(owner.model_dump(mode="json")))


def _relist(store: Path, root: Path) -> None:
    with contextlib.suppress(OSError, ValueError, TypeError):
        write(store / LISTING, json.dumps(json.loads((store / LISTING).read_bytes()) | {"path": str(root)}))
