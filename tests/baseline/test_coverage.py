import pytest

from tests.apps.checks import a_check
from tests.apps.runs import outcome
from trout_nb.baseline import coverage
from trout_nb.baseline.gaps import rank_gaps
from trout_nb.model.map import Map, Screen, ScreenState, Write
from trout_nb.model.scenario import Scenario
from trout_nb.model.visit import Step

ORDER = "POST /rest/v1/orders"
SENT, STOPPED = "it was sent", "it was stopped before it left"


def state(kind, *labels):
    return ScreenState(
        kind=kind, labels=labels, component="Cart", file="Cart.tsx", line=2, screens=("/cart",)
    )


SOURCE = Map(
    screens=(Screen(route="/cart"), Screen(route="/admin"), Screen(route="/admin/*")),
    writes=(
        Write(
            kind="operation", name="insert orders", request=ORDER, file="Cart.tsx", line=9, screens=("/cart",)
        ),
        Write(kind="operation", name="upsert orders", request=ORDER, screens=("/admin",)),
        Write(kind="endpoint", name="POST /api/hook", request="POST /api/hook"),
        Write(kind="server_action", name="share", screens=("/cart",)),
        Write(kind="operation", name="insert links", screens=("/cart",), actions=("share",)),
    ),
    screen_states=(
        state("form", "Pay"),
        state("form", "Sign in"),
        state("tab", "Saved"),
        state("dialog", "Coupon"),
        state("branch", "Sold out"),
        state("branch", "Loading…"),
    ),
)


def scenario(kind, target, *checks, steps=()):
    return Scenario(id="a", kind=kind, target=target, role="primary", checks=checks, steps=steps)


def paying(fate, request=ORDER, muted=None):
    check = a_check(kind="sends", expect="", request=request, evidence=f"In all 3, {fate}.", muted=muted)
    return scenario("write", "/cart", check, steps=[Step(do="submit", name="Pay 12 €")])


SCREENS = [
    scenario("screen", "/cart", *(a_check(kind="element", expect="", name=n) for n in ("Saved", "Sold out"))),
    scenario("screen", "/admin", a_check(kind="refused", expect="")),
]


@pytest.mark.parametrize(
    ("write", "reached"),
    [
        (paying(SENT), 1),
        (paying(STOPPED), 0),
        (paying(SENT, muted="later"), 0),
        (paying(SENT, "POST /cart"), 2),
        (paying(SENT, "PATCH /rest/v1/orders"), 0),
    ],
)
def test_a_write_is_reached_only_where_it_went_through(write, reached):
    assert coverage.of_suite(SOURCE, [*SCREENS, write]).model_dump() == {
        "screens": {"reached": 1, "total": 2},
        "writes": {"reached": reached, "total": 4},
    }


@pytest.mark.parametrize(
    ("letter", "made", "reached"), [(".", ORDER, 1), (".", f"{ORDER} stopped", 0), ("F", ORDER, 0)]
)
def test_a_run_counts_what_succeeded_in_it(letter, made, reached):
    result = outcome("cart", letter, requests=(made,), kind="write")
    result = result.model_copy(update={"sent": coverage.succeeded_in(paying(SENT), result)})
    found = coverage.of_run(SOURCE, [result, outcome("cart", ".", access="shown"), outcome("admin", "-")])
    assert (found.screens.reached, found.writes.reached) == (1, reached)


def test_gaps_list_each_write_and_state_that_no_scenario_reaches():
    gaps = {gap.target: gap for gap in rank_gaps(SOURCE, None, [*SCREENS, paying(STOPPED)], [])}

    assert {target for target, gap in gaps.items() if gap.kind == "interaction"} == {
        'tab "Saved"',
        'dialog "Coupon"',
    }
    assert {"POST /api/hook", "server action share", "/admin"} <= gaps.keys()
    assert gaps["insert orders"].criticality_reasons == (
        "is about money",
        "is on /cart (Cart.tsx:9)",
        "a scenario tries it, and the guard stops it",
    )
