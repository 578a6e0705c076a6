// The viewport's shaders. Light is linear until `encoded`, and depths run from 1, the nearest, to 0.

struct Globals {
    eye: vec3f, near: f32,
    right: vec3f, zoom_x: f32,
    up: vec3f, zoom_y: f32,
    back: vec3f, distance: f32,
    light: vec3f, shadow_size: f32,
    // The centre and the reach of each shadow map: a fine one round the subject, and a coarse one for the rest.
    shadows: array<vec4f, 2>,
    screen: vec2f, density: f32, size: f32,
    grid: f32, cutaway: f32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(1) @binding(0) var base_color: texture_2d<f32>;
@group(1) @binding(1) var base_sampler: sampler;
@group(2) @binding(0) var shadow_map: texture_depth_2d_array;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

// Which shadow map is being drawn.
override LAYER: u32 = 0u;

const SUN = vec3f(0.66, 0.61, 0.53);
const SKY_LIGHT = vec3f(0.36, 0.40, 0.47);
const GROUND_LIGHT = vec3f(0.22, 0.21, 0.21);
// A light at the camera, which keeps the form of faces that the sun misses.
const FILL = 0.2;
// What hides the sun hides some of the sky too. Without this, a tread in shadow is as bright as its riser.
const SHADE = 0.72;
// Depths in a shadow map, for each of its reaches towards the sun.
const SHADOW_DEPTH = 0.02;
// Scenery is darker than its own colour, so that characters and overlays stand out from it.
const SCENERY = 0.72;

fn encoded(color: vec3f) -> vec3f {
    let safe = saturate(color);
    return select(1.055 * pow(safe, vec3f(1.0 / 2.4)) - 0.055, 12.92 * safe, safe < vec3f(0.0031308));
}

fn backdrop(pixel: vec2f) -> vec3f {
    return mix(vec3f(0.25, 0.33, 0.45), vec3f(0.46, 0.51, 0.57), saturate(2.2 * pixel.y / globals.screen.y));
}

fn project(point: vec3f) -> vec4f {
    let offset = point - globals.eye;
    let across = vec2f(dot(offset, globals.right) * globals.zoom_x, dot(offset, globals.up) * globals.zoom_y);
    return vec4f(across, globals.near, -dot(offset, globals.back));
}

// A direction, in the axes of the shadow maps.
fn turned_to_sun(vector: vec3f) -> vec3f {
    let across = normalize(cross(globals.light, vec3f(0.0, 0.0, 1.0)));
    return vec3f(dot(vector, across), dot(vector, cross(globals.light, across)), dot(vector, globals.light));
}

fn seen_from_sun(point: vec3f, layer: u32) -> vec3f {
    let offset = turned_to_sun(point - globals.shadows[layer].xyz) / globals.shadows[layer].w;
    return vec3f(offset.xy, 0.5 + SHADOW_DEPTH * offset.z);
}

@vertex
fn sky_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn sky_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(encoded(backdrop(pixel.xy)), 1.0);
}

struct Corner {
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) place: vec2f,
    @location(3) color: vec4f,
    // Whether it has normals, and whether it is scenery.
    @location(4) flags: vec2f,
}

struct Caster {
    @builtin(position) position: vec4f,
    @location(0) above_cutaway: f32,
    @location(1) offset: vec3f,
}

@vertex
fn shadow_vertex(corner: Corner) -> Caster {
    let above = select(-1.0, max(corner.point.y - globals.cutaway, -1e9), corner.flags.y > 0.5);
    return Caster(vec4f(seen_from_sun(corner.point, LAYER), 1.0), above, corner.point - globals.eye);
}

@fragment
fn shadow_fragment(caster: Caster) {
    // Roofs let the sun in, but walls keep the whole of their shadows.
    let face = normalize(cross(dpdy(caster.offset), dpdx(caster.offset)));
    if caster.above_cutaway > 0.0 && abs(face.y) > 0.3 {
        discard;
    }
}

struct Surface {
    @builtin(position) position: vec4f,
    // From the eye, where numbers are small enough to take differences of.
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) place: vec2f,
    @location(3) @interpolate(flat) color: vec4f,
    @location(4) @interpolate(flat) flags: vec2f,
}

@vertex
fn surface_vertex(corner: Corner) -> Surface {
    return Surface(project(corner.point), corner.point - globals.eye, corner.normal, corner.place, corner.color, corner.flags);
}

// How much of the sun one map lets through to a point, and how far inside that map the point is, from 0 to 1.
fn sunlight_in(layer: u32, point: vec3f, face: vec3f, normal: vec3f) -> vec2f {
    let texel = 2.0 / globals.shadow_size;
    // A smooth surface bulges over its flat faces, and they must not shade it.
    let bulge = 0.15 * globals.size * length(cross(face, normal)) * (1.0 - saturate(dot(face, globals.light)));
    let slant = turned_to_sun(face);
    let lift = (0.2 + 1.4 * length(slant.xy)) * texel * globals.shadows[layer].w;
    let seen = seen_from_sun(point + face * lift + globals.light * bulge, layer);
    // Each tap is on the plane of the face, which so cannot shade itself.
    let slope = -slant.xy / max(slant.z, 0.1);
    var lit = 0.0;
    for (var tap = 0u; tap < 9u; tap++) {
        let aside = (vec2f(f32(tap % 3u), f32(tap / 3u)) - 1.0) * texel;
        let place = vec2f(0.5, -0.5) * (seen.xy + aside) + 0.5;
        let depth = seen.z + SHADOW_DEPTH * max(dot(slope, aside), 0.0);
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, place, layer, depth);
    }
    return vec2f(lit / 9.0, 1.0 - smoothstep(0.85, 0.98, length(seen.xy)));
}

fn sunlight(point: vec3f, face: vec3f, normal: vec3f) -> f32 {
    let fine = sunlight_in(0u, point, face, normal);
    if fine.y == 1.0 {
        return fine.x;
    }
    let coarse = sunlight_in(1u, point, face, normal);
    return mix(mix(1.0, coarse.x, coarse.y), fine.x, fine.y);
}

// How much of a pixel a grid line covers. The lines fade before they crowd.
fn grid(cells: vec2f) -> f32 {
    let pixel = max(fwidth(cells), vec2f(1e-6));
    let lines = 1.0 - saturate(abs(fract(cells + 0.5) - 0.5) / (pixel * globals.density));
    return max(lines.x, lines.y) * (1.0 - smoothstep(0.05, 0.3, max(pixel.x, pixel.y)));
}

// Whether scenery stands between the camera and its subject.
fn is_in_the_way(point: vec3f, depth: f32) -> bool {
    let seen = project(point);
    let from_middle = length(seen.xy / vec2f(globals.zoom_x, globals.zoom_y)) * globals.distance / depth;
    return point.y > globals.cutaway && depth < globals.distance - 0.4 * globals.size && from_middle < 0.8 * globals.size;
}

@fragment
fn surface_fragment(surface: Surface) -> @location(0) vec4f {
    let point = surface.offset + globals.eye;
    let depth = -dot(surface.offset, globals.back);
    let face = normalize(cross(dpdy(surface.offset), dpdx(surface.offset)));
    let has_normal = surface.flags.x > 0.5 && dot(surface.normal, surface.normal) > 1e-8;
    let normal = select(face, normalize(faceForward(surface.normal, -face, surface.normal)), has_normal);
    let lines = max(grid(point.xz / globals.grid) * 0.14, grid(point.xz / (4.0 * globals.grid)) * 0.26);
    var color = surface.color.rgb * textureSample(base_color, base_sampler, surface.place).rgb;
    if surface.flags.y > 0.5 {
        if is_in_the_way(point, depth) {
            discard;
        }
        color *= SCENERY * (1.0 - lines * smoothstep(0.5, 0.8, face.y));
    }
    let facing = saturate(dot(normal, globals.light));
    let lit = sunlight(point, face, normal);
    let ambient = mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.y) + FILL * saturate(dot(normal, globals.back));
    let light = SUN * facing * lit + ambient * mix(1.0, SHADE, facing * (1.0 - lit));
    let haze = (depth - globals.distance - globals.size) / max(9.0 * globals.size, 3.0 * globals.distance);
    return vec4f(encoded(mix(color * light, backdrop(surface.position.xy), saturate(haze))), 1.0);
}

struct Stroke {
    @builtin(position) position: vec4f,
    // Both ends, in pixels.
    @location(0) @interpolate(flat) ends: vec4f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) radius: f32,
}

// Brings the end of a line forward to where the camera can see it.
fn clipped(end: vec4f, other: vec4f) -> vec4f {
    return select(end, mix(end, other, (globals.near - end.w) / (other.w - end.w)), end.w < globals.near);
}

@vertex
fn mark_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) start_and_width: vec4f,
    @location(1) end_and_through: vec4f,
    @location(2) color: vec4f,
) -> Stroke {
    let first = project(start_and_width.xyz);
    let second = project(end_and_through.xyz);
    let start = clipped(first, second);
    let end = clipped(second, first);
    let to_pixels = vec2f(0.5, -0.5) * globals.screen;
    let ends = vec4f(start.xy / start.w * to_pixels, end.xy / end.w * to_pixels);
    let along = normalize(ends.zw - ends.xy + vec2f(1e-3, 0.0));
    let radius = 0.5 * start_and_width.w * globals.density;

    let corner = array(0u, 1u, 2u, 2u, 1u, 3u)[index];
    let is_end = corner >= 2u;
    let outwards = select(-along, along, is_end) + vec2f(-along.y, along.x) * (f32(corner & 1u) * 2.0 - 1.0);
    let pixel = select(ends.xy, ends.zw, is_end) + outwards * (radius + 1.0);
    // A little nearer than it is, so that a line that lies on a surface shows.
    let depth = select(min(1.005 * globals.near / select(start.w, end.w, is_end), 1.0), 1.0, end_and_through.w > 0.5);
    let is_behind = max(first.w, second.w) < globals.near;
    let position = select(vec4f(pixel / to_pixels, depth, 1.0), vec4f(0.0, 0.0, -1.0, 1.0), is_behind);
    return Stroke(position, ends + 0.5 * globals.screen.xyxy, color, radius);
}

@fragment
fn mark_fragment(stroke: Stroke) -> @location(0) vec4f {
    let line = stroke.ends.zw - stroke.ends.xy;
    let offset = stroke.position.xy - stroke.ends.xy;
    let gap = length(offset - line * saturate(dot(offset, line) / max(dot(line, line), 1e-6)));
    return vec4f(encoded(stroke.color.rgb), stroke.color.a * saturate(stroke.radius + 0.5 - gap));
}
