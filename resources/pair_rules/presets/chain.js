// Chain, from the Evolutionary Dynamics Simulator: each type spreads over the one before it.
// type 0: substrate #1f7a4d
// type 1: base #d7301f
// type 2: middle #3a6fe0
// type 3: top #ffb43c

function proportion() {
    return [100, 5, 1000, 1];
}

function algorithm(x) {
    var activity = [0, 1, 1, 1];
    var mortality = [0, 0, 0.05, 0.05];
    var actor = x[0], neighbour = x[1];
    if (Math.random() >= activity[actor]) return x;
    if (neighbour == actor - 1) neighbour = actor;
    if (Math.random() < mortality[actor]) actor = 0;
    return [actor, neighbour];
}
