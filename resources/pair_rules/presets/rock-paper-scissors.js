// Rock, scissors, paper: each type takes over the next, in a circle.
// type 0: rock #d7301f
// type 1: scissors #7fd68a
// type 2: paper #2a52be

function proportion() {
    return [1, 1, 1];
}

function algorithm(x) {
    return x[1] == (x[0] + 1) % 3 ? [x[0], x[0]] : x;
}
