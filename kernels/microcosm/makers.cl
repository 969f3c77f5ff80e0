// Who made each molecule, and when. This is outside the state, and kept only while flows are counted.

static void set_maker(const World *w, uint record, uint group, uint tick) {
    w->makers[record].group = group;
    w->makers[record].tick = tick;
}

// Molecules that are the same in every other way still need one order, or their makers would depend on the device.
// The tick leads, so that the order holds whether or not counting began early enough to know an old molecule's maker.
static bool maker_sorts_before(const World *w, uint one_record, uint other_record) {
    if (!is_counting(w)) return true;
    global const Maker *one = w->makers + one_record, *other = w->makers + other_record;
    return one->tick != other->tick ? one->tick < other->tick : one->group <= other->group;
}
