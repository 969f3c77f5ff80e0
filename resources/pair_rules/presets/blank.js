// Change this rule, and press Apply.
// type 0: empty #1b1d21
// type 1: moss #4fb061
var growth = 0.5;  // It shows in Parameters.
const [EMPTY, MOSS] = [0, 1];

// A random pixel, the actor, meets a neighbour.
// Return the two types that they become.
function algorithm(x, place) {
    const [actor, other] = x;
    if (actor == MOSS && other == EMPTY) {
        if (Math.random() < growth) {
            return [MOSS, MOSS];
        }
    }
    // Try it: in a crowd, the actor dies.
    // if (place.around[MOSS] > 5) {
    //     return [EMPTY, other];
    // }
    return x;  // Nothing changes.
}

// place.around[t]: how many of the actor's
//     eight neighbours have the type t.
// place.dx: 1 if the other is to the right,
//     -1 if it is to the left, or else 0.
// place.dy: 1 if it is below, -1 if above.

// How common each type is in a new world.
// For a new type, add a number and press Init.
// Name and colour it under Types.
function proportion() {
    return [999, 1];
}
