// Lights the colonies, with one fragment for each sample, for world.glsl to enlarge.
//
// A cell has its lit colour and an opacity of 1. An empty sample is black, with an opacity of NEAR_COLONY if it touches
// a cell. So an interpolated opacity tells both how much is colony and where the dark outline lies.

uniform sampler2D heights;  // the sizes again, but interpolated

float height_at(vec2 at, vec2 offset) { return texture2D(heights, at + offset / patch_size).r; }

bool is_stranger(vec2 at, vec2 offset, float value) {
    float other = texture2D(cells, at + offset / patch_size).r;
    return is_cell(other) && other != value;
}

void main() {
    vec2 at = gl_FragCoord.xy / patch_size;
    float value = texture2D(cells, at).r;

    // Each of these is the mean of four samples.
    float lit_side = height_at(at, vec2(-0.5, -0.5)), far_side = height_at(at, vec2(0.5, 0.5));
    float around = (lit_side + far_side + height_at(at, vec2(0.5, -0.5)) + height_at(at, vec2(-0.5, 0.5))) / 4.0;
    float wide_slope = height_at(at, vec2(1.5, 2.5)) - height_at(at, vec2(-1.5, -2.5));
    float tone = 0.5 * (far_side - lit_side) + 0.36 * wide_slope + 0.6 * (max(around, 0.35) - 0.66);
    tone = clamp(tone, -0.45, 0.34);
    if (CATEGORICAL && (is_stranger(at, vec2(1.0, 0.0), value) || is_stranger(at, vec2(0.0, 1.0), value))) tone = -0.8;

    // Shade deepens a colour as it darkens it, since a pale one would otherwise turn grey.
    vec3 own = cell_colour(value), colour = tone > 0.0 ? toned(own, tone) : mix(own, 0.3 * own * own * own, -tone);
    if (SELECTED && !is_selected(at)) colour = mix(vec3(0.09), colour, dimmed);
    gl_FragColor = is_cell(value) ? vec4(colour, 1.0) : vec4(0.0, 0.0, 0.0, around > 0.0 ? NEAR_COLONY : 0.0);
}
