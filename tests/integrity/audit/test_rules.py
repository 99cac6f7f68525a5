import pytest

from tests.benchmarks.integrity import audited, cases, fired, rules_fired_by
from trout_nb.integrity.audit.rules import RULES

NONE, TAUTOLOGY, SWALLOWED = "TEST_WITHOUT_ASSERTION", "TAUTOLOGICAL_ASSERTION", "SWALLOWED_TEST_FAILURE"
SKIP, WEAK, SLEEP = "SKIPPED_TEST", "WEAK_ASSERTION", "SLEEP_IN_TEST"
NETWORK, RANDOM, CONSOLE = "REAL_NETWORK_IN_TEST", "NONDETERMINISTIC_TEST_DATA", "CONSOLE_IN_TEST"

# A file for each language, with room for a test's body, and an assertion that is beyond reproach.
FRAMES = {
    "ts": ("a.test.ts", "it('works', async () => {\n%s\n})", "expect(f()).toBe(1)"),
    "py": ("test_a.py", "import time, random, requests, pytest\ndef test_it():\n    %s\n", "assert f() == 1"),
    "go": ("a_test.go", "package a\nfunc TestIt(t *testing.T) {\n%s\n}\n", "if f() != 1 { t.Fatal(1) }"),
    "rs": ("src/a.rs", "#[cfg(test)]\nmod tests {\n#[test]\nfn it() {\n%s\n}\n}", "assert_eq!(f(), 1);"),
    "swift": (
        "ATests.swift",
        "class A: XCTestCase {\nfunc testIt() throws {\n%s\n}\n}",
        "XCTAssertEqual(f(), 1)",
    ),
    "kt": ("ATest.kt", "class ATest {\n@Test\nfun it() {\n%s\n}\n}\n", "assertEquals(1, f())"),
    "java": ("ATest.java", "class ATest {\n@Test void it() {\n%s\n}\n}", "assertEquals(1, f());"),
}
BODIES = [
    *((language, "CHECK", None) for language in FRAMES),
    *((language, "f();", NONE) for language in FRAMES),
    ("ts", "expect(f())", NONE),
    ("ts", "expect(f()).toBeTruthy", NONE),
    ("ts", "expect(f()).to.be.true", None),
    ("ts", "return; CHECK", NONE),
    ("ts", "const unused = () => { CHECK }", NONE),
    ("ts", "const text = 'it.only(1); console.log(2)' // Math.random()\nCHECK", None),
    ("ts", "await request(app).get('/').expect(200)", None),
    ("py", "mock.called_once_with(1)", NONE),
    ("py", "if f() != 1: raise AssertionError", None),
    ("py", "page.get_by_text('Saved').wait_for(state='visible')", None),
    ("py", "asyncio.wait_for(f(), 1)", NONE),
    ("java", "assertThat(f());", NONE),
    ("java", "assertThat(f(), is(equalTo(1)));", None),
    ("kt", "f() shouldBe 1", None),
    ("kt", "assertThrows<Oops> { f() }", None),
    ("kt", 'assertTrue("why") { f() }', None),
    ("swift", "#expect(f() == g(1))", None),
    ("ts", "const n = 5; expect(n).toBe(5)", TAUTOLOGY),
    ("ts", "let n = 5; run(() => { n++ }); expect(n).toBe(5)", None),
    ("ts", "expect(f().length).toBeGreaterThanOrEqual(0)", TAUTOLOGY),
    ("ts", "expect(true).toBe(false)", None),
    ("py", "assert (f() == 1, 'why')", TAUTOLOGY),
    ("py", "assert f() == 1 or True", TAUTOLOGY),
    ("py", "x = f(); assert x is None or x is not None", TAUTOLOGY),
    ("py", "before = cart.size; cart.add(); assert cart.size == before", None),
    ("go", "x := f()\nif x != x { t.Fatal(x) }", TAUTOLOGY),
    ("go", "n := 0\nload(&n)\nassert.Equal(t, 0, n)", None),
    ("rs", "assert!(true);", TAUTOLOGY),
    ("java", 'assertTrue("why", f());', None),
    ("java", "assertTrue(true);", TAUTOLOGY),
    ("swift", "XCTAssertEqual(1, 1)", TAUTOLOGY),
    ("ts", "try { CHECK } catch (error) { report.push(error) }", None),
    ("ts", "try { f(); expect.fail() } catch (error) { expect(error.code).toBe(1) }", None),
    ("ts", "expect(f()).rejects.toThrow()", SWALLOWED),
    ("ts", "return expect(f()).rejects.toThrow()", None),
    ("ts", "f().then((n) => { expect(n).toBe(1) })", SWALLOWED),
    ("ts", "await f().then((n) => { expect(n).toBe(1) }).catch(() => {})", SWALLOWED),
    ("ts", "xs.forEach(async (x) => { expect(await f(x)).toBe(1) })", SWALLOWED),
    ("py", "try: CHECK\n    except Exception: pass", SWALLOWED),
    ("py", "try: CHECK\n    except KeyError: pass", None),
    ("py", "try: CHECK\n    except AssertionError: raise\n    except Exception: pass", None),
    ("java", "try { CHECK } catch (Throwable e) { }", SWALLOWED),
    ("java", "try { f(); fail(); } catch (Exception e) { }", None),
    ("kt", "runCatching { CHECK }", SWALLOWED),
    ("kt", "runCatching { CHECK }.getOrThrow()", None),
    ("rs", "let _ = std::panic::catch_unwind(|| { CHECK });", SWALLOWED),
    ("go", "defer func() { recover() }()\nCHECK", SWALLOWED),
    ("go", "defer func() { if recover() == nil { t.Fatal(1) } }()\nf()", None),
    ("swift", "do { try f()\nXCTFail() } catch { }", None),
    ("py", "pytest.skip()\n    CHECK", SKIP),
    ("py", "pytest.skip('no database')\n    CHECK", None),
    ("go", "t.Skip()\nCHECK", SKIP),
    ("swift", "try XCTSkipIf(isSlow)\nCHECK", SKIP),
    ("ts", "test.skip(isMobile, 'no hover'); CHECK", None),
    ("py", "user = load(); assert user", WEAK),
    ("py", "assert is_valid('a')", None),
    ("rs", "assert!(f().is_some());", WEAK),
    ("go", "require.NoError(t, err)\nassert.NotNil(t, user)", WEAK),
    ("go", "if err == nil { t.Fatal(1) }", None),
    ("java", "assertThat(f()).isNotNull();", WEAK),
    ("swift", "XCTAssertNotNil(f())", WEAK),
    ("ts", "const sleep = (ms) => new Promise((go) => setTimeout(go, ms)); await sleep(9); CHECK", SLEEP),
    ("ts", "await new Promise((go) => setTimeout(go, 0)); CHECK", None),
    ("ts", "vi.useFakeTimers(); new Promise((go) => setTimeout(go, 9)); CHECK", None),
    ("py", "time.sleep(1); CHECK", SLEEP),
    ("py", "while not ready(): time.sleep(1)\n    CHECK", None),
    ("go", "time.Sleep(time.Second)\nCHECK", SLEEP),
    ("rs", "std::thread::sleep(Duration::from_secs(1)); CHECK", SLEEP),
    ("swift", "try await Task.sleep(nanoseconds: 5)\nCHECK", SLEEP),
    ("kt", "runTest { delay(5) }\nCHECK", None),
    ("java", "TimeUnit.SECONDS.sleep(1); CHECK", SLEEP),
    ("ts", "const base = 'https://api.github.com'; await axios.get(`${base}/users`); CHECK", NETWORK),
    ("ts", "vi.stubGlobal('fetch', fake); await fetch('https://github.com'); CHECK", None),
    ("ts", "await fetch('http://localhost:3000', { body: 'https://github.com' }); CHECK", None),
    ("py", "s = requests.Session(); s.get('https://python.org'); CHECK", NETWORK),
    ("go", 'http.Get("https://go.dev")\nCHECK', NETWORK),
    ("rs", 'reqwest::blocking::get("https://rust-lang.org"); CHECK', NETWORK),
    ("java", 'new URL("https://openjdk.org").openStream(); CHECK', NETWORK),
    (
        "swift",
        'let url = URL(string: "https://swift.org")!\nlet x = try await URLSession.shared.data(from: url)\nCHECK',
        NETWORK,
    ),
    ("py", "random.randint(1, 9); CHECK", RANDOM),
    ("py", "rng = random.Random(7); rng.randint(1, 9); CHECK", None),
    ("go", "r := rand.New(rand.NewSource(time.Now().Unix()))\nr.Intn(9)\nCHECK", RANDOM),
    ("java", "new Random(7).nextInt(); CHECK", None),
    ("kt", "Random.nextInt()\nCHECK", RANDOM),
    ("swift", "let n = Int.random(in: 1...9)\nCHECK", RANDOM),
    ("rs", 'println!("{}", 1); CHECK', CONSOLE),
    ("py", "print(1, file=buffer); CHECK", None),
    ("java", "System.out.println(1); CHECK", CONSOLE),
    ("go", "fmt.Fprintln(os.Stdout, 1)\nCHECK", CONSOLE),
    ("go", "fmt.Fprintln(buffer, 1)\nCHECK", None),
    # What the compiler checks.
    ("ts", "const View = () => { expectTypeOf(f()).toBeString(); on(() => console.log(1)) }", None),
    ("ts", "expectTypeOf(f()).toBeString(); console.log(1)", CONSOLE),
    ("ts", "expectTypeOf(f(Math.random())).toBeString()", None),
    ("ts", "const same: AssertEqual<A, B> = true; expect(same).toBe(true)", None),
    ("ts", "const same: Expected<A> = true; expect(same).toBe(true)", TAUTOLOGY),
    ("ts", "await vi.importActual<typeof import('./a')>(\n'./a',\n); CHECK", None),
    ("rs", "fn shareable<T: Sync>() {}\nshareable::<Cart>();", None),
    ("rs", "fn idle() {}\nidle();", NONE),
    ("swift", "func needsOrder<T: Comparable>(_: T) {}\nneedsOrder(f())", None),
    ("go", "var _ io.Reader = f()", None),
    ("go", "var _ = f()", NONE),
    # What only looks like a check, and the other way round.
    ("ts", "console.assert(f() === 1)", NONE),
    ("py", "pytest.raises(KeyError)\n    f()", NONE),
    ("java", "assertAll(() -> assertTrue(true));", TAUTOLOGY),
    ("py", "sys.exit(0); CHECK", NONE),
    ("go", 't.Run("a", func(st *testing.T) { if f() != 1 { st.Error(1) } })', None),
    ("rs", "impl Sink for Fake { fn slow(&self) { unreachable!() } }\nf(Fake);", None),
    ("swift", "let a = f()\nvar b = a\nb.shift()\nXCTAssertEqual(a, b)", None),
    ("swift", "let a = f()\nlet b = a\nXCTAssertEqual(a, b)", TAUTOLOGY),
    ("ts", "const a = f(); const b = a; b.shift(); expect(a).toEqual(b)", TAUTOLOGY),
    ("ts", "const user = { age: 1 }; expect(user.age).toBe(1)", TAUTOLOGY),
    ("ts", "const user = { age: 1 }; f(user); expect(user.age).toBe(1)", None),
    ("ts", "const user = { age: 1 }; on(() => { user.age++ }); expect(user.age).toBe(1)", None),
    ("ts", "const user = { age: 1, ...f() }; expect(user.age).toBe(1)", None),
    ("ts", "const user = { age: f() }; expect(user.age).toBe(1)", None),
    ("py", "seen = [0]; on(seen.clear); assert seen[0] == 0", None),
    ("py", "assert send.assert_called_once", TAUTOLOGY),
    ("py", "assert f'{f()} is 5'", TAUTOLOGY),
    ("swift", "#expect(Bool(true))", TAUTOLOGY),
    ("ts", "expect(typeof total).toBe('function')", WEAK),
    ("ts", "expect(typeof total()).toBe('function')", None),
    ("py", "assert callable(total)", WEAK),
    ("ts", "cy.get('.toast').should('exist')", None),
    ("py", "data_regression.check(f())", None),
    ("java", "onView(withId(1)).check(matches(isDisplayed()));", None),
    ("kt", "f() `should be equal to` 1", None),
    ("ts", "try { CHECK } catch (error) { expect(error).toBeDefined() }", SWALLOWED),
    ("ts", "const quiet = (run) => { try { run() } catch {} }; quiet(() => CHECK)", SWALLOWED),
    ("ts", "const quiet = (run) => { try { run() } catch {} }; quiet(() => clean()); CHECK", None),
    ("ts", "expect(() => {}).not.toThrow()", TAUTOLOGY),
    ("ts", "expect(() => { f() }).not.toThrow()", None),
    ("py", "x = f(); assert isinstance(x, type(x))", TAUTOLOGY),
    ("ts", "expect(typeof f()).toBeTruthy()", TAUTOLOGY),
    ("py", "assert f() == ANY", TAUTOLOGY),
    ("rs", "assert!(matches!(f(), _));", TAUTOLOGY),
    ("go", 'if flags.Lookup("quiet") == nil { t.Fatal(1) }', None),
    ("py", "assert all(row.paid_at for row in f())", None),
    ("ts", "await Promise.allSettled([expect(f()).resolves.toBe(1)])", SWALLOWED),
    ("java", "var softly = new SoftAssertions(); softly.assertThat(f()).isEqualTo(1);", SWALLOWED),
    ("rs", "let _ = thread::spawn(|| { CHECK }).join();", SWALLOWED),
    ("swift", "do { try f()\nIssue.record() } catch { }", None),
    ("ts", "const rest = util.promisify(setTimeout); await rest(9); CHECK", SLEEP),
    ("ts", "await scheduler.wait(9); CHECK", SLEEP),
    ("java", "LockSupport.parkNanos(9); CHECK", SLEEP),
    ("swift", "RunLoop.current.run(until: later)\nCHECK", SLEEP),
    ("py", "import pandas; pandas.read_csv('https://python.org/a.csv'); CHECK", NETWORK),
    ("java", 'given().get("https://openjdk.org"); CHECK', NETWORK),
    ("java", "Collections.shuffle(xs); CHECK", RANDOM),
    ("java", "Collections.shuffle(xs, seeded); CHECK", None),
]


@pytest.mark.parametrize("rule", [entry.rule for entry in RULES], ids=lambda rule: rule.id)
def test_the_example_of_each_rule_fires_and_its_look_alike_is_clean(rule):
    assert rule.id in fired(audited("a.test.ts", rule.fires))
    assert fired(audited("a.test.ts", rule.passes)) == set()


@pytest.mark.parametrize(("language", "body", "rule"), BODIES)
def test_a_body_breaks_exactly_its_rule(language, body, rule):
    path, frame, check = FRAMES[language]
    found = audited(path, frame % body.replace("CHECK", check))
    assert (fired(found), found.unread) == ({rule} - {None}, ())


@pytest.mark.parametrize(
    ("path", "source", "rule"),
    [
        ("ATest.java", "class A {\n// Flaky on ARM.\n@Test\n@Ignore\nvoid a() { assertTrue(f()); }\n}", None),
        (
            "ATest.java",
            "class A {\n// Adds two rows.\n@Test\n@Ignore\nvoid a() { assertTrue(f()); }\n}",
            SKIP,
        ),
        ("ATest.kt", 'class A : FunSpec({\ntest("a").config(enabled = false) { f() }\n})\n', SKIP),
        ("ATest.kt", 'class A : StringSpec({\n"a".config(invocations = 2) { f() }\n})\n', NONE),
        ("a.test.js", "it('a', (done) => { route(request, { end: done }) })", None),
        ("a.test.js", "it('a', (done) => { f((error) => { assert.ok(error); done() }) })", None),
        ("test_a.py", "#\xa0unslop-ignore\xa0TEST_WITHOUT_ASSERTION\xa0--\xa0why\ndef test_a(): f()", None),
        ("a.test.js", "const maybe = slow ? it.skip : it\nmaybe('a', () => { f() })", NONE),
        ("a.test.js", "it('a', ({ skip }) => { skip(); expect(f()).toBe(1) })", SKIP),
        ("test_a.py", "def dump(x):\n    print(x)\ndef test_a():\n    assert f() == 1", None),
        ("test_a.py", "def dump(x):\n    print(x)\ndef test_a():\n    dump(1); assert f() == 1", CONSOLE),
        ("test_a.py", "class TestRig:\n    def __init__(self): ...\n    def test_a(self): f()", None),
        ("test_a.py", "def test_a():\r    f()\rdef test_b():\r    assert f() == 1\r", NONE),
    ],
)
def test_a_file_breaks_exactly_its_rule(path, source, rule):
    found = audited(path, source)
    assert (fired(found), found.unread) == ({rule} - {None}, ())


@pytest.mark.parametrize("case", cases("audit"), ids=lambda case: case["name"])
def test_a_model_labelled_case_is_judged_as_labelled(case):
    assert (case["rule"] in rules_fired_by(case)) == case["fires"]


@pytest.mark.parametrize(("helper", "rules"), [("assert n == 3", set()), ("return n", {NONE})])
def test_a_helper_in_another_file_is_read(helper, rules):
    source = "from tests.sums import check_sum\ndef test_it():\n    check_sum(f())"
    assert (
        fired(audited("tests/test_a.py", source, {"tests/sums.py": f"def check_sum(n):\n    {helper}"}))
        == rules
    )


def test_a_flag_that_a_hook_resets_is_no_constant():
    source = "let ran\nbeforeEach(() => { ran = false })\non(() => { ran = true })\n"
    assert fired(audited("a.test.js", source + "it('a', () => { expect(ran).toBe(false) })")) == set()


def test_rust_code_outside_the_test_module_is_left_alone():
    source = 'fn main() { println!("hi"); }\n' + FRAMES["rs"][1] % FRAMES["rs"][2]
    assert fired(audited("src/main.rs", source)) == set()


def test_an_ignore_comment_covers_its_own_line_and_the_next_and_is_listed():
    source = "def test_it():\n    # unslop-ignore CONSOLE_IN_TEST -- shown in CI\n"
    source += "    print(1)\n    print(2)\n    assert f() == 1"
    found = audited("test_a.py", source)
    assert [finding.line for finding in found.findings] == [4]
    assert [(finding.line, finding.reason) for finding in found.suppressed] == [(3, "shown in CI")]


def test_a_file_that_does_not_parse_is_named_and_still_read():
    found = audited("test_a.py", "def test_it():\n    f()\n\ndef broken(:\n")
    assert (fired(found), [it.file for it in found.unread]) == ({NONE}, ["test_a.py"])
