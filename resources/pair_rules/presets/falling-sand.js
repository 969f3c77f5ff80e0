// Falling sand: what is heavier changes places with what is lighter below it. It needs walls, for a floor.
// type 0: air #14171f
// type 1: water #3a7fe0
// type 2: sand #e8c170
// type 3: stone #8a8f98
// type 4: spout #ff6b57

// The three that move are numbered by their weight.
const [AIR, WATER, SAND, STONE, SPOUT] = [0, 1, 2, 3, 4];

var pouring = 1;

function proportion() {
    return [8000, 1500, 500, 0, 8];
}

function algorithm(x, place) {
    const [actor, neighbour] = x;
    const swapped = [neighbour, actor];
    if (actor == SPOUT && neighbour < SAND && place.dy == 1) {
        return Math.random() < pouring ? [SPOUT, SAND] : x;
    }
    if (actor > SAND || neighbour > SAND || actor == neighbour) return x;
    if (place.dy == 0) {
        // Only water flows sideways.
        return actor != SAND && neighbour != SAND ? swapped : x;
    }
    const [upper, lower] = place.dy == 1 ? x : swapped;
    if (upper < lower) return x;
    // In open air a grain of sand falls straight. Among other grains it also slides.
    return upper == WATER || place.dx == 0 || place.around[SAND] > 2 ? swapped : x;
}
