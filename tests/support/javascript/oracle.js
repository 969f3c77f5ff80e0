// Reads a JSON list of {source, sides, places} and writes, for each, the chances that Node.js gives every pair in
// every one of those places.
// All calls of one rule share its globals, as in the original simulator, so a rule with a memory shows it.
const fs = require("fs");
const vm = require("vm");

const MOST_CALLS = 10000; // for each pair
const MOST_DRAWS = 16;
const SAMPLES = 2000;
const NEEDS_A_DRAW = {};

// This runs in the rule's own context. Node.js 18 lacks the three array methods.
function prepare(clone) {
    const lacking = {
        toSorted(compare) { return [...this].sort(compare); },
        toReversed() { return [...this].reverse(); },
        with(index, value) {
            const copy = [...this], place = Math.trunc(index) || 0;
            if (place < -copy.length || place >= copy.length) throw new RangeError("no such item");
            copy[place < 0 ? copy.length + place : place] = value;
            return copy;
        },
    };
    for (const [name, value] of Object.entries(lacking))
        if (!(name in [])) Object.defineProperty(Array.prototype, name, { value });
    const adopted = value => {
        if (value && typeof value == "object" && !(value instanceof Object)) {
            Object.setPrototypeOf(value, Array.isArray(value) ? Array.prototype : Object.prototype);
            Object.values(value).forEach(adopted);
        }
        return value;
    };
    const shown = (value, depth) => {
        if (typeof value == "function") return "function";
        if (typeof value == "string") return `'${value}'`;
        if (value === null || typeof value != "object") return Object.is(value, -0) ? "-0" : String(value);
        if (depth == 3) return "deep";
        const members = Object.keys(value).map(key => `${key}:${shown(value[key], depth + 1)}`);
        return `${Array.isArray(value) ? value.length : ""}{${members.join()}}`;
    };
    globalThis.fingerprint = (sum, value) =>
        shown(value, 0).split("").reduce((total, letter) => (total * 31 + letter.charCodeAt(0)) % 1000003, sum);
    globalThis.structuredClone = value => adopted(clone(value));
    globalThis.module = { exports: {} };
    return (random) => {
        Math.random = random;
        let found;
        const call = (a, b, place) =>
            (found ??= algorithm)([a, b], ...(place ? [{ ...place, around: [...place.around] }] : []));
        return { proportion: () => proportion(), call };
    };
}

// Every draw is a die: exact for a rule that cuts draws only at multiples of 1 / sides.
function byDice(run, sides) {
    const chances = {};
    const waiting = [[]];
    let unexplored = 0;
    for (let next = 0; next < waiting.length; next++) {
        const draws = waiting[next], chance = sides ** -draws.length;
        if (next > MOST_CALLS || draws.length > MOST_DRAWS) {
            unexplored += chance;
            continue;
        }
        const result = run(draws);
        if (result !== NEEDS_A_DRAW) chances[result] = (chances[result] || 0) + chance;
        else for (let side = 0; side < sides; side++) waiting.push([...draws, (side + 0.5) / sides]);
    }
    return { chances, unexplored };
}

// For a rule with one draw: finds where the result changes between samples.
function byBisection(run) {
    const chances = {};
    const measure = (low, first, high, last) => {
        if (first === last || high - low < 1e-15) return void (chances[first] = (chances[first] || 0) + high - low);
        const middle = (low + high) / 2, result = run([middle]);
        measure(low, first, middle, result);
        measure(middle, result, high, last);
    };
    const points = Array.from({ length: SAMPLES + 1 }, (_, i) => Math.min(1 - 1e-13, i / SAMPLES + 1e-13));
    const results = points.map(point => run([point]));
    for (let i = 0; i < SAMPLES; i++) measure(points[i], results[i], points[i + 1], results[i + 1]);
    return { chances, unexplored: 0 };
}

function tabulate({ source, sides, places }) {
    const context = vm.createContext({});
    let draws = [], taken = 0, wantedMore = false;
    const rule = vm.runInContext(`(${prepare})`, context)(structuredClone)(() => {
        if (taken < draws.length) return draws[taken++];
        wantedMore = true;
        return (++taken * 0.618034) % 1; // any numbers will do that let the call end
    });
    // These are quicker to reach as constants than through the context's global object.
    vm.runInContext("const { Math, Object, Array } = globalThis", context);
    // A module is a strict script whose exports nothing uses.
    const script = source.replace(/^export( default)? /gm, "");
    vm.runInContext(script == source ? source : `"use strict";${script}`, context, { timeout: 2000 });
    const weights = rule.proportion();
    const runFor = (a, b, place) => given => {
        [draws, taken, wantedMore] = [given, 0, false];
        const pair = rule.call(a, b, place);
        if (wantedMore) return NEEDS_A_DRAW;
        if (pair.length != 2 || ![0, 1].every(i => typeof pair[i] == "number" && pair[i] in weights))
            throw new Error(`it returns ${pair}`);
        return pair.join();
    };
    const pairs = weights.flatMap((_, a) => weights.flatMap((_, b) => places.map(place => [a, b, place])));
    const chancesOf = ([a, b, place]) => {
        const run = runFor(a, b, place);
        return { pair: [a, b], place, ...(sides ? byDice(run, sides) : byBisection(run)) };
    };
    context.everyPairTwice = () => [...pairs, ...[...pairs].reverse()].map(chancesOf);
    return { weights, pairs: vm.runInContext("everyPairTwice()", context, { timeout: 60000 }) };
}

const answers = JSON.parse(fs.readFileSync(0, "utf8")).map(rule => {
    try {
        return tabulate(rule);
    } catch (error) {
        return { error: String(error) };
    }
});
process.stdout.write(JSON.stringify(answers));
