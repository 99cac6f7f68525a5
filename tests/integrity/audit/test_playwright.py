"""Fixtures, page objects and clean-up, as Playwright suites have them."""

import pytest

from tests.benchmarks.integrity import audited

NONE, SWALLOWED = "TEST_WITHOUT_ASSERTION", "SWALLOWED_TEST_FAILURE"
CHECK = "await expect(page).toHaveURL('/home')"
HELPERS = """
async function cleanUp() { const { error } = await db.wipe(); if (error) throw error }
async function deleteUser() { expect((await api.remove()).ok()).toBe(true) }
async function createUser() { if (!(await api.add()).ok) throw new Error('no user') }
async function checkTotal() { if (await total() !== 3) throw new Error('wrong') }
async function placeOrder() { expect(await order()).toBe(1) }
async function deleteAndVerify() { expect(await remove()).toBe(1) }
"""
SUPPORT = {
    "src/fixtures/index.ts": "export * from './base'",
    "src/fixtures/base.ts": """
        import { test as base } from '@playwright/test'
        import { LoginPage } from '@pages/login'
        import { Cart } from '../pages/cart.js'
        export const test = base.extend({
          loginPage: async ({ page }, use) => { await use(new LoginPage(page)) },
          basket: async ({ page }, use) => { await use(new Cart(page)) },
          audit: async ({ page }, use) => { await use(async () => { expect(await axe(page)).toEqual([]) }) },
        })""",
    "src/pages/base.ts": """
        import { expect } from '@playwright/test'
        export abstract class Base {
          async click(it) { await expect(it).toBeEnabled(); await it.click() }
          async hasTitle(title) { await expect(this.page).toHaveTitle(title) }
        }""",
    "src/pages/login.ts": """
        import { expect } from '@playwright/test'
        import { Base } from './base'
        export class LoginPage extends Base {
          async goto() { await this.page.goto('/login') }
          async open() { await this.page.goto('/login') }
          async signIn() { await this.page.getByRole('button').click() }
          async greets(name) { await expect(this.page.getByRole('heading')).toHaveText(name) }
          async isReady() { await this.hasTitle('Sign in') }
          async verifyNothing() { await this.page.reload() }
          async expectForm() { await this.form.waitFor() }
          refuses = async () => { await expect(this.error).toBeVisible() }
        }""",
    "src/pages/cart.ts": """
        import { expect } from '@playwright/test'
        export class Cart {
          async goto() { await this.page.goto('/cart'); await expect(this.page).toHaveTitle('Cart') }
          async open() { await this.goto() }
          async close() { await expect(this.drawer).toBeHidden() }
        }""",
    "src/flows.ts": "import type { LoginPage } from '@pages/login'\nexport const enter = (it) => it.greets('Ada')",
    "src/app/prices.ts": "export * from './tax'\nexport function price(n) { if (n < 0) throw new Error('less') }",
}


def errors(source, others=None, path="e2e/shop.spec.ts"):
    found = audited(path, source, others)
    assert not found.unread
    return {finding.rule for finding in found.findings if finding.severity == "error"}


def in_a_test(body, fixtures="page"):
    return f"test('works', async ({{ {fixtures} }}) => {{\n{body}\n}})\n"


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("CHECK; await cleanUp().catch(() => {})", None),
        ("await createUser().catch(() => null); CHECK", None),
        ("CHECK; try { await deleteUser() } catch {}", None),
        ("CHECK; await Promise.allSettled([cleanUp(), deleteUser()])", None),
        ("try { CHECK } finally { await placeOrder().catch(console.warn) }", None),
        ("await deleteUser().catch(() => {})", SWALLOWED),
        ("CHECK; await checkTotal().catch(() => {})", SWALLOWED),
        ("CHECK; await placeOrder().catch(() => {})", SWALLOWED),
        ("CHECK; await deleteAndVerify().catch(() => {})", SWALLOWED),
        ("CHECK; CHECK.catch(() => {})", SWALLOWED),
        ("CHECK; try { await cleanUp(); CHECK } catch {}", SWALLOWED),
        ("CHECK; try { if (await total() !== 3) throw new Error('wrong') } catch {}", SWALLOWED),
        ("try { CHECK } finally { await checkTotal().catch(() => {}) }", SWALLOWED),
    ],
)
def test_a_test_may_ignore_a_failed_chore_and_never_a_failed_assertion(body, rule):
    assert errors(HELPERS + in_a_test(body.replace("CHECK", CHECK))) == {rule} - {None}


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("await placeOrder().catch(() => {})", None),
        ("try { if (!(await api.wipe()).ok) throw new Error('left') } catch {}", None),
        (f"{CHECK}.catch(() => {{}})", SWALLOWED),
    ],
)
@pytest.mark.parametrize(
    "frame",
    [
        "test.afterEach(async ({ page }) => { %s })",
        "beforeAll(async () => { %s })",
        "const test = base.extend({ user: async ({ page }, use) => { await use(1); %s } })",
    ],
)
def test_so_may_a_hook_and_a_fixture(frame, body, rule):
    assert errors(f"{HELPERS}{frame % body}\n{in_a_test(CHECK)}") == {rule} - {None}


@pytest.mark.parametrize("extended", ["base", "test", "base.extend({})", "it"])
def test_a_definition_of_fixtures_is_no_test(extended):
    source = "import { test as base } from '@playwright/test'\n"
    source += (
        f"export const more = {extended}.extend<Mine>({{ user: async ({{}}, use) => {{ await use(1) }} }})\n"
    )

    assert errors(source) == set()
    assert errors(source + "more('works', async ({ user }) => { await user.go() })") == {NONE}


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("await loginPage.greets('Ada')", None),
        ("await loginPage.isReady()", None),
        ("await loginPage.hasTitle('Sign in')", None),
        ("await loginPage.refuses()", None),
        ("await loginPage.expectForm()", None),
        ("await basket.goto()", None),
        ("await basket.open()", None),
        ("await audit()", None),
        ("await enter(loginPage)", None),
        ("await test.step('greeting', () => loginPage.greets('Ada'))", None),
        ("await loginPage.goto(); await loginPage.open(); await loginPage.signIn()", NONE),
        ("await loginPage.verifyNothing()", NONE),
        ("await page.goto('/'); await page.check('#terms'); await loginPage.button.click()", NONE),
        ("price(1)", NONE),
        ("loginPage.greets('Ada')", SWALLOWED),
        ("await loginPage.greets('Ada').catch(() => {})", SWALLOWED),
        ("CHECK; await page.goto('/').catch(() => {}); socket.close()", None),
    ],
)
def test_a_page_object_is_read_wherever_it_lives(body, rule):
    source = "import { test } from '../src/fixtures'\nimport { price } from '../src/app/prices'\n"
    source += "import { enter } from '@/flows'\n"
    source += in_a_test(body.replace("CHECK", CHECK), "page, loginPage, basket, audit")

    assert errors(source, SUPPORT) == {rule} - {None}


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("await cart.expectEmpty()", None),
        ("await cart.shouldShowError()", None),
        ("await cart.header.verifyCount(2)", None),
        ("const shop = new Shop(page); await shop.shouldBeOpen()", None),
        ("softExpect(await cart.size()).toBe(1)", None),
        ("softAssert.toBe(await cart.size(), 1)", None),
        ("const slow = expect.configure({ timeout: 9 }); await slow(page).toHaveURL('/')", None),
        ("await cart.banner.waitFor()", None),
        ("await cart.checkout(); await cart.terms.check()", NONE),
    ],
)
def test_what_is_out_of_sight_is_judged_by_its_name(body, rule):
    assert errors(in_a_test(body, "page, cart, softAssert")) == {rule} - {None}


@pytest.mark.parametrize(
    ("path", "name", "rule"),
    [
        ("e2e/auth.setup.ts", "test", None),
        ("e2e/auth.ts", "setup", None),
        ("e2e/setup.spec.ts", "test", NONE),
    ],
)
def test_a_set_up_project_need_check_nothing(path, name, rule):
    source = f"import {{ test as {name} }} from '@playwright/test'\n{name}('signs in', async () => {{ await go() }})"

    assert errors(source, path=path) == {rule} - {None}


@pytest.mark.parametrize(
    ("fixture", "asked", "name"),
    [
        ("async ({ page }, use) => use(shelf(page))", "shop", "shop"),
        ("[async ({ page }, use) => use(await Basket.create(page)), { scope: 'test' }]", "shop", "shop"),
        ("async ({ page }, use) => use(new Basket(page))", "shop: mine", "mine"),
    ],
)
def test_a_method_with_an_everyday_name_is_found_through_its_fixture(fixture, asked, name):
    has = "async has(n) { await expect(this.list).toHaveText(n) }"
    others = {
        "lib/fixtures.ts": f"import {{ Basket, shelf }} from './parts'\n"
        f"const test = base.extend({{ shop: {fixture} }})",
        "lib/parts.ts": f"export class Basket {{ {has} }}\nexport const shelf = (page) => ({{ {has} }})",
    }
    source = "import { test } from '../lib/fixtures'\n"

    assert errors(source + in_a_test(f"await {name}.has('a')", asked), others) == set()
    assert errors(source + in_a_test("new Set().has('a')", asked), others) == {NONE}


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("login.greets('Ada')", None),
        ("login.goto()", None),
        ("login.sign_in()", NONE),
        ("page.goto('/')", NONE),
        ("login.price(1)", NONE),
    ],
)
def test_a_page_object_is_read_in_python_too(body, rule):
    others = {
        "tests/conftest.py": "from pages import LoginPage\nfrom app import prices\n"
        "@pytest.fixture\ndef login(page): return LoginPage(page)\n",
        "pages/__init__.py": "from .sign_in import LoginPage\n",
        "pages/sign_in.py": "from playwright.sync_api import expect\nclass LoginPage:\n"
        "    def greets(self, name): expect(self.heading).to_have_text(name)\n"
        "    def goto(self): self.greets('you')\n"
        "    def sign_in(self): self.page.goto('/login')\n",
        "app/prices.py": "def price(n): assert n > 0\n",
    }

    assert errors(f"def test_it(login, page):\n    {body}\n", others, "tests/test_a.py") == {rule} - {None}


@pytest.mark.parametrize(("opener", "rule"), [("expect.poll", None), ("expect", "TAUTOLOGICAL_ASSERTION")])
def test_a_polled_function_is_not_itself_what_is_checked(opener, rule):
    assert errors(in_a_test(f"await {opener}(() => sent).not.toBeNull()")) == {rule} - {None}
