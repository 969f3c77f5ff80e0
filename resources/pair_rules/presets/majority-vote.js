// A majority vote: each pixel takes the opinion of most of its eight neighbours, but now and then the other one.
// type 0: no #2f6fd0
// type 1: yes #f2b134

const [NO, YES] = [0, 1];

var noise = 0.02;

function proportion() {
    return [1, 1];
}

function algorithm(x, place) {
    const lead = place.around[YES] - place.around[NO];
    const chanceOfYes = lead > 0 ? 1 - noise : lead < 0 ? noise : 0.5;
    return [Math.random() < chanceOfYes ? YES : NO, x[1]];
}
