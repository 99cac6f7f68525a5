"""JavaScript and TypeScript: Vitest, Jest, Mocha, Jasmine, node:test, Playwright, Cypress, AVA and Chai."""

import re

from tree_sitter import Node

from trout_nb.integrity.languages.dialect import Dialect
from trout_nb.integrity.syntax import lowering as to
from trout_nb.integrity.syntax.lowering import Lower, Shape, inner, make, select, words
from trout_nb.integrity.syntax.terms import Term
from trout_nb.repository import syntax

_TYPE_CHECKS = re.compile(r"(Expect|Assert)(?![a-z])")


def _binding(local: str, exported: str, module: str) -> Term:
    is_assert = re.fullmatch(r"(node:)?assert(/strict)?", module)
    if is_assert:
        return to.imported(local, "assert" if exported in ("", "strict") else f"assert.{exported}", module)
    return to.imported(local, exported or local, module)


def _ternary(node: Node, lower: Lower) -> Term:
    """`slow ? it.skip : it` is `it.skipIf(slow)`."""
    condition, *sides = (term := make("if", "condition", "consequence", "alternative")(node, lower)).parts
    for verb, (skipped, plain) in (("skipIf", sides), ("runIf", sides[::-1])):
        if skipped.path == f"{plain.path}.skip":
            return Term("call", parts=(Term("member", verb, (plain,)), condition))
    return term


def _import(node: Node, lower: Lower) -> Term:
    module = words(node, "source/0")
    whole = select(node, ":import_clause/:identifier") + select(node, ":import_clause/:namespace_import/0")
    named = select(node, ":import_clause/:named_imports/*")
    return to.block(
        *(_binding(syntax.text(name), "", module) for name in whole),
        *(_binding(words(item, "alias|name"), words(item, "name"), module) for item in named),
    )


def _declarator(node: Node, lower: Lower) -> Term:
    assignment = make("assign", "name", "value")(node, lower)
    target, value = assignment.parts
    if _TYPE_CHECKS.match(words(node, "type/0/name")):
        return assignment.with_parts(target, to.type_check(value))
    source = value.first if value.kind == "await" else value
    if source.path != "require()" and source.first.name != "import":
        return assignment
    module = source.argument(0).name
    if target.kind == "name":
        return _binding(target.name, "", module)
    return to.block(*(_binding(entry.first.name, entry.name, module) for entry in target.parts))


def _shorthand(node: Node, lower: Lower) -> Term:
    return Term("keyword", syntax.text(node), (to.identifier(node, lower),))


def _subscript(node: Node, lower: Lower) -> Term:
    whole, key = (term := make("index", "object", "index")(node, lower)).parts
    return Term("member", key.name, (whole,)) if key.kind == "text" and not key.parts else term


def _type_check(node: Node, lower: Lower) -> Term:
    """`type _ = Expect<Equal<A, B>>` is an assertion that the compiler checks."""
    is_check = _TYPE_CHECKS.match(words(node, "value/name"))
    return to.type_check(*map(lower, select(node, "value"))) if is_check else to.block()


_FUNCTION = make("function", "[:async]", "[parameters/*|parameter]", "body", name="name")
_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(syntax.FUNCTIONS, _FUNCTION),
    **dict.fromkeys(("identifier", "this"), to.identifier),
    **dict.fromkeys(("true", "false", "null", "undefined"), to.constant),
    **dict.fromkeys(("string", "template_string"), to.string),
    **dict.fromkeys(("array", "array_pattern"), make("list", "...*")),
    **dict.fromkeys(("object", "object_pattern"), make("map", "...*")),
    **dict.fromkeys(("pair", "pair_pattern"), make("keyword", "value", name="key")),
    **dict.fromkeys(("shorthand_property_identifier", "shorthand_property_identifier_pattern"), _shorthand),
    **dict.fromkeys(("statement_block", "expression_statement", "else_clause", "class_body"), to.statements),
    **dict.fromkeys(("lexical_declaration", "variable_declaration", "export_statement"), to.statements),
    **dict.fromkeys(("parenthesized_expression", "as_expression", "non_null_expression"), inner()),
    **dict.fromkeys(("required_parameter", "optional_parameter"), inner("pattern")),
    **dict.fromkeys(("break_statement", "continue_statement"), make("jump")),
    **dict.fromkeys(("while_statement", "do_statement"), make("while", "condition", "[body]")),
    **dict.fromkeys(
        ("class", "class_declaration", "abstract_class_declaration"),
        make("class", "[]", "[:class_heritage]", "[body]", name="name"),
    ),
    **dict.fromkeys(
        ("public_field_definition", "field_definition"), make("keyword", "value", name="name|property")
    ),
    "satisfies_expression": inner(),
    "number": to.number,
    "regex": make("other", name="pattern"),
    "member_expression": make("member", "object", name="property"),
    "subscript_expression": _subscript,
    "call_expression": make("call", "function", "...:arguments/*|:template_string"),
    "new_expression": make("call", "constructor", "...arguments/*"),
    "binary_expression": make("operator", "left", "right", name="operator"),
    "unary_expression": make("operator", "argument", name="operator"),
    "ternary_expression": _ternary,
    "await_expression": make("await", "0"),
    "variable_declarator": _declarator,
    "assignment_expression": make("assign", "left", "right"),
    "augmented_assignment_expression": make("assign", "left", "right", name="operator"),
    "update_expression": make("assign", "argument", "[]", name="operator"),
    "import_statement": _import,
    "if_statement": make("if", "condition", "[consequence]", "[alternative]"),
    "for_in_statement": make("for", "left", "right", "[body]"),
    "for_statement": make("while", "condition", "[initializer]", "[increment]", "[body]"),
    "try_statement": make("try", "[body]", "...handler", "[]", "[finalizer/body]"),
    "catch_clause": make("catch", "[]", "[body]", name="parameter"),
    "return_statement": make("return", "0"),
    "throw_statement": make("throw", "0"),
    "debugger_statement": to.keyword_call("debugger"),
    "type_alias_declaration": _type_check,
}

_MODIFIERS = (
    r"(\.(only|skip|todo|fixme|fails?|failing|concurrent|sequential|serial|parallel|shuffle|ignore"
    r"|(each|for|skipIf|runIf|if|prop)(\(\))?|extend\(\)))*"
)
_TEST = r"[fx]?(it|test|specify)|(Deno|QUnit|t)\.test"
_GROUP = r"[fx]?(describe|context|suite)|test\.describe"
_DECLARES = rf"({_TEST}|{_GROUP}){_MODIFIERS}"
_METHODS = r"(get|post|put|patch|delete|head|request|fetch)"

DIALECT = Dialect(
    parse=syntax.parse,
    shapes=_SHAPES,
    has_imports=True,
    has_truthiness=True,
    test_calls=rf"({_TEST}){_MODIFIERS}",
    group_calls=rf"({_GROUP}){_MODIFIERS}",
    hooks=r"(test\.)?(before|after)(Each|All)?",
    focus=rf"{_DECLARES}\.only{_MODIFIERS}|f(it|test|describe|context){_MODIFIERS}",
    skips=rf"{_DECLARES}\.(skip|fixme|todo|ignore|(skipIf|runIf)\(\)){_MODIFIERS}"
    rf"|x(it|test|specify|describe|context){_MODIFIERS}|(this|t|ctx|context|testInfo)\.skip|pending",
    expected_failures=rf"{_DECLARES}\.(fails?|failing){_MODIFIERS}",
    asserts=r"(chai\.|t\.)?assert(\.\w+)*|sinon\.assert\.\w+|assert(Equals|StrictEquals|Throws|Rejects|Exists)"
    r"|t\.(is|not|true|false|truthy|falsy|ok|notOk|pass|like|regex|snapshot|same|match|rejects"
    r"|(not|deep|strict|notDeep)?[eE]quals?|(not)?[tT]hrows(Async)?)",
    openers=r"(chai\.|ctx\.|t\.)?expect(\.(configure|extend)\(\))*(\.(soft|poll|element))?|expectAsync|expectTypeOf"
    r"|[a-z]\w*Expect(\.(soft|poll))?",
    postfix=r"should|expect",
    failures=r"(assert\.|expect\.|t\.|done\.)?fail|expect\.unreachable",
    implicit_checks=r"(.*\.)?((get|find)(All)?By(Text|Role|LabelText|TestId|PlaceholderText|AltText|Title|DisplayValue)"
    r"|waitFor(Selector|URL|ElementToBeRemoved|Function|Response))|cy\.(.*\.)?contains"
    r"|expect\.(assertions|hasAssertions)|expectTypeOf|t\.plan",
    catch_alls=".*",
    mufflers=r"Promise\.allSettled",
    detached=r"setTimeout|setImmediate|process\.nextTick|.*\.(then|finally)",
    mocks=r"(jest|vi)\.(mock|doMock|unstable_mockModule|spyOn|fn|stubGlobal)|(sinon|sandbox)\.(stub|mock|fake|replace)"
    r"|(t\.)?mock\.(fn|method|module)|jasmine\.createSpy(Obj)?|spyOn|td\.replace",
    sleeps=r"(.*\.)?(waitForTimeout|setTimeout)|sleep|delay|wait|pause|(Bun|browser|driver)\.(sleep|pause)|cy\.wait"
    r"|scheduler\.wait",
    prints=r"console\.(log|debug|info|warn|error|dir|table|trace)|debugger|screen\.(debug|logTestingPlaygroundURL)"
    r"|page\.pause|cy\.(debug|pause)|process\.stdout\.write",
    requests=rf"((globalThis|global|window)\.)?fetch|(axios|got|ky|superagent|needle|undici|request)"
    rf"(\.(create|extend)\(\)|\(\))?(\.{_METHODS})?|supertest|https?\.(get|request)|WebSocket|EventSource"
    rf"|page\.(goto|request\.{_METHODS})|cy\.(visit|request)|XMLHttpRequest\(\)\.open",
    randomness=(
        (r"Math\.random|(_|lodash)\.(random|sample|sampleSize|shuffle)", r"seedrandom"),
        (r"faker\.\w+\.\w+", r"faker\.seed"),
        (r"Chance\(\)\.\w+", ""),
        (r"(crypto\.)?(randomUUID|randomBytes|randomInt|getRandomValues)|(uuid\.)?v4|uuidv4|nanoid", ""),
    ),
)
