"""Whether what a look saw is the app that the folder holds, and so fit to become its baseline."""

from trout_nb.baseline.outline import Outline
from trout_nb.baseline.survey import Survey
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import Notice, WarningCode
from trout_nb.model.observation import CONTROLS, words
from trout_nb.model.vocabulary import says


def doubts_of(survey: Survey, app: AppIndex, url: str) -> list[Notice]:
    if _is_one_page(survey, app):
        message = f"Every route of {url} shows the same page, as it would during maintenance."
        return [
            Notice(
                code=WarningCode.ONE_PAGE_FOR_ALL,
                subject=url,
                message=message,
                fix="Build once the app itself is back.",
            )
        ]
    names = set()
    for probe in survey.sorted("screen"):
        outline = Outline(probe.seen, app)
        fixed = (e for e in probe.seen.elements if not outline.in_data(e) and e.name not in probe.seen.values)
        names |= {element.pieces[0] for element in fixed if element.role != "img" and words(element.name)}
    if (had := sum(map(app.confirms, names))) * 3 < len(names):
        message = (
            f"The folder has only {had} of the {len(names)} headings and controls that {url} shows. "
            "The rest is taken for data, and is checked less."
        )
        fix = "Check that the folder holds the source of this deployment, at the commit that is deployed."
        return [Notice(code=WarningCode.SOURCE_LACKS_WORDS, subject=url, message=message, fix=fix)]
    return []


def _is_one_page(survey: Survey, app: AppIndex) -> bool:
    """A wall that asks to sign in is the app's own, and so is the one page of an app that has no other."""
    visits = [probe.seen for probe in survey.sorted("screen") if probe.subject.target != "/*"]
    everywhere = [*visits, *filter(None, [app.nowhere])]
    if not visits or len({seen.looks for seen in everywhere}) > 1 or not (page := visits[0]).texts:
        return False
    several = len({seen.visit.target for seen in visits}) > 1
    foreign = not any(map(app.confirms, page.texts))
    if any(says(text, "maintenance") for text in (*page.texts, page.title)) and not page.asks_password:
        return several or foreign
    usable = any(e.role in CONTROLS and (not e.to or page.path_of(e.to)) for e in page.elements)
    return several and not usable
