// Draws a whole view in one pass: tiles, walls, cells, the selection and a tool's overlay.
//
// Software OpenGL runs both sides of every `if`, so what is often unused is compiled out: renderer.py defines each
// name in capitals as true or false.

uniform sampler2D tiles;     // a channel's value for each sample
uniform sampler2D colonies;  // what colonies.glsl made
uniform sampler2D overlay;   // for each site of the world, 1 where a tool will act

uniform vec2 world;   // in tiles
uniform vec2 centre;  // in the lattice's lengths
uniform vec2 view;    // in the same, and negative where rows count up
uniform float scale;  // the view's pixels per tile, which may be larger than the screen's
uniform vec2 patch_first;
uniform vec2 patch_period;
uniform float patch_stride;
uniform vec2 tile_range;
uniform vec2 focus;  // the middle of the inspected tile
uniform vec3 background;
uniform float nearness;  // from 0 to 1, how far single bodies have replaced the look from afar
uniform float lines;     // the strength of the grid

varying vec2 place;  // -0.5 to 0.5 across the view, with y down

const float PITCH = 0.8660254, RADIUS = 0.5773503;  // of hexagons, as in workbench/sdk/lattices.py
const vec3 WALL = vec3(0.49, 0.51, 0.55);

vec2 middle_of(vec2 site) {
    return HEXAGONS ? vec2(site.x * PITCH + RADIUS, site.y + 0.5 + mod(site.x, 2.0) / 2.0) : site + 0.5;
}

vec2 site_of(vec2 point) {
    if (!HEXAGONS) return floor(point);
    float left = floor((point.x - RADIUS) / PITCH), raised = mod(left, 2.0) / 2.0;
    vec2 one = vec2(left, floor(point.y - raised)), other = vec2(left + 1.0, floor(point.y - 0.5 + raised));
    return distance(point, middle_of(one)) <= distance(point, middle_of(other)) ? one : other;
}

// Where a site's middle lies in the patch's maps: from 0 to 1, or beyond if the patch does not hold it.
vec2 in_maps(vec2 site) { return mod(mod(site + 0.5, world) / patch_stride - patch_first, patch_period) / patch_size; }

vec3 ground_at(vec2 at, vec2 local) {
    // A smooth field still has each tile's own colour in its middle.
    vec2 blend = SMOOTH ? sign(local) * max(abs(local) - 0.1, 0.0) * 1.25 : vec2(0.0);
    vec3 colour = colour_of(step_in(tile_range, texture2D(tiles, at + blend / patch_stride / patch_size).r), 0.25);
    if (HEXAGONS && NEAR) colour *= 1.0 - 0.15 * nearness * (1.0 - covered(depth_in_hexagon(local) - 0.5 * pixel));
    if (GRID) {
        float on_line = covered(max(abs(local.x), abs(local.y)) - 0.5 + 0.5 * pixel);
        colour = mix(colour, vec3(dot(colour, vec3(1.0)) > 0.9 ? 0.0 : 1.0), 0.2 * lines * on_line);
    }
    return colour;
}

vec3 wall_at(vec2 local) {
    if (!NEAR) return WALL;
    vec2 brick = vec2(fract(local.x + (local.y > 0.0 ? 0.25 : 0.75)), fract(2.0 * local.y));
    float from_mortar = min(0.5 - abs(brick.x - 0.5), (0.5 - abs(brick.y - 0.5)) / 2.0);
    return toned(WALL, nearness * (0.1 - 0.2 * brick.y - 0.4 * covered(0.025 - from_mortar)));
}

// From afar: a colony has a dark outline and a pale rim, of which one stands out on any ground. From nearby, only its
// shade is left, under the single bodies.
vec3 with_colony(vec3 ground, vec2 at, vec2 local) {
    vec4 seen = texture2D(colonies, at + local / patch_stride / patch_size);
    float share = max(seen.a - NEAR_COLONY, 0.0) / (1.0 - NEAR_COLONY);
    vec3 between_cells = (0.3 + min(2.0 * pixel, 0.4)) * max(2.0 * share - 1.0, 0.0) * seen.rgb;
    vec3 nearby = mix(ground * (1.0 - min(1.6 * share, 0.78)) + between_cells, ground, insides);
    if (!FAR) return nearby;
    vec3 own = seen.rgb / max(share, 0.02);
    float rim = clamp(2.7 - 2.85 * share, 0.0, 1.0) * max(own.r, max(own.g, own.b));
    float within = clamp((share - 0.4) * max(patch_stride / pixel * 0.8, 1.6) + 0.5, 0.0, 1.0);
    vec3 shaded = mix(ground, OUTLINE, 0.72 * smoothstep(0.15 * NEAR_COLONY, 1.1 * NEAR_COLONY, seen.a));
    vec3 afar = mix(shaded, mix(own, vec3(1.0), 0.3 * rim), within);
    return NEAR ? mix(afar, nearby, nearness) : afar;
}

vec3 with_cell(vec3 ground, vec2 at, vec2 local, float size) {
    vec3 colour = COLONIES ? with_colony(ground, at, local) : ground;
    if (COLONIES && !NEAR) return colour;
    float value = texture2D(cells, at).r;
    bool chosen = is_selected(at);
    vec3 own = cell_colour(value), drawn = own;
    if (NEAR) {
        if (HEXAGONS) drawn = with_hexagonal_body(colour, own, local, chosen);
        else if (STEMS) drawn = with_plant_body(colour, own, local, at);
        else drawn = with_round_body(colour, own, local, at, size, chosen);
        if (FAR) drawn = mix(COLONIES ? colour : own, drawn, nearness);
    }
    return is_cell(value) ? mix(colour, drawn, SELECTED && !chosen ? dimmed : 1.0) : colour;
}

// Four arcs, so that it is not taken for a mark.
vec3 with_focus_ring(vec3 colour, vec2 point) {
    vec2 offset = WRAPS ? mod(point - focus + world / 2.0, world) - world / 2.0 : point - focus;
    float radius = max(0.62 * scale + 2.0, 9.0);
    float in_gap = 0.3 * radius - min(abs(offset.x), abs(offset.y)) * scale;
    float from_arc = max(abs(length(offset) * scale - radius), in_gap + 1.0);
    colour = mix(colour, vec3(0.0), clamp(3.0 - from_arc, 0.0, 1.0));
    return mix(colour, vec3(1.0), clamp(1.7 - from_arc, 0.0, 1.0));
}

float is_overlaid(vec2 point) { return texture2D(overlay, (site_of(point) + 0.5) / world).r; }

vec3 with_overlay(vec3 colour, vec2 point) {
    if (is_overlaid(point) < 0.5) return colour;
    vec2 across = vec2(1.2 / scale, 0.0), down = across.yx;
    float around = is_overlaid(point - across) * is_overlaid(point + across) * is_overlaid(point - down) *
                   is_overlaid(point + down);
    vec3 ink = vec3(dot(colour, vec3(1.0)) > 2.3 ? 0.0 : 1.0);
    return mix(colour, ink, around < 0.5 ? 0.9 : 0.25);
}

void main() {
    vec2 offset = place * view, point = centre + offset, site = site_of(point), local = point - middle_of(site);
    vec2 at = in_maps(site);
    bool outside = WRAPS ? any(greaterThan(abs(offset), world / 2.0)) : site != clamp(site, vec2(0.0), world - 1.0);
    if (!outside && max(at.x, at.y) >= 1.0) discard;
    float size = SIZES ? texture2D(sizes, at).r : 0.96;
    vec3 colour = ground_at(at, local);
    if (CELLS) colour = with_cell(colour, at, local, max(size, 0.01));
    else if (is_selected(at)) colour = mix(colour, vec3(1.0), NEAR ? covered(pixel - abs(length(local) - 0.44)) : 1.0);
    if (WALLS && size > 0.999) colour = wall_at(local);
    if (FOCUS) colour = with_focus_ring(colour, point);
    if (OVERLAY) colour = with_overlay(colour, point);
    gl_FragColor = vec4(outside ? background : colour, 1.0);
}
