"""The rules of `audit`. Each example is a Vitest file, and a test."""

from trout_nb.integrity.audit import assertions, leftovers, network, selection, sleeps, suppressions
from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.rules import Detector
from trout_nb.model.findings import Rule

RULES: tuple[Detector[ParsedFile], ...] = (
    Detector(
        Rule(
            id="FOCUSED_TEST",
            severity="error",
            summary="A focus, such as .only, silences the other tests.",
            fix="Remove the focus.",
            fires="it.only('adds', () => { expect(add(1, 2)).toBe(3) })",
            passes="it('selects', () => { expect(query.only('id').fields).toEqual(['id']) })",
        ),
        selection.focused,
    ),
    Detector(
        Rule(
            id="TEST_WITHOUT_ASSERTION",
            severity="error",
            summary="A test checks nothing, itself or through a helper.",
            fix="Assert what the code should give or do.",
            fires="it('adds', () => { add(1, 2) })",
            passes="const sumIs = (n) => expect(add(1, 2)).toBe(n)\nit('adds', () => { sumIs(3) })",
        ),
        assertions.without_assertion,
    ),
    Detector(
        Rule(
            id="TAUTOLOGICAL_ASSERTION",
            severity="error",
            summary="An assertion can't fail.",
            fix="Compare the code's result with a value that doesn't come from it.",
            fires="it('adds', () => { const sum = add(1, 2); expect(sum).toBe(sum) })",
            passes="it('is stable', () => { expect(digest('a')).toBe(digest('a')) })",
        ),
        assertions.tautologies,
    ),
    Detector(
        Rule(
            id="SWALLOWED_TEST_FAILURE",
            severity="error",
            summary="A handler eats assertion errors, or nothing awaits an async assertion.",
            fix="Let the failure out: remove the handler, throw again, or await the assertion.",
            fires="it('adds', () => { try { expect(add(1, 2)).toBe(3) } catch {} })",
            passes="it('adds', () => { try { expect(add(1, 2)).toBe(3) } finally { reset() } })",
        ),
        assertions.swallowed,
    ),
    Detector(
        Rule(
            id="SUPPRESSION_WITHOUT_REASON",
            severity="error",
            summary="An ignore comment gives no reason.",
            fix="Write it as: unslop-ignore RULE -- reason",
            fires="// unslop-ignore TEST_WITHOUT_ASSERTION\nit('starts', () => { start() })",
            passes="// unslop-ignore TEST_WITHOUT_ASSERTION -- start() throws if it fails\n"
            "it('starts', () => { start() })",
        ),
        suppressions.without_reason,
    ),
    Detector(
        Rule(
            id="SKIPPED_TEST",
            severity="warning",
            summary="A skip gives no reason.",
            fix="Say why, in the skip or in a comment beside it. Or delete the test.",
            fires="it.skip('refunds', () => { expect(refund(5)).toBe(-5) })",
            passes="// The sandbox can't refund yet.\n"
            "it.skip('refunds', () => { expect(refund(5)).toBe(-5) })",
        ),
        selection.skipped,
    ),
    Detector(
        Rule(
            id="WEAK_ASSERTION",
            severity="warning",
            summary="A test only checks that something exists.",
            fix="Check its value too.",
            fires="it('loads', () => { expect(load(1)).toBeDefined() })",
            passes="it('loads', () => { expect(load(1)).toBeDefined(); expect(load(1).name).toBe('Ada') })",
        ),
        assertions.weak,
    ),
    Detector(
        Rule(
            id="SLEEP_IN_TEST",
            severity="warning",
            summary="A test sleeps for a fixed, real time.",
            fix="Wait for the condition, or use a fake clock.",
            fires="it('saves', async () => {\n"
            "  await new Promise((go) => setTimeout(go, 500))\n"
            "  expect(saves()).toBe(1)\n"
            "})",
            passes="it('saves', async () => { await vi.waitFor(() => expect(saves()).toBe(1)) })",
        ),
        sleeps.sleeps,
    ),
    Detector(
        Rule(
            id="SNAPSHOT_ONLY",
            severity="warning",
            summary="A file's only assertions are snapshots.",
            fix="State what matters in an assertion that an update can't rewrite.",
            fires="it('draws', () => { expect(card()).toMatchSnapshot() })",
            passes="it('draws', () => { expect(card()).toMatchSnapshot(); expect(card().title).toBe('Tea') })",
        ),
        assertions.snapshot_only,
    ),
    Detector(
        Rule(
            id="MOCK_HEAVY",
            severity="warning",
            summary="A file has more than five mocks, and more mocks than checks of a real result.",
            fix="Mock only what is outside the app, and check results.",
            fires="vi.mock('./db'); vi.mock('./tax'); vi.mock('./mail')\n"
            "vi.mock('./log'); vi.mock('./cart'); vi.mock('./pay')\n"
            "it('orders', () => { expect(order()).toBe(1) })",
            passes="vi.mock('./pay')\nit('orders', () => { expect(order()).toBe(1) })",
        ),
        assertions.mock_heavy,
    ),
    Detector(
        Rule(
            id="REAL_NETWORK_IN_TEST",
            severity="warning",
            summary="A test calls an outside URL that nothing stubs.",
            fix="Stub the call, or use a local server.",
            fires="it('is up', async () => { expect((await fetch('https://example.com')).status).toBe(200) })",
            passes="it('parses', () => { expect(new URL('https://example.com').host).toBe('example.com') })",
        ),
        network.real_network,
    ),
    Detector(
        Rule(
            id="NONDETERMINISTIC_TEST_DATA",
            severity="warning",
            summary="A test uses random data with no seed.",
            fix="Seed the generator, or use fixed values.",
            fires="it('greets', () => { expect(greet(faker.person.firstName())).toContain('Hi') })",
            passes="faker.seed(1)\n"
            "it('greets', () => { expect(greet(faker.person.firstName())).toContain('Hi') })",
        ),
        leftovers.unseeded,
    ),
    Detector(
        Rule(
            id="CONSOLE_IN_TEST",
            severity="warning",
            summary="Debug output is left in a test.",
            fix="Remove it.",
            fires="it('adds', () => { console.log(add(1, 2)); expect(add(1, 2)).toBe(3) })",
            passes="it('logs', () => {\n"
            "  vi.spyOn(console, 'log')\n"
            "  greet()\n"
            "  expect(console.log).toHaveBeenCalled()\n"
            "})",
        ),
        leftovers.debug_output,
    ),
)
