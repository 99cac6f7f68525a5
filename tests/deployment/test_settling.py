import pytest

from tests.apps.site import Reply, page
from tests.apps.visiting import in_browser, observe
from trout_nb.deployment import tab
from trout_nb.deployment.settling import Reading, Settling
from trout_nb.model.observation import Element, Exchange, Observation
from trout_nb.model.visit import Step, Visit

REAL = "<h1>Behind</h1><a href=/>Home</a>"
SHOW = f"document.body.innerHTML = '{REAL}'"


def headings(seen):
    return [element.name for element in seen.elements if element.role == "heading"]


@pytest.mark.parametrize(
    ("first", "script"),
    [
        ("<h1>Splash</h1>", f"setTimeout(() => {SHOW}, 2000)"),
        ("<h1>Splash</h1><button>Skip</button>", f"setTimeout(() => setTimeout(() => {SHOW}, 300), 1800)"),
        (
            "<h1>Splash</h1>",
            f"let n = 0; const t = setInterval(() => ++n > 10 && clearInterval(t) | ({SHOW}), 100)",
        ),
        ("<h1>Splash</h1>", f"setTimeout(() => {SHOW}, 4500)"),
        ("<a href=/>Home</a><div class=animate-spin>.</div>", f"fetch('/slow').then(() => {SHOW})"),
    ],
    ids=["timer", "chained-timers", "interval", "long-splash", "slow-reply"],
)
def test_a_visit_waits_for_the_page_behind_a_splash(serve, first, script):
    seen = observe(serve({"/": page(first, script), "/slow": Reply({}, delay=2.5)}))

    assert headings(seen) == ["Behind"]


def ready_at(*readings):
    """When a page that always looks the same is first ready. A reading is (asked, answered, loads so far)."""
    settling, load = Settling(0), Exchange("GET", "http://127.0.0.1/", "site", "document")
    for asked, answered, loads in readings:
        seen = Observation(
            Visit("anonymous", "/", "/"), exchanges=(load,) * loads, elements=(Element("link", "Home"),)
        )
        if settling.is_ready(Reading(seen, answered, False, None, False), asked, 0, None):
            return asked
    return None


def test_the_wait_for_a_busy_page_s_answer_is_not_stillness():
    assert ready_at((0, 2, 1), *((at, at, 1) for at in (2.1, 2.2, 2.3, 2.4))) == 2.4


def test_a_page_that_loaded_again_has_to_hold_still_again():
    assert ready_at((0, 0, 1), (0.1, 0.1, 1), *((at, at, 2) for at in (0.4, 0.5, 0.6, 0.8))) == 0.8


def test_a_page_that_polls_and_ticks_for_ever_is_ready_all_the_same(serve):
    script = """
        const poll = () => fetch("/poll?at=" + Date.now()).then(() => setTimeout(poll, 100)); poll();
        setInterval(() => document.querySelector("p").textContent = Date.now(), 50)"""
    site = serve({"/": page(f"{REAL}<p></p>", script), "/poll": Reply({}, delay=0.2)})

    seen = observe(site)

    assert (seen.trouble, headings(seen)) == (None, ["Behind"])


def test_a_request_that_never_ends_is_a_timeout_that_names_it(serve, monkeypatch):
    monkeypatch.setattr(tab, "LIMIT", 4)

    seen = observe(serve({"/": page(REAL, "fetch('/hangs')"), "/hangs": Reply({}, delay=8)}))

    assert (seen.trouble, seen.detail) == ("timeout", "/hangs did not answer within 4 s")


def test_a_page_that_redirects_for_ever_ends(serve):
    seen = observe(serve({"/": REAL, "/loop": Reply(status=302, headers={"location": "/loop"})}), "/loop")

    assert seen.status == 310


def test_a_page_that_opens_dialogs_and_downloads_is_still_read(serve):
    script = "alert('a'); confirm('b'); Object.assign(document.createElement('a'), {href: '/', download: 'x'}).click()"

    assert headings(observe(serve({"/": page(REAL, script)}))) == ["Behind"]


def test_a_cookie_banner_and_a_welcome_dialog_are_dismissed(serve):
    overlays = """
        <div style="position:fixed;inset:0;background:#fff" role=dialog><h2>Welcome</h2>
          <button onclick="this.parentNode.remove()">Skip</button></div>
        <div style="position:fixed;top:0;width:100%;height:200px">We use cookies.
          <button onclick="this.parentNode.remove()">Accept</button></div>"""

    seen = observe(serve({"/": page(REAL + overlays)}))

    assert [(element.name, element.covered) for element in seen.elements] == [
        ("Behind", False),
        ("Home", False),
    ]


def test_what_one_visit_stores_is_not_there_for_the_next(serve):
    script = """
        document.body.append([localStorage, sessionStorage].some(kept => kept.getItem("seen")) ? "Again" : "First");
        localStorage.setItem("seen", 1); sessionStorage.setItem("seen", 1)"""

    async def twice(browser):
        return [(await browser.observe(Visit("anonymous", "/", "/"))).texts[-1] for _ in range(2)]

    assert in_browser(serve({"/": page(REAL, script)}), twice) == ["First", "First"]


def test_an_observation_never_holds_what_a_password_field_does(serve):
    fields = (
        "<input type=password value=hunter2><input type=text name=password value=hunter2><input value=Ada>"
    )

    seen = observe(serve({"/": page(fields)}))

    assert seen.entries == ("Ada",)
    assert "hunter2" not in repr([vars(element) for element in seen.elements] + list(seen.texts))


def test_a_page_that_is_not_being_drawn_still_sees_its_whole_window(serve):
    script = """new IntersectionObserver(([{ isIntersecting, target }]) => {
        if (isIntersecting) target.textContent = `Seen in ${innerWidth} by ${innerHeight}`;
    }).observe(document.querySelector("button"))"""

    seen = observe(serve({"/": page("<button style='margin: 800px 0 0 1000px'>Not yet</button>", script)}))

    assert [(element.name, element.covered) for element in seen.elements] == [("Seen in 1280 by 900", False)]


def test_a_form_that_goes_away_as_it_is_filled_in_is_a_step_that_cannot_be_taken(serve):
    form = "<a href=/>Home</a><form><input aria-label=Title oninput='this.form.remove()'><button>Send</button></form>"
    visit = Visit("anonymous", "/", "/", steps=(Step(do="submit", role="button", name="Send"),))

    seen = in_browser(serve({"/": page(form)}), lambda browser: browser.observe(visit))

    assert (seen.trouble, seen.stuck, seen.detail) == (None, True, 'the button "Send" is gone')


def test_a_screen_that_waits_for_a_lock_is_not_ready(serve):
    script = f"""const worker = new Worker(URL.createObjectURL(new Blob(["setTimeout(postMessage, 1500, 0)"])));
        navigator.locks.request("session", () => new Promise((release) => (worker.onmessage = release)));
        navigator.locks.request("session", {{ mode: "exclusive" }}, () => {{ {SHOW} }})"""

    assert headings(observe(serve({"/": page("<h1>Early</h1><a href=/>Home</a>", script)}))) == ["Behind"]


def test_what_an_animation_brings_out_is_read_though_the_document_stays_as_it_was(serve):
    body = """<style>@keyframes unfold { from { height: 0 } } p { overflow: hidden; height: 20px }</style>
        <button>Why?</button><div><p hidden>Because.</p></div>"""
    script = """const answer = document.querySelector("p");
        document.querySelector("button").onclick = () => {
          answer.hidden = false;
          answer.style.animation = "unfold 10ms 120ms backwards";
        }"""
    visit = Visit("anonymous", "/", "/", steps=(Step(do="click", role="button", name="Why?"),))

    seen = in_browser(serve({"/": page(body, script)}), lambda browser: browser.observe(visit))

    assert seen.texts == ("Why?", "Because.")
