// Change this rule, and press Apply.
// Name and colour each type like this:
// type 0: empty #1b1d21
// type 1: moss #4fb061
const EMPTY = 0, MOSS = 1;

// Such numbers appear in Parameters.
var growth = 0.5;

// Each type's weight in a new world.
// For a new type, add one and press Init.
function proportion() {
    return [999, 1];
}

// A random pixel meets a neighbour.
// Return what the two become.
//   x[0], x[1]: the types of the two
//   place.dx: 1 if it is to the right
//   place.dy: 1 if it is below
//   place.around[t]: how many of the
//     actor's 8 neighbours have type t
function algorithm(x, place) {
    const [actor, other] = x;
    if (actor == MOSS && other == EMPTY) {
        if (Math.random() < growth) {
            return [MOSS, MOSS];
        }
    }
    // Try it: crowded moss dies.
    // if (place.around[MOSS] > 5) {
    //     return [EMPTY, other];
    // }
    return x;  // Nothing changes.
}
