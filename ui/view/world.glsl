// Draws a whole view in one pass: tiles, cells, the selection and a tool's overlay.
//
// Software OpenGL runs both sides of every `if`, so what is often unused is compiled out: the
// renderer sets DISCS, SELECTED, FOCUS and OVERLAY to true or false.

uniform sampler2D tiles;     // a channel's value for each tile
uniform sampler2D cells;     // a trait's value, or a huge negative number
uniform sampler2D selected;  // 1 on selected cells
uniform sampler2D overlay;   // 1 where a tool will act
uniform sampler2D colours;   // two rows of 256: for tiles, and for cells

uniform vec2 world;   // in tiles
uniform vec2 centre;  // in tiles
uniform vec2 view;    // in pixels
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

float value_at(sampler2D layer, vec2 point) {
    return texture2D(layer, (floor(point) + 0.5) / world).r;  // the textures repeat, as the torus does
}

vec3 colour_of(float step, float row) { return texture2D(colours, vec2((step + 0.5) / 256.0, row)).rgb; }

float step_in(vec2 range, float value) {
    return floor(clamp((value - range.x) / (range.y - range.x), 0.0, 1.0) * 255.0 + 0.5);
}

vec3 with_cell(vec3 colour, vec2 point) {
    float value = show_cells > 0.5 ? value_at(cells, point) : -3e38;
    bool chosen = SELECTED && value_at(selected, point) > 0.5;
    float inside = DISCS ? (0.47 - length(fract(point) - 0.5)) * scale : 1.0;  // pixels from the rim
    if (value > -1e38) {
        vec3 own = colour_of(categorical > 0.5 ? mod(value, 256.0) : step_in(cell_range, value), 0.75);
        if (dim_others > 0.5 && !chosen) own = mix(colour, own, 0.3);
        colour = mix(colour, own, clamp(inside + 0.5, 0.0, 1.0));
    }
    if (chosen && DISCS) colour = mix(colour, vec3(1.0), clamp(1.3 - abs(inside - 0.5), 0.0, 1.0));
    if (chosen && !DISCS && value < -1e38) colour = vec3(1.0);
    return colour;
}

vec3 with_focus_ring(vec3 colour, vec2 point) {
    vec2 offset = mod(point - focus + world / 2.0, world) - world / 2.0;
    float from_ring = abs(length(offset) * scale - max(0.62 * scale + 2.0, 8.0));
    colour = mix(colour, vec3(0.0), clamp(2.6 - from_ring, 0.0, 1.0));
    return mix(colour, vec3(1.0), clamp(1.4 - from_ring, 0.0, 1.0));
}

vec3 with_overlay(vec3 colour, vec2 point) {
    if (value_at(overlay, point) < 0.5) return colour;
    vec2 across = vec2(1.2 / scale, 0.0), down = across.yx;
    float around = value_at(overlay, point - across) * value_at(overlay, point + across) *
                   value_at(overlay, point - down) * value_at(overlay, point + down);
    return mix(colour, vec3(1.0), around < 0.5 ? 0.9 : 0.25);
}

void main() {
    vec2 offset = place * view / scale, point = centre + offset;
    vec3 colour = colour_of(step_in(tile_range, value_at(tiles, point)), 0.25);
    colour = with_cell(colour, point);
    if (FOCUS) colour = with_focus_ring(colour, point);
    if (OVERLAY) colour = with_overlay(colour, point);
    gl_FragColor = vec4(any(greaterThan(abs(offset), world / 2.0)) ? background : colour, 1.0);
}
