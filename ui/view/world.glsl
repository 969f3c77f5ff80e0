// Draws a whole view in one pass: tiles, cells, the selection and a tool's overlay.
//
// Software OpenGL runs both sides of every `if`, so what is often unused is compiled out: the renderer
// sets WRAPS, HEXAGONS, RGB, CLOSE, STEMS, SELECTED, FOCUS and OVERLAY to true or false.

uniform sampler2D tiles;     // a channel's value for each tile
uniform sampler2D cells;     // a trait's value, or a huge negative number
uniform sampler2D stems;     // bits for north, east, south, west and slender
uniform sampler2D selected;  // 1 on selected cells
uniform sampler2D overlay;   // 1 where a tool will act
uniform sampler2D colours;   // two rows of 256: for tiles, and for cells

uniform vec2 world;   // in tiles
uniform vec2 centre;  // in the lattice's lengths
uniform vec2 view;    // in the same, and negative where rows count up
uniform float scale;  // pixels per tile
uniform vec2 tile_range;
uniform vec2 cell_range;
uniform vec2 focus;  // the middle of the inspected tile
uniform vec3 background;

// Switches, 0 or 1.
uniform float show_cells;
uniform float categorical;
uniform float dim_others;

varying vec2 place;  // -0.5 to 0.5 across the view, with y down

const float PITCH = 0.8660254, RADIUS = 0.5773503;  // of hexagons, as in workbench/models/lattices.py

vec2 middle_of(vec2 site) {
    return HEXAGONS ? vec2(site.x * PITCH + RADIUS, site.y + 0.5 + mod(site.x, 2.0) / 2.0) : site + 0.5;
}

vec2 site_of(vec2 point) {
    if (!HEXAGONS) return floor(point);
    float left = floor((point.x - RADIUS) / PITCH), raised = mod(left, 2.0) / 2.0;
    vec2 one = vec2(left, floor(point.y - raised)), other = vec2(left + 1.0, floor(point.y - 0.5 + raised));
    return distance(point, middle_of(one)) <= distance(point, middle_of(other)) ? one : other;
}

float value_at(sampler2D layer, vec2 site) {
    return texture2D(layer, (site + 0.5) / world).r;  // the textures repeat, as a torus does
}

vec3 colour_of(float step, float row) { return texture2D(colours, vec2((step + 0.5) / 256.0, row)).rgb; }

float step_in(vec2 range, float value) {
    return floor(clamp((value - range.x) / (range.y - range.x), 0.0, 1.0) * 255.0 + 0.5);
}

vec3 cell_colour(float value) {
    if (RGB) return mod(floor(value / vec3(65536.0, 256.0, 1.0)), 256.0) / 255.0;
    return colour_of(categorical > 0.5 ? mod(value, 256.0) : step_in(cell_range, value), 0.75);
}

// How far a point lies within its hexagon.
float depth_in_hexagon(vec2 local) { return 0.5 - max(abs(local.y), dot(abs(local), vec2(PITCH, 0.5))); }

float bit(float bits, float worth) { return mod(floor(bits / worth), 2.0); }

// How far a point lies within the stem that leads its way, if there is one.
float depth_in_stem(vec2 local, float bits) {
    bool upright = abs(local.y) > abs(local.x);
    float worth = upright ? (local.y < 0.0 ? 1.0 : 4.0) : (local.x > 0.0 ? 2.0 : 8.0);
    return bit(bits, worth) > 0.5 ? 0.13 - min(abs(local.x), abs(local.y)) : -1.0;
}

vec3 with_cell(vec3 colour, vec2 site, vec2 local) {
    float value = show_cells > 0.5 ? value_at(cells, site) : -3e38;
    bool chosen = SELECTED && value_at(selected, site) > 0.5;
    float bits = STEMS ? floor(value_at(stems, site) * 255.0 + 0.5) : 0.0;
    float radius = STEMS ? (bit(bits, 16.0) > 0.5 ? 0.19 : 0.4) : 0.47;
    float inside =
        CLOSE ? (HEXAGONS ? depth_in_hexagon(local) - 0.03 : radius - length(local)) * scale : 1.0;  // pixels
    if (value > -1e38) {
        vec3 own = cell_colour(value), drawn = colour;
        if (STEMS) {
            drawn = mix(drawn, own * 0.6, clamp(depth_in_stem(local, bits) * scale + 0.5, 0.0, 1.0));
            own *= mix(0.55, 1.0, clamp(inside - 0.6, 0.0, 1.0));  // a rim, for pale cells on pale soil
        }
        drawn = mix(drawn, own, clamp(inside + 0.5, 0.0, 1.0));
        colour = mix(colour, drawn, dim_others > 0.5 && !chosen ? 0.3 : 1.0);
    }
    if (chosen && CLOSE && !STEMS) colour = mix(colour, vec3(1.0), clamp(1.3 - abs(inside - 0.5), 0.0, 1.0));
    if (chosen && !CLOSE && value < -1e38) colour = vec3(1.0);
    return colour;
}

vec3 with_focus_ring(vec3 colour, vec2 point) {
    vec2 offset = WRAPS ? mod(point - focus + world / 2.0, world) - world / 2.0 : point - focus;
    float from_ring = abs(length(offset) * scale - max(0.62 * scale + 2.0, 8.0));
    colour = mix(colour, vec3(0.0), clamp(2.6 - from_ring, 0.0, 1.0));
    return mix(colour, vec3(1.0), clamp(1.4 - from_ring, 0.0, 1.0));
}

float is_overlaid(vec2 point) { return value_at(overlay, site_of(point)); }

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
    vec3 colour = colour_of(step_in(tile_range, value_at(tiles, site)), 0.25);
    if (HEXAGONS && CLOSE) colour *= mix(0.85, 1.0, clamp(depth_in_hexagon(local) * scale, 0.0, 1.0));
    colour = with_cell(colour, site, local);
    if (FOCUS) colour = with_focus_ring(colour, point);
    if (OVERLAY) colour = with_overlay(colour, point);
    bool outside = WRAPS ? any(greaterThan(abs(offset), world / 2.0)) : site != clamp(site, vec2(0.0), world - 1.0);
    gl_FragColor = vec4(outside ? background : colour, 1.0);
}
