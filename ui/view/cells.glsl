// The cells' colours, for the shaders that draw colonies and bodies. Every map holds the samples of one patch.

uniform sampler2D cells;     // a trait's value, or a huge negative number
uniform sampler2D sizes;     // 0 where it is empty, a cell's size, or 1 for a wall
uniform sampler2D selected;  // 1 on selected cells
uniform sampler2D colours;   // two rows of 256: for tiles, and for cells
uniform vec2 patch_size;     // in samples
uniform vec2 cell_range;
uniform float dimmed;  // the opacity of the cells that are not selected

bool is_cell(float value) { return value > -1e38; }

vec3 colour_of(float step, float row) { return texture2D(colours, vec2((step + 0.5) / 256.0, row)).rgb; }

float step_in(vec2 range, float value) {
    return floor(clamp((value - range.x) / (range.y - range.x), 0.0, 1.0) * 255.0 + 0.5);
}

vec3 cell_colour(float value) {
    if (RGB) return mod(floor(value / vec3(65536.0, 256.0, 1.0)), 256.0) / 255.0;
    return colour_of(CATEGORICAL ? mod(value, 256.0) : step_in(cell_range, value), 0.75);
}

bool is_selected(vec2 at) { return SELECTED && texture2D(selected, at).r > 0.5; }
