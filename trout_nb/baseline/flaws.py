"""Words the flaws of a layout without quoting data, and tells those that data alone accounts for."""

from collections import defaultdict

from trout_nb.baseline.given import digest
from trout_nb.baseline.outline import NOUNS, Fixed, Outline
from trout_nb.model.app_index import AppIndex
from trout_nb.model.observation import Element, Flaw, FlawKind, Observation, words

_FEW_ROWS = 3
_SHORT_TEXT = 12
_LONGEST_QUOTE = 50

_STATEMENTS: dict[FlawKind, str] = {
    "shrunk": "{page} is laid out {pixels} px wide and shrunk, because it has no viewport tag that fits",
    "sideways": "{page} scrolls sideways because of {it}",
    "out_of_reach": "{it} lies where no scrolling reaches it",
    "under_another": "{it} is hidden by {other}, wherever the page is scrolled to",
    "overlapping": "{it} lies over {other}",
    "cut_off": "{it} is cut off",
    "squeezed": "{it} is squeezed to a few letters a line",
    "faint": "{it} cannot be told from its background",
    "collapsed": "{it} has collapsed",
    "stretched": "{it} is stretched",
    "sizeless": "{it} has no size",
    "bare": "{it} has no marks",
}
_NOUNS = NOUNS | {"img": "picture"}


def statement(flaw: Flaw, seen: Observation, app: AppIndex, page: str = "the page") -> str:
    other = _name(flaw.other, seen, app) or f"a {_noun(flaw.other)}" if flaw.other else "itself"
    return _STATEMENTS[flaw.kind].format(
        page=page, it=name_of(flaw, seen, app), other=other, pixels=flaw.pixels
    )


def is_of_page(flaw: Flaw) -> bool:
    return flaw.kind in ("shrunk", "sideways")


def name_of(flaw: Flaw, seen: Observation, app: AppIndex) -> str:
    """Such as `the button "Pay"`, or `a table under "Plans"` for what the source does not name."""
    if named := _name(flaw.element, seen, app):
        return named
    outline, element = Outline(seen, app), flaw.element
    noun = "chart" if flaw.kind == "bare" else _noun(element)
    if element.region == "frame" or element.role == "page":
        return (
            f"the {noun}" if noun in ("header", "footer", "navigation", "page") else f"a {noun} of the frame"
        )
    own = (one for one in flaw.headings if one.region == element.region and one.name not in seen.values)
    heading = next(filter(None, map(outline.name, own)), None)
    return f"a {noun} under {_quoted(heading)}" if heading else f"a {noun}"


def _name(element: Element, seen: Observation, app: AppIndex) -> str:
    part = None if element.name in seen.values else Outline(seen, app).name(element)
    return f"the {_noun(element)} {_quoted(part)}" if part else ""


def _noun(element: Element) -> str:
    return _NOUNS.get(element.role, element.role)


def _quoted(part: Fixed) -> str:
    short = part.name if len(part.name) <= _LONGEST_QUOTE else part.name[:_LONGEST_QUOTE].rpartition(" ")[0]
    return f'"{short}{"…" * (part.partial or short != part.name)}"'


def cause_of(flaw: Flaw) -> str:
    """The same for the same component on any screen. Empty if the page gives no way to know it again."""
    element = flaw.element
    known = element.region == "frame" or flaw.kind == "shrunk" or (flaw.classes and len(flaw.classes[0]) > 3)
    return f"{flaw.kind} {digest(str((element.role, flaw.classes[:1])))}" if known else ""


def data_shape(seen: Observation, app: AppIndex) -> str:
    """A digest of all that the data does to the layout: how long each text is, and which pictures there are."""
    pictures = [element.src.partition("?")[0].rpartition("/")[2] for element in seen.elements if element.src]
    return digest(str(([len(text) for text in _data_texts(seen, app)], pictures)))


def _data_texts(seen: Observation, app: AppIndex) -> list[str]:
    texts = (*seen.texts, *seen.frame_texts)
    return [text for text in texts if text in seen.values or not (words(text) and app.confirms(text))]


def less_data(seen: Observation, app: AppIndex) -> tuple[dict[str, int], list[int]]:
    """The screen as it would be with little data: each text's length, and the rows to leave out.

    A text in a list is cut to the shortest of its column, which is a length that the list has had to hold.
    """
    rows = {id(row) for row in Outline(seen, app).data_rows}
    groups: dict[int, list[int]] = defaultdict(list)
    for index, row in enumerate(seen.rows):
        groups[row.group] += [index] * (id(row) in rows)
    lengths = dict.fromkeys(_data_texts(seen, app), _SHORT_TEXT)
    for group in (found for found in groups.values() if len(found) >= _FEW_ROWS):
        for column in zip(*(seen.rows[index].texts for index in group), strict=False):
            lengths |= {text: min(map(len, column)) for text in column if text in lengths}
    surplus = [index for group in groups.values() for index in group[_FEW_ROWS:]]
    return {text: length for text, length in lengths.items() if length < len(text)}, surplus


def may_be_the_data(flaw: Flaw, seen: Observation, app: AppIndex) -> bool:
    """It goes when the data is cut short, or is in one row of several, as a picture of another shape is."""
    if not flaw.with_less_data:
        return True
    if is_of_page(flaw) or not Outline(seen, app).in_data(flaw.element):
        return False
    row = flaw.element.rows[-1]
    alike = (
        one
        for one in (seen.layout.flaws if seen.layout else ())
        if one.kind == flaw.kind and one.with_less_data
    )
    several = sum(other.group == seen.rows[row].group for other in seen.rows) > 1
    return several and len({one.element.rows for one in alike}) < 2
