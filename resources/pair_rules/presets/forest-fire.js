// A forest fire: trees seed the ground around them, lightning strikes, and fire spreads with the wind.
// type 0: ground #2b2118
// type 1: tree #2f9e4b
// type 2: fire #ffb02e

const [GROUND, TREE, FIRE] = [0, 1, 2];

var growth = 0.002;
var lightning = 0.000003;
var spread = 0.7;
var burnout = 0.1;
var wind = 0;  // From -1, toward the left, to 1, toward the right.

function proportion() {
    return [1, 3, 0];
}

function algorithm(x, place) {
    const [actor, neighbour] = x;
    if (actor == GROUND) {
        const seeds = 1 + place.around[TREE];
        return Math.random() < growth * seeds ? [TREE, neighbour] : x;
    }
    if (actor == TREE) return Math.random() < lightning ? [FIRE, neighbour] : x;
    if (Math.random() < burnout) return [GROUND, neighbour];
    if (neighbour != TREE) return x;
    return Math.random() < spread * (1 + wind * place.dx) ? [FIRE, FIRE] : x;
}
