"""Rules as programmers write them, and the corners where a reader is easily wrong. Node.js says what each means."""

import json
import re
import subprocess

import pytest
from support.javascript.oracle import Program, ask_node, disagreement, table_or_refusal

import workbench
from workbench.models.pair_rules.javascript import forms
from workbench.models.pair_rules.javascript.builtins import LEFT_OUT, global_scope
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.members import has_member
from workbench.models.pair_rules.javascript.syntax import RuleError
from workbench.models.pair_rules.javascript.values import JsObject
from workbench.models.pair_rules.tabulating import tabulate

WEIGHTS = "\nfunction proportion() { return [1, 1, 1]; }"


def files(text):
    """One to a paragraph. One that defines no algorithm is the body of it, from line 2."""
    paragraphs = [paragraph.strip() for paragraph in text.strip().split("\n\n")]
    rules = [one if "algorithm" in one else f"function algorithm(x) {{\n{one}\n}}" for one in paragraphs]
    return [rule if "proportion" in rule else rule + WEIGHTS for rule in rules]


EVERYDAY = files(r"""
const chances = { 1: { 0: 0.5 } };
function algorithm(x) { return Math.random() < (chances[x[0]]?.[x[1]] ?? 0) ? [x[0], x[0]] : x; }

const RULES = [{ from: [1, 0], to: [1, 1], p: 0.5 }, { from: [2, 1], to: [2, 2], p: 1 / 3 }];
function algorithm([a, b]) {
    const rule = RULES.find(({ from: [p, q] }) => p === a && q === b);
    return rule && Math.random() < rule.p ? [...rule.to] : [a, b];
}

const attempts = [];
for (const type of [0, 1, 2]) attempts.push(() => Math.random() < type / 3);
const algorithm = x => (attempts[x[0]]() ? [x[0], x[0]] : x);

const Type = Object.freeze({ EMPTY: 0, PREY: 1, HUNTER: 2 });
const proportion = () => Object.values(Type).map(() => 1);
const algorithm = ([actor, other]) => {
    switch (true) {
        case actor === Type.HUNTER && other === Type.PREY: return [actor, actor];
        case actor > 2: throw new Error(`unknown type ${actor}`);
        default: return [actor, other];
    }
};

const beats = new Map([[0, 1], [1, 2], [2, 0]]), immune = new Set([2]);
function algorithm(x) { return beats.get(x[0]) === x[1] && !immune.has(x[1]) ? [x[0], x[0]] : x; }

const table = new Map();
const on = (pair, ...outcomes) => table.set(pair.join(), outcomes);
on([1, 0], [0.5, [1, 1]], [1 / 3, [0, 0]]);
function algorithm(x) {
    let r = Math.random();
    for (const [p, result] of table.get(`${x}`) ?? []) if ((r -= p) < 0) return result;
    return x;
}

const world = {
    rates: [0, 0.5, 1 / 3],
    spreads(type) { return Math.random() < this.rates[type]; },
    step: function ([a, b]) { return this.spreads(a) ? [a, a] : [a, b]; },
};
function algorithm(x) { return world.step(x); }

class Species {
    static all = [];
    rate = 0.5;
    constructor(id, eats = []) { Object.assign(this, { id, eats }); Species.all.push(this); }
    meets(other) { return this.eats.includes(other.id) && Math.random() < this.rate ? this : other; }
}
new Species(0); new Species(1, [0]); new Species(2, [0, 1]);
function algorithm(x) { const [a, b] = x.map(i => Species.all[i]); return [a.id, a.meets(b).id]; }

function Reaction(a, b, c) { this.input = [a, b]; this.output = c; }
Reaction.prototype.matches = function (x) { return JSON.stringify(x) === JSON.stringify(this.input); };
var reactions = [new Reaction(1, 0, [1, 1])];
function algorithm(x) {
    for (var i = 0; i < reactions.length; i++) if (reactions[i].matches(x)) return reactions[i].output.slice();
    return x;
}

const names = ['rock', 'paper', 'scissors'], wins = { rock: 'scissors', paper: 'rock', scissors: 'paper' };
function algorithm(x) { const [a, b] = x.map(i => names[i]); return wins[a] == b ? [x[0], names.indexOf(a)] : x; }

const rules = Object.fromEntries('10>11 21>22'.split(' ').map(rule => rule.split('>')));
function algorithm(x) { const key = x.join(''); return key in rules ? [...rules[key]].map(Number) : x; }

const shares = { bare: 4, grass: 2, cow: 1 };
function proportion() { return Object.keys(shares).map(name => shares[name]); }
function algorithm(x) {
    for (const [index, [, share]] of Object.entries(shares).entries()) if (share == x[0]) x[1] = index;
    return x;
}

Array.prototype.pick = function () { return this[Math.floor(Math.random() * this.length)]; };
function algorithm(x) { return [x.pick(), [0, 1, 2].pick()]; }

var algorithm = (function () {
    'use strict';
    var swap = 0.5;
    return function (x) { return Math.random() < swap ? x.reverse() : x; };
})();

const { floor, random } = Math
const roll = n => floor(random() * n)
function algorithm (x) {
  const y = [...x]
  ;[y[0], y[1]] = [y[1], roll(3)]
  return y
}
if (typeof module !== 'undefined') module.exports = { algorithm }

export const RATE = 0.5;
export function proportion() { return Array(3).fill(1); }
export default function algorithm(x, rate = RATE) { return Math.random() < rate ? x : [0, 0]; }

const matrix = Array.from({ length: 3 }, (_, a) => Array.from({ length: 3 }, (_, b) => (a > b ? 0.5 : 0)));
function algorithm(x) { if (Math.random() < matrix.at(x[0]).at(x[1])) x.splice(1, 1, x[0]); return x; }

const compose = (...steps) => x => steps.reduce((pair, step) => step(pair), x);
const maybe = (p, step) => pair => (Math.random() < p ? step(pair) : pair);
const algorithm = compose(maybe(0.5, ([a]) => [a, a]), maybe(1 / 6, ([, b]) => [0, b]));

function algorithm(x, unused) { return x.sort((a, b) => b - a); }

function algorithm(x, y) { y = x; y[1] = x[0]; return y; }

return x.sort(() => Math.random() - 0.5);

return [parseInt(Math.random() * 3), Math.abs(parseInt(Math.random() * 6 - 3))];

const types = [0, 1, 2];
for (let i = types.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [types[i], types[j]] = [types[j], types[i]];
}
return types.slice(0, 2);

const y = JSON.parse(JSON.stringify(x)), z = structuredClone(x); y[0] = z[1]; y[1] = z[0]; return y;

const counts = {};
for (const type of x) counts[type] = (counts[type] || 0) + 1;
const [[commonest]] = Object.entries(counts).sort(([, a], [, b]) => b - a);
return [+commonest, parseInt(commonest, 10)];

const options = { rate: 0.5, ...(x[0] == 2 && { rate: 1 }) };
options.target ??= x[0];
return Math.random() < options.rate ? x.with(1, options.target) : x;

search: for (let a = 0; a < 3; a++) for (let b = 0; b < 3; b++) if (a + b > x[0] + x[1]) { x = [a, b]; break search; }
return x;

try { return [Math.max.apply(null, x), Math.min(...x)]; } catch (error) { console.error(error); return x; }

return new Set(x).size == 1 ? x : [[0, 1, 2].find(type => !x.includes(type)), x.at(-1)];

const total = x.reduce((sum, type) => sum + type, 0);
return Number.isInteger(total / 2) ? [Number((total / 4).toFixed(0)), x[1]] : x;
""")

CORNERS = files(r"""
return [new Array(2).map(() => 1)[0] ?? 2, [NaN].includes(NaN) ? 1 : 0];

let s = '1'; s++; return [s, parseInt('10', 2)];

return [parseInt(2e-7), Math.round(0.49999999999999994)];

return ['a\x62' == 'ab' ? 1 : 0, '\n'.length];

const o = { '01': 1, 1: 2 }; return [o['01'], o[1]];

[x[1], x[0]] = x; return x;

function f() { return 1; } { function f() { return 2; } }
{ let g = 0; { function g() {} } x[1] = g; } return [f(), x[1]];

var f = 1; const g = function f() { return typeof f == 'function' ? 2 : 0; }; return [g(), f];

const a = [0, 1, 2]; a.pop(); return [Object.keys(a).length, 2 in a ? 0 : 1];

return [[0].concat({ length: 1 }).length, 1 / Math.round(-0.2) < 0 ? 1 : 0];

return [1 ** Infinity == 1 ? 0 : 1, x.includes ? 1 : 0];

let mark = 0; for (let i = 0; i < 2; i++) if (!i) mark = Math.random() < 0.5 ? 1 : '1.0'; return [+(mark === 1), 0];

let o = {};
for (let i = 0; i < 2; i++) if (Math.random() < 0.5) o.a = o.b = 1; else o.b = o.a = 1;
return [Object.keys(o)[0] == 'a' ? 1 : 0, 0];

const made = []; for (let i = 0; i < 2; i++) made.push(function () { return i; }); return made.map(f => f());

var out = []; function algorithm(x) { out.length = 0; out.push(x[1], x[0]); return out; }

var out = []; function algorithm(x) { out[0] = x[1]; out[1] = x[0]; return out; }
""")

REFUSED = [
    ("function algorithm(x, place, dir) {\nif (dir) x.reverse(); return x }", 1, "given only the pair.* dir would be"),
    ("function algorithm(x, dir) {\nif (dir == 1) x.reverse(); return x }", 2, "is the place, not a number"),
    ("function algorithm([a, b,\ndir]) { return dir ? [b, a] : [a, b] }", 2, "so dir would get nothing"),
    ("function algorithm(x, ...dir) { return dir[0] ? [0, 0] : x }", 1, "so ...dir would get nothing"),
    ("const algorithm = (a,\nb) => [b, a]", 1, "can return an object"),
    ("function algorithm(x, place, { dx }) { return x }", 1, r"its parameter \{ dx \}"),
    ("function algorithm(x) { return x }\nfunction proportion(n) { return [1, n || 1] }", 2, "is given nothing"),
    ("return arguments[1] ? [0, 0] : x", 2, "cannot use `arguments`"),
    ("return this.dir ? [0, 0] : x", 2, "only in an object's method"),
    ("const a = 1; {\nx[0] = a; const a = 2 } return x", 3, "a is used before its declaration"),
    ("'use strict';\ny = x; return y", 3, "y must be declared"),
    ("let a = 1;\nlet a = 2; return x", 1, "a is declared twice"),
    ("Object.freeze(x); x[2] = 1; return x", 2, "frozen"),
    ("Math.PI = 3; return x", 2, "PI is a constant"),
    ("return typeof Date == 'undefined' ? x : [0, 0]", 2, "cannot use Date"),
    ("return {}.toString ? x : [0, 0]", 2, "cannot use Object.prototype.toString"),
    ("return [{ __proto__: { a: 1 } }.a ?? 0, 0]", 2, "__proto__"),
    ("return [{ get a() { return 1 } }.a ? 1 : 0, 0]", 2, "cannot use 'get a"),
    ("return [{ async a() { return 0 } }.a() ? 1 : 0, 0]", 2, "cannot use 'async a"),
    ("return f() ? x : [0, 0]\nfunction* f() {}", 3, r"cannot use 'function\* f"),
    ("return (async () => 0)() ? x : [0, 0]", 2, "cannot use 'async"),
    ("for await (const a of x); return x", 2, "cannot use 'for await"),
    ("for (var a = 1 in []); return [a, 0]", 2, "cannot use 'for"),
    ("class A {} class B extends A {} return x", 2, "cannot use 'extends A'"),
    ("class A { #a = 1 } return x", 2, "cannot use '#a'"),
    ("class A { static { x[0] = 1 } } return x", 2, "cannot use 'static"),
    ("return String`a` ? x : [0, 0]", 2, "cannot use '`a`'"),
    ("return [010 % 3, 0]", 2, "cannot use '010'"),
    (r"return ['\1'.length, 0]", 2, "cannot use"),
    (r"var \u0061 = 1, a = 2; return [\u0061, 0]", 2, "not a name"),
    ("try { throw 1 } catch { x[0] = 0 } return x", 2, "cannot use 'throw 1'"),
    ("try { null.a } catch { x[0] = 0 } return x", 2, "null is not an array or an object"),
    ("return [-2 ** 2 < 0 ? 1 : 0, 0]", 2, "needs parentheses"),
    ("return [null ?? 0 || 1, 0]", 2, "needs parentheses"),
    ("if (x[0] == 1 && x[1] = 0) x[0] = 0; return x", 2, "is == meant"),
    ("return\n[0, 0]", 2, "would end this statement at the end of the line"),
    ("let a = 0; a++\n[1].map(Number); return x", 2, "a semicolon"),
    ("class A { static\na = 1 } return [A.a ?? 0, 0]", 2, "static must be on the line"),
    ("break; return x", 2, "break is out of place"),
    ("return [].reduce((a, b) => a + b) ?? x", 2, "an empty array"),
    ("return [1 / Math.trunc(Math.random() - 0.5) < 0 ? 1 : 0, 0]", 2, "tells 0 from -0"),
    ("return [parseInt(Math.random() * 1e-6) ? 1 : 0, 0]", 2, "cannot be tabulated"),
    ("var a = []; function algorithm(x) {\na[x[0]] = 0; return [a.length - 1, 0] }", 2, "no memory"),
    ("var o = {}; function algorithm(x) {\no[x[0]] = 0; return [Object.keys(o).length - 1, 0] }", 2, "no memory"),
    ("var s = new Set(); function algorithm(x) {\ns.add(x[0]); return [s.size - 1, 0] }", 2, "no memory"),
    ("var i = [1].values(); function algorithm(x) {\nreturn [i.next().value ?? 0, 0] }", 2, "no memory"),
    ("var a = [0, 1]; function algorithm(x) {\nreturn a.sort(() => -1).slice() }", 2, "no memory"),
]


@pytest.fixture(scope="module")
def answers():
    return dict(zip(EVERYDAY + CORNERS, ask_node(list(map(Program, EVERYDAY + CORNERS))), strict=True))


@pytest.mark.parametrize("source", EVERYDAY + CORNERS, ids=range(len(EVERYDAY + CORNERS)))
def test_it_runs_as_it_does_in_node(source, answers):
    assert disagreement(tabulate(source), answers[source]) is None


@pytest.mark.parametrize(("source", "line", "problem"), REFUSED)
def test_what_would_be_misread_is_refused_with_its_line(source, line, problem):
    refusal = table_or_refusal(*files(source))
    assert isinstance(refusal, RuleError)
    assert (refusal.line, bool(re.search(problem, str(refusal)))) == (line, True), refusal


def test_each_turn_of_a_let_loop_has_its_own_variable():
    looped = """const attempts = [];
        for (let type = 0; type < 3; type++) attempts.push(() => Math.random() < type / 4);
        function algorithm(x) { return attempts[x[0]]() ? [x[0], x[0]] : x; }"""
    plain = "function algorithm(x) { return Math.random() < x[0] / 4 ? [x[0], x[0]] : x; }"
    shares = workbench.new(model="pair-rules", rule=looped + WEIGHTS, width=64, height=64).step(50).statistics()
    assert tabulate(looped + WEIGHTS) == tabulate(plain + WEIGHTS)
    assert [round(shares[f"share_{type}"], 2) for type in range(3)] == [0, 0, 1]


@pytest.mark.parametrize(
    ("kind", "token", "source"),
    [
        ("optional_chain", None, "return x?.slice()"),
        ("field_definition", "static", "class A { static a = 1 } return x"),
        ("for_in_statement", "of", "for (const a of x); return x"),
    ],
)
def test_a_child_or_a_token_that_is_not_listed_as_implemented_is_refused(kind, token, source, monkeypatch):
    (rule,) = files(source)
    assert not isinstance(table_or_refusal(rule), RuleError)
    if token:
        monkeypatch.setitem(forms.TOKENS, kind, forms.TOKENS[kind] - {token})
    else:
        monkeypatch.delitem(forms.TOKENS, kind)
    assert "line 2: a rule cannot use" in str(table_or_refusal(rule))


def test_no_built_in_of_node_passes_for_undefined():
    script = """
        const holder = path => path == "Iterator.prototype" ? Object.getPrototypeOf([].values()) : eval(path || "this");
        const list = `(paths => JSON.stringify(paths.map(path => Object.getOwnPropertyNames((${holder})(path)))))`;
        console.log(require("vm").runInNewContext(`${list}(${process.argv[1]})`));"""
    paths = [*LEFT_OUT, "Set", "Boolean"]
    listed = json.loads(subprocess.run(["node", "-e", script, json.dumps(paths)], capture_output=True).stdout)
    machine = Machine()
    scope = global_scope(machine)
    for path, names in zip(paths, listed, strict=True):
        owner, is_prototype, _ = path.partition(".prototype")
        holder = machine.prototypes[owner] if is_prototype else scope.get(owner, scope)
        assert isinstance(holder, JsObject)
        assert (path, [name for name in names if not has_member(machine, holder, name)]) == (path, [])
