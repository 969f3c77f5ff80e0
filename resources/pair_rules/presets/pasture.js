// Pasture: cows eat grass, and two equal predators eat cows and fight each other.
// type 0: bare #000000
// type 1: grass #2f9e4b
// type 2: cow #d7301f
// type 3: wolf #4d8dff
// type 4: tiger #ffffff

const BARE = 0, GRASS = 1, COW = 2, WOLF = 3, TIGER = 4;

function proportion() {
    return [40, 40, 16, 2, 2];
}

function withChance(chance, result, x) {
    return Math.random() < chance ? result : x;
}

function algorithm(x) {
    const [actor, neighbour] = x;
    const spreads = [actor, actor], starves = [BARE, neighbour];
    switch (actor) {
        case GRASS:
            return neighbour == BARE ? withChance(0.5, spreads, x) : x;
        case COW:
            return neighbour == GRASS ? withChance(0.5, spreads, x) : withChance(0.05, starves, x);
        case WOLF:
        case TIGER:
            if (neighbour == COW) return withChance(0.5, spreads, x);
            if (neighbour == WOLF + TIGER - actor) return withChance(0.5, [actor, BARE], x);
            return withChance(0.1, starves, x);
    }
    return x;
}
