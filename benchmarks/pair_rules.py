"""Events a second of each built-in pair rule, here and in a plain sequential loop under Node.js.

Pin it to one core: `POCL_MAX_PTHREAD_COUNT=1 taskset -c 1 python benchmarks/pair_rules.py`.
"""

import subprocess
import time

import workbench
from workbench.models.pair_rules.model import PAIR_RULES
from workbench.runs.scenario import presets

SIDE, SWEEPS = 512, 200

LOOP = """
{
    const side = SIDE, weights = proportion(), total = weights.reduce((sum, weight) => sum + weight);
    const grid = new Uint8Array(side * side).map(() => {
        let rest = Math.random() * total;
        return weights.findIndex(weight => (rest -= weight) < 0);
    });
    const across = [-1, 0, 1, -1, 1, -1, 0, 1], down = [-1, -1, -1, 0, 0, 1, 1, 1], last = side - 1;
    const placedSweep = () => {
        const at = (x, y) => (WALLS && ((x | y) & ~last) ? -1 : (x & last) + (y & last) * side);
        for (let event = 0; event < grid.length; event++) {
            const draw = Math.random() * grid.length * 8 | 0, actor = draw >> 3, x = actor & last, y = actor / side | 0;
            const isDistant = Math.random() < MIXING, around = weights.map(() => 0);
            const dx = isDistant ? 0 : across[draw & 7], dy = isDistant ? 0 : down[draw & 7];
            const partner = isDistant ? Math.random() * grid.length | 0 : at(x + dx, y + dy);
            if (partner < 0) continue;
            for (let way = 0; way < 8 && algorithm.length > 1; way++) {
                const neighbour = at(x + across[way], y + down[way]);
                if (neighbour >= 0) around[grid[neighbour]]++;
            }
            const pair = algorithm([grid[actor], grid[partner]], { dx, dy, around });
            grid[actor] = pair[0];
            grid[partner] = pair[1];
        }
    };
    const plainSweep = () => {
        for (let event = 0; event < grid.length; event++) {
            const draw = Math.random() * grid.length * 8 | 0, actor = draw >> 3, way = draw & 7;
            const neighbour = (actor + across[way] & last) + ((actor / side | 0) + down[way] & last) * side;
            const pair = algorithm([grid[actor], grid[neighbour]]);
            grid[actor] = pair[0];
            grid[neighbour] = pair[1];
        }
    };
    const sweep = WALLS || MIXING || algorithm.length > 1 ? placedSweep : plainSweep;
    sweep();
    const began = performance.now();
    for (let done = 0; done < SWEEPS; done++) sweep();
    console.log((performance.now() - began) / 1000);
}
""".replace("SIDE", str(SIDE)).replace("SWEEPS", str(SWEEPS))

if __name__ == "__main__":
    for name, scenario in presets(PAIR_RULES).items():
        run = workbench.new(scenario, width=SIDE, height=SIDE, sample_every=0).step()
        began = time.perf_counter()
        run.step(SWEEPS)
        ours = time.perf_counter() - began
        walls, mixing = int(bool(scenario.parameters["walls"])), scenario.parameters["mixing"] or 0
        program = f"{scenario.parameters['rule']}\nconst WALLS = {walls}, MIXING = {mixing};{LOOP}"
        theirs = float(subprocess.run(["node"], input=program, text=True, capture_output=True, check=True).stdout)
        rates = (f"{SIDE * SIDE * SWEEPS / seconds / 1e6:.0f}" for seconds in (ours, theirs))
        print(f"{name}: {' against '.join(rates)} million events a second, {theirs / ours:.1f} times")
