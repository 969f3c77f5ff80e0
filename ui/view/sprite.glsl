// One shape of the atlas, with a dark outline that parts it from whatever lies behind.

uniform vec2 world;

varying vec4 spot;   // the point in the shape's own radii, and its offset from the view's centre in tiles
varying vec3 shape;  // its square in the atlas, and its radius in tiles
varying vec4 colour;

void main() {
    vec2 found = shape_at(shape.xy, spot.xy);
    // A quarter of a pixel more keeps thin lines from vanishing.
    float depth = found.x * shape.z + 0.25 * pixel, fill = covered(depth);
    float shown = max(fill, 0.75 * covered(depth + min(0.13 * shape.z, 0.007 + 0.5 * pixel)));
    bool outside = WRAPS && any(greaterThan(abs(spot.zw), world / 2.0));
    vec3 inked = mix(OUTLINE, toned(colour.rgb, found.y), fill / max(shown, 0.001));
    gl_FragColor = vec4(inked, outside ? 0.0 : colour.a * shown);
}
