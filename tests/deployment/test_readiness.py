import pytest

from tests.apps.site import Reply, page
from tests.apps.visiting import in_browser, observe
from trout_nb.deployment import tab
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


@pytest.mark.parametrize(
    "slide",
    [
        "const t = performance.now(), step = (now) => move((now - t) / 600) && requestAnimationFrame(step); step(t)",
        "let n = 0; (function step() { move(++n / 50) && requestAnimationFrame(step) })()",
        "const from = Date.now(), t = setInterval(() => move((Date.now() - from) / 900) || clearInterval(t), 20)",
        "drawer.animate({ left: ['-300px', '0px'] }, { duration: 2000, delay: 200 }).onfinish = () => move(1)",
    ],
    ids=["by-time", "by-frames", "by-interval", "web-animation"],
)
def test_a_drawer_that_a_script_slides_in_is_read_where_it_stops(serve, slide):
    body = "<button>Menu</button><p id=drawer hidden style='position:fixed;top:50px;left:-300px'><a href=/>Out</a></p>"
    script = f"""const move = (part) => {{
          drawer.style.left = `${{Math.min(part - 1, 0) * 300}}px`;
          if (part >= 1) drawer.firstChild.textContent = "In";
          return part < 1;
        }};
        document.querySelector("button").onclick = () => {{ drawer.hidden = false; {slide} }}"""
    visit = Visit("anonymous", "/", "/", steps=(Step(do="click", role="button", name="Menu"),))

    seen = in_browser(serve({"/": page(body, script)}), lambda browser: browser.observe(visit))

    assert [(element.name, element.covered) for element in seen.elements] == [("Menu", False), ("In", False)]


def test_a_fade_is_drawn_to_its_end_beside_frames_that_never_stop(serve):
    body = "<button>Sign up</button><a id=terms href=/ style='opacity:0'>Terms</a>"
    script = """(function spin() { requestAnimationFrame(spin) })();
        const fade = (then) => terms.animate({ opacity: [0, 1] }, 300).onfinish = () => requestAnimationFrame(then);
        document.querySelector("button").onclick = () =>
          setTimeout(() => fade(() => fade(() => (terms.style.opacity = 1))), 200)"""
    visit = Visit("anonymous", "/", "/", steps=(Step(do="click", role="button", name="Sign up"),))

    seen = in_browser(serve({"/": page(body, script)}), lambda browser: browser.observe(visit))

    assert [element.covered for element in seen.elements] == [False, False]


@pytest.mark.parametrize(("delay", "path"), [(1000, "/later"), (3000, "/later"), (4000, "/")])
def test_which_timers_run_does_not_depend_on_how_long_the_network_takes(serve, delay, path):
    script = f"fetch('/slow'); setTimeout(() => location.assign('/later'), {delay})"
    site = serve(
        {"/": page(REAL, script), "/later": page(REAL), "/slow": Reply({}, delay=delay / 1000 + 0.5)}
    )

    assert observe(site).path == path


def test_a_crash_from_a_timer_is_seen(serve):
    seen = observe(serve({"/": page(REAL, "setTimeout(() => null.rows, 1000)")}))

    assert [error.partition(":")[0] for error in seen.errors] == ["TypeError"]


def test_an_endless_spinner_is_given_its_virtual_time_and_no_more(serve):
    script = """let ticks = 0; (function spin() { requestAnimationFrame(spin) })();
        setInterval(() => (document.querySelector("p").textContent = ++ticks), 1000)"""

    seen = observe(serve({"/": page(f"{REAL}<div class=animate-spin>.</div><p></p>", script)}))

    assert (seen.trouble, seen.spinners, seen.texts[-1]) == (None, 1, "12")
    assert "nothing left to wait for" in seen.timeline[-1].what


def test_a_screen_that_comes_from_the_browser_s_database_is_waited_for(serve):
    script = f"""const opening = indexedDB.open("shop");
        opening.onupgradeneeded = () => opening.result.createObjectStore("cart");
        opening.onsuccess = () =>
          opening.result.transaction("cart").objectStore("cart").count().onsuccess = () => {{ {SHOW} }}"""

    assert headings(observe(serve({"/": page("<h1>Early</h1><a href=/>Home</a>", script)}))) == ["Behind"]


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
