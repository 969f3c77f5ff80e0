// Single cells, from nearby. `local` is a point's offset from the middle of its site, and `at` the site's place in the
// maps. Each function draws over the colour of the ground.

uniform sampler2D forms;  // with ARMOUR, spikes and wall; with STEMS, their bits, the shape and where it faces
uniform float insides;    // from 0 to 1, how far cells have turned clear to show what they hold
uniform float shading;    // 1, or 0 for flat cells

const vec3 SPIKE = vec3(1.0, 0.33, 0.3);

// A spike that stands along x, from within the cell to its tip.
float depth_in_spike(vec2 point, float radius, float tip) {
    return (tip - point.x) * 0.07 / max(tip - radius, 0.07) - abs(point.y);
}

// One points at each of the eight neighbours. Those toward the corners have more room.
float depth_in_spikes(vec2 local, float radius, float attack) {
    vec2 folded = vec2(max(abs(local.x), abs(local.y)), min(abs(local.x), abs(local.y)));
    vec2 diagonal = vec2(folded.x + folded.y, folded.x - folded.y) * 0.7071;
    float reach = 0.06 + 0.3 * attack;
    return max(
        depth_in_spike(folded, radius, min(radius + 0.8 * reach, 0.5)),
        depth_in_spike(diagonal, radius, min(radius + reach, 0.69))
    );
}

vec3 with_round_body(vec3 ground, vec3 own, vec2 local, vec2 at, float size, bool chosen) {
    float radius = 0.48 * sqrt(size), out_from = length(local), inside = radius - out_from;
    vec2 armour = ARMOUR ? texture2D(forms, at).rg : vec2(0.0);
    float shadow = clamp(1.0 + inside / min(0.1, 0.52 - radius), 0.0, 1.0);
    vec3 colour = ground * (1.0 - shadow * shadow * clamp(0.9 - 6.0 * pixel, 0.0, 0.7));
    if (ARMOUR) {
        float spikes = armour.r > 0.0 ? depth_in_spikes(local, radius, armour.r) : -1.0;
        colour = mix(colour, OUTLINE, 0.8 * covered(spikes + 0.012) * insides);
        colour = mix(colour, toned(SPIKE, clamp(-2.2 * inside - 0.15, -0.2, 0.5)), covered(spikes));
    }

    float wall = armour.g * min(0.085, 0.24 * radius);
    float edge = smoothstep(0.35, 1.0, out_from / radius), facing = dot(local, LIGHT) / radius;
    vec3 body = toned(own, shading * edge * (0.26 * facing - 0.16));
    if (INSIDES) {
        vec3 clear = mix(ground, OUTLINE, 0.8) * 0.8 + own * (0.2 + edge * edge * (0.3 - 0.12 * facing));
        clear = mix(clear, toned(own, 0.14 * facing), covered(wall + 0.07 * radius - inside));
        clear += own * 0.22 * (1.0 - smoothstep(0.1, 0.4, out_from / radius));
        body = mix(body, mix(clear, own, covered(0.17 * radius - out_from)), insides);
    }
    if (ARMOUR) body = mix(body, toned(own, 0.66 + 0.16 * facing), covered(wall - inside) * min(wall / pixel, 1.0));
    colour = mix(colour, body, covered(inside));
    return chosen ? mix(colour, vec3(1.0), covered(0.7 * pixel - abs(inside + 0.4 * pixel))) : colour;
}

// How far a point lies within its hexagon.
float depth_in_hexagon(vec2 local) { return 0.5 - max(abs(local.y), dot(abs(local), vec2(0.8660254, 0.5))); }

// The rows of hexagons count up the screen, so the light is mirrored.
vec3 with_hexagonal_body(vec3 ground, vec3 own, vec2 local, bool chosen) {
    float inside = depth_in_hexagon(local) - 0.025;
    float bevel = (1.0 - smoothstep(0.0, 0.2, inside)) * (0.42 * dot(local, LIGHT * vec2(1.0, -1.0)) - 0.06);
    vec3 colour = mix(mix(ground, OUTLINE, 0.6), toned(own, shading * bevel), covered(inside));
    return chosen ? mix(colour, vec3(1.0), covered(0.8 * pixel - abs(inside - 0.5 * pixel))) : colour;
}

float bit(float bits, float worth) { return mod(floor(bits / worth), 2.0); }

// How far a point lies within the stem that leads its way, if there is one.
float depth_in_stem(vec2 local, float bits) {
    bool upright = abs(local.y) > abs(local.x);
    float worth = upright ? (local.y < 0.0 ? 1.0 : 4.0) : (local.x > 0.0 ? 2.0 : 8.0);
    return bit(bits, worth) > 0.5 ? 0.1 - min(abs(local.x), abs(local.y)) : -1.0;
}

vec3 with_plant_body(vec3 ground, vec3 own, vec2 local, vec2 at) {
    vec3 form = floor(texture2D(forms, at).rgb * 255.0 + 0.5);
    float stem = depth_in_stem(local, form.r);
    vec3 colour = mix(ground, toned(own, 2.5 * stem - 0.32), covered(stem));

    vec2 shape = vec2((bit(form.r, 16.0) > 0.5 ? 0.38 : 0.8) - 2.0 * length(local), 0.0);
    if (SHAPED) {
        vec2 ahead = vec2(1.0 - abs(form.b - 1.0), 1.0 - abs(form.b - 2.0));  // north, east, south, west
        vec2 square = vec2(mod(form.g + 0.5, ATLAS_ACROSS) - 0.5, floor((form.g + 0.5) / ATLAS_ACROSS));
        shape = shape_at(square, 2.0 * vec2(dot(local, ahead), dot(local, vec2(-ahead.y, ahead.x))));
    }
    // The outline parts a pale cell from pale soil, but must not cut the stem.
    colour = mix(colour, OUTLINE, 0.7 * covered(shape.x / 2.0 + 0.035) * (1.0 - covered(stem)));
    return mix(colour, toned(own, shape.y), covered(shape.x / 2.0));
}
