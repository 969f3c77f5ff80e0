"""Rule files as tables."""

import math

import pytest

import workbench
from workbench.models.pair_rules.labels import Label, labels_of, with_labels
from workbench.models.pair_rules.model import PAIR_RULES
from workbench.models.pair_rules.table import CERTAIN
from workbench.models.pair_rules.tabulating import tabulate
from workbench.runs.scenario import presets


def chances(source, pair):
    return {end: chance / CERTAIN for end, chance in tabulate(source).outcomes[pair].items()}


def rule(body, before=""):
    """The body starts on line 3."""
    return f"function proportion() {{ return [1, 1, 1, 1]; }} {before}\nfunction algorithm(x) {{\n{body}\n}}"


def exactly(expected):
    return pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize(
    ("preset", "pair", "expected"),
    [
        ("chain", (1, 0), {(1, 1): 1}),
        ("chain", (2, 1), {(2, 2): 0.95, (0, 2): 0.05}),
        ("chain", (3, 1), {(3, 1): 0.95, (0, 1): 0.05}),
        *(("chain", (0, other), {(0, other): 1}) for other in range(4)),
        ("war", (1, 2), {(1, 3): 1}),
        ("war", (2, 3), {(2, 2): 1}),
        ("war", (3, 1), {(3, 1): 1}),
        ("rock-paper-scissors", (2, 0), {(2, 2): 1}),
        ("rock-paper-scissors", (0, 2), {(0, 2): 1}),
        ("pasture", (3, 4), {(3, 0): 0.5, (3, 4): 0.5}),
        ("pasture", (4, 4), {(0, 4): 0.1, (4, 4): 0.9}),
        ("pasture", (2, 0), {(0, 0): 0.05, (2, 0): 0.95}),
        ("contact", (1, 0), {(0, 0): 0.38, (1, 1): 0.62}),
    ],
)
def test_the_built_in_rules(preset, pair, expected):
    assert chances(presets(PAIR_RULES)[preset].parameters["rule"], pair) == exactly(expected)


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("y = x; y[0] = x[1]; y[1] = x[0]; return y", (2, 2)),
        ("var y = x.slice(); y[0] = x[1]; y[1] = x[0]; return y", (2, 1)),
        ("[x[0], x[1]] = [x[1], x[0]]; return x", (2, 1)),
        ("const [, b] = x; return [b, ...[3]]", (2, 3)),
        (
            "var n = 0; switch (x[0]) { case 0: n++; case 1: n++; case 2: n++; break; default: n = 0 } return [n, 0]",
            (2, 0),
        ),
        ("switch (9) { default: x[0] = 3; case 1: x[1] = 3 } return x", (3, 3)),
        ("let a = 1; { let a = 3; } if (true) { var b = 3 } return [a, b]", (1, 3)),
        ("let n = 0; for (let i = 0; ; i++) { if (i == 1) continue; if (i > 3) break; n += 1 } return [n, 0]", (3, 0)),
        ("var n = 0; do n++; while (false); while (n < 2) ++n; return [n++, n]", (2, 3)),
        ("return [-1 % 3 + 1, 7 >> 1]", (0, 3)),
        ("return [Math.round(2.5), Math.max(0, Math.min(2, 5))]", (3, 2)),
        ("return [(x[0] == 1) + (x[5] === undefined), null ?? (0 || 3)]", (2, 3)),
        ("return [1 / 0 > 9 && !(0 / 0 < 1) ? 1 : 0, true == 1 && true !== 1 ? 2 : 0]", (1, 2)),
        ("const next = { 1: 2, two: 3 }; return [next[1], next.two]", (2, 3)),
        ("const add = (a, b = 1) => (a + b) % 4; return x.map(function (v) { return add(v) })", (2, 3)),
        ("return [twice(1), [5, 6, 7].indexOf(6)]; function twice(n) { return n ? twice(n - 1) + 2 : 0 }", (2, 1)),
        ("var y = new Array(2), z = []; y[0] = z.push(4); y[1] = z.length; console.log(y); return y", (1, 1)),
        ("'use strict' /* a comment */\nx[0] = 3 // another\nreturn x", (3, 2)),
        ("var table = { '1,2': [3, 3] }; return table[x] || x", (3, 3)),
        (
            "return [+(''+x == '1,2' && x.join('') == `${x[0]}2`), +(String([-0, 0.5, null, 1e-7]) == '0,0.5,,1e-7')]",
            (1, 1),
        ),
        (
            "var sum = 0; for (var i in x) sum += x[i]; return [sum % 4, i === '1' ? +i : 0]",
            (3, 1),
        ),
        ("const { a, b } = Object.freeze({ b: 1, a: 3 }); return [a, b + Object.keys({ a }).length]", (3, 2)),
        (
            "var y = Array.from(x); y.shift(); return [(x[0] + y[0]) % 4, Array.from({ length: 3 }, (_, i) => i)[2]]",
            (3, 2),
        ),
        ("return [~~2.9, (-0.5 | 0) + ~-4]", (2, 3)),
        ("if (typeof window !== 'undefined') window.rule = class {}; return x", (1, 2)),
    ],
)
def test_javascript_means_what_it_does_elsewhere(body, result):
    assert chances(rule(body), (1, 2)) == {result: 1}


BINOMIAL_TAIL = 1 - sum(math.comb(20, hits) * 0.1**hits * 0.9 ** (20 - hits) for hits in range(3))


@pytest.mark.parametrize(
    ("test", "chance"),
    [
        ("Math.random() < 1e-6", 1e-6),
        ("Math.floor(Math.random() * 1000000) == 77", 1e-6),
        ("(r = Math.random()) > 0.5 && r < 0.500001", 1e-6),
        ("Math.random() < 0.001 && Math.random() < 0.001", 1e-6),
        ("0.3 >= 1 - Math.random()", 0.3),
        ("Math.random() * 100 < 38 || Math.random() > 1", 0.38),
        ("Math.random() <= 0", 0),
        ("Math.abs(Math.random() - 0.5) < 0.1", 0.2),
        ("-Math.log(Math.random()) > 2", math.exp(-2)),
        ("(r = Math.random() - 0.5, r * r) < 0.04", 0.4),
        ("1 / Math.random() > 4", 0.25),
        ("Math.ceil(Math.random() * 6) + Math.ceil(Math.random() * 6) == 7", 1 / 6),
        ("[0, 1, 1][Math.random() * 3 | 0]", 2 / 3),
        ("Math.round(Math.random() * 2) % 2", 0.5),
        (
            "(() => { let n = 0; for (let i = 0; i < 20; i++) if (Math.random() < 0.1) n++; return n > 2 })()",
            BINOMIAL_TAIL,
        ),
        ("(() => { let n = 0; while (Math.random() < 0.5) n++; return n % 2 })()", 1 / 3),
        ("(() => { do var t = Math.floor(Math.random() * 4); while (t == x[0] || t == x[1]); return t })()", 0.5),
    ],
)
def test_chances_are_exact(test, chance):
    assert chances(rule(f"return ({test}) ? [3, 3] : [0, 0]"), (1, 2)).get((3, 3), 0) == exactly(chance)


@pytest.mark.parametrize(
    ("body", "before", "message"),
    [
        ("if (x[0] == 1 { return x }", "", r"line 3: \) is missing"),
        ("\nx[0] = = 1; return x", "", "line 4: this is not valid JavaScript"),
        ("\n\nreturn [4, 0]", "", r"line 5: for x = \[0, 0\], algorithm\(x\) can return 4, but .* 0 to 3"),
        ("return [0.5, 0]", "", "line 3: .* can return 0.5"),
        ("if (x[0] < 3) return x", "", r"for x = \[3, 0\], algorithm\(x\) returns nothing; to change nothing"),
        ("return x[0]", "", r"for x = \[0, 0\], algorithm\(x\) does not return an array of two"),
        ("return Math.random < 0.5 ? [0, 0] : x", "", r"not a function; to call it, put \(\) after its name"),
        ("\nreturn [mortalty, 0]", "", "line 4: mortalty is not defined"),
        ("const a = 1; a = 2", "", "line 3: a is a constant"),
        ("\ncalls++; return x", "var calls = 0;", "line 4: a rule has no memory, but this changes calls"),
        ("if (x[0]) seen[0] = 1; return [seen[0], 0]", "var seen = [0];", "line 3: a rule has no memory"),
        ("return x", "var p = Math.random();", r"line 1: Math.random\(\) can be used only"),
        ("return Math.random() < Math.random() ? x : [0, 0]", "", "line 3: two random numbers"),
        ("return [Math.random(), 0]", "", "line 3: a random number cannot be tabulated"),
        ("if (Math.random() < 1e-9 && Math.random() < 1e-9) x[0] = 3; return x", "", "would round to 0"),
        ("while (true) {}", "", "line 3: this takes too long"),
        ("for (;;) Math.random() < 0.5", "", "line 3: .* a loop may never end"),
        ("return algorithm(x)", "", "calls itself without end"),
        ("var a = [0]; for (;;) a = a.concat(a)", "", "line 3: an array holds at most"),
        ("var s = 'a'; for (;;) s += s", "", "line 3: a string has at most"),
        ("return " + "(" * 5000 + "x" + ")" * 5000, "", "nested too deeply"),
        ("require('fs')", "", "line 3: require is not defined"),
        ("fetch('a')", "", "line 3: fetch is not defined"),
        ("x.constructor.constructor('1')()", "", "line 3: a rule cannot use constructor"),
        ("Math.floor.__globals__.a", "", "line 3: Math.floor.__globals__ is not an array or an object"),
        ("import('fs')", "", "line 3: a rule cannot use 'import'"),
    ],
)
def test_what_cannot_be_tabulated_is_refused_with_its_line(body, before, message):
    with pytest.raises(workbench.InputError, match=message):
        tabulate(rule(body, before))


def test_a_variable_that_is_set_before_it_is_read_is_no_memory():
    assert chances(rule("out[0] = x[1]; out[1] = x[0]; return out", "var out = [0, 0];"), (1, 2)) == {(2, 1): 1}


@pytest.mark.parametrize("weights", ["[]", "[0, 0]", "[1, -1]", "[1, 1, 1, 1, 1, 1, 1, 1]", "3", "[0 / 0]"])
def test_faulty_weights_are_refused(weights):
    with pytest.raises(workbench.InputError, match=r"line 1: .*weight"):
        tabulate(f"function proportion() {{ return {weights} }} function algorithm(x) {{ return x }}")


def test_a_file_as_windows_saves_it(tmp_path):
    source = presets(PAIR_RULES)["war"].parameters["rule"]
    (tmp_path / "War.JS").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    assert workbench.new(tmp_path / "War.JS", width=8, height=8).parameters["rule"] == source


def test_labels_are_comments():
    labels = [Label("a #1 <b>", "#112233"), Label("é", "#445566")]
    labelled = with_labels(with_labels(rule("return x"), labels[::-1]), labels)
    assert (labels_of(labelled, 3)[:2], labels_of(labelled, 3)[2].name, labelled.count("// type")) == (
        labels,
        "type 2",
        2,
    )
    assert tabulate(labelled) == tabulate(rule("return x"))


@pytest.mark.parametrize(
    ("test", "chance"),
    [
        ("(Math.random() * 100 | 0) < 5", 0.05),
        ("~~(Math.random() * 1e6) == 0", 1e-6),
        ("Math.floor(Math.random() * 200) % 10 == 3", 0.1),
        ("[0, 0, 1][Math.ceil(3 - Math.random() * 3) - 1]", 1 / 3),
    ],
)
def test_dice_of_many_sides(test, chance):
    assert chances(rule(f"if ({test}) x[0] = 0; return x"), (1, 1)) == exactly({(0, 1): chance, (1, 1): 1 - chance})


def test_a_file_written_as_a_module():
    source = rule("return [P, 0]").replace("function", "export function") + "export const P = 2; module.exports = {P}"
    assert chances(source, (1, 1)) == {(2, 0): 1}


def test_the_numbers_that_can_be_set_from_outside():
    source = rule("var p = 2, q = 0.5; for (var i = 0; i < 1; i++); return x", "var p = 1")
    assert PAIR_RULES.parameters["rule"].numbers(source) == {"p": 1, "q": 0.5}
