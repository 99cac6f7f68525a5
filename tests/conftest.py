import shutil
import signal

import pytest
from demo_shop import DemoShop
from hypothesis import settings

import trout_nb as trout
from tests.apps.site import Site
from trout_nb.sandbox.lite import empty_image
from trout_nb.store import home

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """A shell's background job ignores interrupts, and the processes that tests interrupt would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The shop, its baseline and the sandbox's installation are slow to make, so the tests of each share a worker."""
    for item in items:
        if "running_shop" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("shop"))
        elif "empty" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("sandbox"))


@pytest.fixture(scope="session", autouse=True)
def trout_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TROUT_HOME", str(folder := tmp_path_factory.mktemp("home")))
        yield folder


@pytest.fixture
def serve():
    """Starts small hand-made sites, and stops them after the test."""
    sites = []

    def start(pages=None, **options):
        sites.append(Site(pages or {}, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


@pytest.fixture(scope="session")
def empty():
    """The sandbox, installed: the image of an empty Supabase."""
    return empty_image(home.path(), lambda progress: None)


@pytest.fixture(scope="session")
def running_shop():
    with DemoShop() as shop:
        yield shop


@pytest.fixture
def shop(running_shop):
    running_shop.repair()
    running_shop.clear_log()
    return running_shop


@pytest.fixture(scope="session")
def first_day(running_shop, tmp_path_factory):
    """The four steps as a new user takes them, with what each gave and what the servers saw."""
    shop = running_shop
    shop.repair()
    shop.clear_log()
    app = trout.Project(shop.copy_source(tmp_path_factory.mktemp("built") / "shop"), url=shop.url)
    day = {"app": app, "look": app.look(), "facts": app.facts().to_dict()["facts"]}
    app.facts().set(account_primary=shop.accounts["primary"], account_secondary=shop.accounts["secondary"])
    day["suite"] = app.build()
    return day | {"writes": shop.writes(), "third_party_calls": shop.third_party_calls()}


@pytest.fixture
def shop_app(first_day, shop, tmp_path):
    """A copy of the shop's repository with its baseline, free to be changed."""
    return trout.Project(shutil.copytree(first_day["app"].path, tmp_path / "shop"))
