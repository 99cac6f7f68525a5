"""When other promises, between them, say all that a lost one said."""

from trout_nb.integrity.reading.claims import leaves_of
from trout_nb.integrity.seal.conditions import COUNTS_ASSERTIONS
from trout_nb.integrity.seal.promises import Promise
from trout_nb.integrity.seal.resemblance import is_about_the_whole, same_subject
from trout_nb.integrity.seal.strength import is_exact, is_part_of, is_summary_of
from trout_nb.integrity.syntax.values import is_literal


def is_covered(old: Promise, later: list[Promise], added: set[Promise]) -> bool:
    """It was merged, split or put in a table, or it said nothing that the others don't."""
    sound = [new for new in later if not new.is_vacuous and len(new.conditions) <= len(old.conditions)]
    fresh = [new for new in sound if new in added]
    return (
        any(_implies_existence(new, old) for new in sound)
        or any(
            fits(new, old)
            for fits in (_states_the_whole, _is_open_table, _needs_an_error, _spells_it_out)
            for new in fresh
        )
        or _is_split(old, fresh)
    )


def _implies_existence(new: Promise, old: Promise) -> bool:
    was, now = old.claim, new.claim
    if not (was.relation == "null" and was.negated) and not (was.relation == "called" and not was.negated):
        return False
    is_stronger = (
        was.subject.spelling == now.subject.spelling
        and not now.negated
        and now.relation not in ("null", "either")
    )
    return is_stronger or (is_part_of(now.subject, was.subject) and is_exact(now) and now.relation != "null")


def _states_the_whole(new: Promise, old: Promise) -> bool:
    was, now = old.claim, new.claim
    if now.relation == "partial":
        return any(
            place.spelling == was.subject.spelling for place, _ in leaves_of(now.subject, now.expected)
        )
    is_inside = (
        (same_subject(old, new) and not is_exact(was))
        or is_about_the_whole(old, new)
        or is_summary_of(was.subject, now.subject)
    )
    return now.relation == "equal" and not now.negated and is_inside


def _is_open_table(new: Promise, old: Promise) -> bool:
    """The cases now come from somewhere that can't be read, so the one assertion stands for them all."""
    given = new.parsed.names.definition(new.written.expected.chain[0])
    is_open = given is not None and given.is_open and not is_literal(new.claim.expected)
    return (
        is_open
        and new.claim.relation == old.claim.relation
        and new.claim.subject.verb == old.claim.subject.verb
    )


def _needs_an_error(new: Promise, old: Promise) -> bool:
    """Counting assertions, expecting an error and reading a caught one's message all see that one came."""
    was, now = old.claim, new.claim
    if was.verb in COUNTS_ASSERTIONS:
        return now.relation == "raises" and not now.negated
    is_caught = any(
        link.verb == "catch" and link.receiver.spelling == was.subject.spelling for link in now.subject.chain
    )
    handler = new.written.term.enclosing("catch")
    tried = handler.holder.first.walk() if handler else ()
    is_handled = any(term.spelling == old.written.subject.spelling for term in tried)
    sees_it = is_handled or (is_caught and now.subject.kind == "member")
    return was.relation == "raises" and was.expected.is_empty and sees_it


def _spells_it_out(new: Promise, old: Promise) -> bool:
    """The pattern `^text$` takes only that text."""
    was, now = old.claim, new.claim
    if was.relation != "equal" or was.expected.kind != "text" or was.negated or now.negated:
        return False
    is_a_search = now.relation == "says" or (now.relation == "contains" and same_subject(old, new))
    return is_a_search and now.expected.name.replace("\\", "") == f"^{was.expected.name}$"


def _is_split(old: Promise, fresh: list[Promise]) -> bool:
    was = old.claim
    if (
        was.relation not in ("equal", "partial")
        or was.expected.kind not in ("list", "map")
        or not was.expected.parts
    ):
        return False
    said = {
        (place.spelling, item.spelling)
        for new in fresh
        if is_exact(new.claim)
        for place, item in leaves_of(new.claim.subject, new.claim.expected)
    }
    nulls = {new.claim.subject.spelling for new in fresh if new.claim.relation in ("null", "truthy")}
    return all(
        (place.spelling, item.spelling) in said or (item.kind == "constant" and place.spelling in nulls)
        for place, item in leaves_of(was.subject, was.expected)
    )
