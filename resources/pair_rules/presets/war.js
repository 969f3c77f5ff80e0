// War: two sides turn enemies into battles, and take over battles and empty ground.
// type 0: empty #000000
// type 1: red #d7301f
// type 2: blue #3a6fe0
// type 3: battle #ffe94d

function proportion() {
    return [0, 1, 1, 0];
}

function algorithm(x) {
    const [actor, neighbour] = x;
    if (actor != 1 && actor != 2) return x;
    const enemy = 3 - actor;
    return [actor, neighbour == enemy ? 3 : actor];
}
