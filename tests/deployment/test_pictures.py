from tests.apps.site import page
from tests.apps.visiting import in_browser
from trout_nb.model.visit import Visit


def test_two_peoples_screens_have_the_same_masked_picture_and_other_words_do_not(serve):
    def screen(heading, name):
        return page(
            f"<tt><h1>{heading}</h1><p>{name}</p><input value={name}><svg><text y=20>{name}</text></svg></tt>"
        )

    site = serve(
        {"/": "", "/a": screen("Orders", "Ada"), "/b": screen("Orders", "Bob"), "/c": screen("Basket", "Ada")}
    )

    async def pictures(browser):
        visits = (Visit("anonymous", path, path) for path in ("/a", "/b", "/c"))
        return [(await browser.observe(visit, lambda seen: ["Orders", "Basket"])).picture for visit in visits]

    ada, bob, basket = in_browser(site, pictures)

    assert ada.original != bob.original
    assert ada.masked == bob.masked
    assert ada.masked != basket.masked


def test_the_alt_text_of_a_blocked_avatar_is_masked(serve):
    third = serve({})

    def screen(name):
        return page(f"<tt><h1>Orders</h1><img src={third.url}/a.png alt={name} width=200 height=60></tt>")

    site = serve({"/": "", "/a": screen("Ada"), "/b": screen("Bob")})

    async def pictures(browser):
        visits = (Visit("anonymous", path, path) for path in ("/a", "/b"))
        return [(await browser.observe(visit, lambda seen: ["Orders"])).picture for visit in visits]

    ada, bob = in_browser(site, pictures)

    assert ada.original != bob.original
    assert ada.masked == bob.masked
