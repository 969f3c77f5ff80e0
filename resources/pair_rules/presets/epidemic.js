// An epidemic: someone who is ill either recovers, or may infect the person whom they meet.
// The parameter mixing is the chance that they meet a stranger from anywhere in the world.
// type 0: susceptible #c9ced6
// type 1: ill #d7301f
// type 2: recovered #5b4a8a

const [SUSCEPTIBLE, ILL, RECOVERED] = [0, 1, 2];

var transmission = 0.6;
var recovery = 0.08;
var waning = 0;

function proportion() {
    return [4999, 1, 0];
}

function algorithm(x) {
    const [person, other] = x;
    if (person == RECOVERED && Math.random() < waning) return [SUSCEPTIBLE, other];
    if (person != ILL) return x;
    if (Math.random() < recovery) return [RECOVERED, other];
    return other == SUSCEPTIBLE && Math.random() < transmission ? [ILL, ILL] : x;
}
