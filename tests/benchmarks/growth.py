"""Test files of any size, for measuring how the time of `audit` and `seal` grows."""

# What is repeated, with N for its number. Each is used as many tests, and as the statements of one test.
BODIES = {
    "ts": {
        "plain": "const rN = await f(N); expect(rN.total).toBe(N)",
        "reassigned": "r = f(N); expect(r.total).toBe(N)",
        "constants": "{ const n = N; const user = { age: N }; expect(f(n)).toBe(n); expect(user.age).toBe(N) }",
        "leftovers": "console.log(Math.random()); await sleep(N); await fetch('https://a.com'); expect(f()).toBe(N)",
        "mocks": "vi.spyOn(api, 'getN'); api.putN = () => N; expect(f(N)).toBe(N)",
        "handlers": "try { expect(f(N)).toBe(N) } catch { failed = N }; await cleanUp().catch(() => {})",
        "caught": "try { f(N) } catch (error) { expect(error.code).toBe(N) }",
        "floating": "expect(page.locator('N')).toBeVisible(); f().then((n) => { expect(n).toBe(N) })",
        "skips": "// unslop-ignore SKIPPED_TEST -- why N\ntest.skip(); expect(f(N)).toBe(N)",
        "helpers": "{ const same = (n) => expect(n).toBe(N); same(f(N)) }",
    },
    "py": {
        "plain": "r = f(N); assert r.total == N",
        "constants": "n = N; user = {'age': N}; assert f(n) == n; assert user['age'] == N",
        "leftovers": "print(random.random()); time.sleep(N); assert f(N) == N",
        "mocks": "mocker.patch('api.getN'); assert f(N) == N",
    },
}


def source(language, body, size, as_tests):
    """A path, and a file that has `body` in it `size` times."""
    bodies = [body.replace("N", str(number)) for number in range(1, size + 1)]
    if language == "py":
        tests = bodies if as_tests else ["\n    ".join(bodies)]
        text = "".join(f"def test_case_{at}(mocker):\n    {it}\n" for at, it in enumerate(tests))
        return "test_a.py", f"import random, time\n{text}"
    tests = bodies if as_tests else ["\n".join(bodies)]
    text = "".join(f"test('case_{at}', async ({{ page }}) => {{\n{it}\n}})\n" for at, it in enumerate(tests))
    return "a.test.ts", f"async function cleanUp() {{ if (await reset()) throw new Error() }}\n{text}"


def _without_every_other_assertion(text):
    lines = text.split("\n")
    found = [at for at, line in enumerate(lines) if "expect(" in line or "assert " in line]
    for at in found[::2]:
        lines[at] = "    pass" if lines[at].startswith(" ") else ""
    return "\n".join(lines)


# What a change does to such a file.
CHANGES = {
    "one weakened": lambda text: text.replace("toBe(7)", "toBeDefined()").replace("== 7\n", "\n"),
    "all weakened": lambda text: text.replace(".toBe(", ".not.toBe(-").replace(" == ", " >= "),
    "half removed": _without_every_other_assertion,
    "all renamed": lambda text: text.replace("case_", "row_").replace("f(", "g("),
}
