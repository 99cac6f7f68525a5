"""Finds the file that draws a part of the screen, by the words and the class names that it spells."""

from collections import Counter
from collections.abc import Iterator

from trout_nb.model.map import Map
from trout_nb.model.observation import Cell, Flaw, Part


def file_of(part: Part | None, source: Map, own_file: str) -> str:
    """Each clue counts for less the more files have it, and the further up it is. With none, it is `own_file`."""
    if part is None or isinstance(part, Cell):
        return own_file
    # A library of components, as shadcn/ui copies it in, is where a part is styled but not where it is placed.
    files = {
        one.file: set(one.phrases.split("\n")) for one in source.phrases_by_file if "/ui/" not in one.file
    }
    scores: Counter[str] = Counter()
    for weight, having in _clues(part if isinstance(part, Flaw) else Flaw("faint", part), files):
        for file in having:
            scores[file] += round(weight * 1000 / len(having) * (2 if file == own_file else 1))
    return max(sorted(scores), key=scores.__getitem__, default=own_file)


def _clues(flaw: Flaw, files: dict[str, set[str]]) -> Iterator[tuple[float, list[str]]]:
    for weight, element in zip((1, 0.2), (flaw.element, *flaw.headings), strict=False):
        yield weight, [file for file, phrases in files.items() if not phrases.isdisjoint(element.pieces[:1])]
    for height, classes in enumerate(flaw.classes, 1):
        names = set(classes.split())
        yield (
            1 / height,
            [file for file, phrases in files.items() if any(_spells(one, names) for one in phrases)],
        )


def _spells(phrase: str, classes: set[str]) -> bool:
    """An element's classes may be joined from several strings."""
    names = set(phrase.split())
    return names == classes or (len(names) > 2 and names < classes)
