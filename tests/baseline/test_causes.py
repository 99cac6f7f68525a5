from itertools import permutations

from trout_nb.baseline.causes import causes_of
from trout_nb.model.verdict import Attempt, Failure, Outcome


def troubled(name, classification, message, causes=(), seconds=1):
    return Outcome(
        id=name,
        kind="screen",
        target=f"/{name}",
        role="anonymous",
        classification=classification,
        message=message,
        failures=[Failure(kind="element", expected=name, seen=cause, cause=cause) for cause in causes],
        attempts=[Attempt(classification=classification, seconds=seconds)],
    )


def told(outcomes):
    return sorted((cause.message, len(cause.scenarios)) for cause in causes_of(outcomes))


def test_a_blank_screen_joins_the_error_that_blanked_another_however_many_checks_it_failed():
    home = troubled("home", "assertion_failure", "It threw.", ["TypeError", "blank"])
    redirect = troubled("old", "assertion_failure", "It stays blank.", ["blank", "a", "b", "c"])

    assert told([redirect, home]) == told([home, redirect]) == [("It threw.", 2)]


def test_a_sign_in_without_an_answer_joins_an_outage_and_two_outages_stay_apart():
    outcomes = [
        troubled("orders", "dependency_failure", "No sign-in.", seconds=0),
        troubled("products", "dependency_failure", "Supabase is down."),
    ]
    api = troubled("stats", "dependency_failure", "The API is down.")

    assert [told(order) for order in permutations(outcomes)] == [[("Supabase is down.", 2)]] * 2
    assert told(outcomes[:1]) == [("No sign-in.", 1)]
    assert told([*outcomes, api]) == [("Supabase is down.", 2), ("The API is down.", 1)]


def test_a_screen_that_fails_live_and_in_the_sandbox_is_told_once_by_the_one_that_knows_more():
    def failing(where, kind):
        failures = (Failure(kind=kind, expected="", seen=kind),)
        outcome = troubled("orders", "assertion_failure", kind)
        return outcome.model_copy(update={"where": where, "failures": failures})

    exact = failing("sandbox", "exact_values")

    assert told([failing("live", "value"), exact]) == [("exact_values", 2)]
    assert told([exact, failing("live", "requests")]) == [("requests", 2)]
