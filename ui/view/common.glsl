// What the fragment shaders share.

uniform sampler2D atlas;  // the depth and the tone of each shape, as in atlas.py
uniform float pixel;      // the side of one of the screen's pixels, in tiles

const vec3 OUTLINE = vec3(0.02, 0.025, 0.035);
const vec2 LIGHT = vec2(-0.7071, -0.7071);

// How much of a pixel is covered, if its middle lies this many tiles within an edge.
float covered(float depth) { return clamp(depth / pixel + 0.5, 0.0, 1.0); }

// A tone of -1 is black, and one of 1 is white.
vec3 toned(vec3 colour, float tone) { return mix(colour, vec3(step(0.0, tone)), abs(tone)); }

// The depth and the tone at a point that is given in the shape's own radii.
vec2 shape_at(vec2 square, vec2 point) {
    return texture2D(atlas, (square + 0.5 + point * (0.5 / ATLAS_REACH)) / ATLAS_ACROSS).rg;
}
