// The contact process: an active pixel either dies or infects. It is critical at a mortality of 0.409.
// type 0: empty #000000
// type 1: active #ffffff

var mortality = 0.38;

function proportion() {
    return [0, 1];
}

function algorithm(x) {
    if (x[0] == 0) return x;
    return Math.random() < mortality ? [0, x[1]] : [1, 1];
}
