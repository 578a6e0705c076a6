#include "host.h"
#include "mannequin.h"

SfVec3 vec(float x, float y, float z) { return (SfVec3){x, y, z}; }

SfVec3 plus(SfVec3 a, SfVec3 b, float share) { return vec(a.x + b.x * share, a.y + b.y * share, a.z + b.z * share); }

float distance(SfVec3 a, SfVec3 b) { return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z); }

static SfVec3 swapped(Style style, SfVec3 v) { return style == NATIVE ? v : vec(v.x, v.z, v.y); }

static float units(Style style) { return style == NATIVE ? 1 : 100; }

SfVec3 to_host(Style style, SfVec3 p) { return style == NATIVE ? p : vec(p.x * 100, p.z * 100, p.y * 100); }

SfVec3 from_host(Style style, SfVec3 p) { return style == NATIVE ? p : vec(p.x / 100, p.z / 100, p.y / 100); }

static SfQuat rotation_to_host(Style style, SfQuat q) {
    return style == NATIVE ? q : (SfQuat){{q.v[3], -q.v[0], -q.v[2], -q.v[1]}};
}

SfQuat turn_about_up(Style style, float angle) {
    return rotation_to_host(style, (SfQuat){{0, sinf(angle / 2), 0, cosf(angle / 2)}});
}

SfTransform transform_to_host(Style style, SfTransform t) {
    return (SfTransform){to_host(style, t.translation), rotation_to_host(style, t.rotation), swapped(style, t.scale)};
}

int32_t joint_of(Style style, int32_t joint) { return style == NATIVE || joint < 0 ? joint : JOINTS - 1 - joint; }

int32_t find(const Host *host, const char *name) {
    int32_t joint = 0;
    while (strcmp(mannequin_names[joint], name) != 0)
        CHECK(++joint < JOINTS);
    return joint_of(host->style, joint);
}

SfGoal goal_at(Style style, SfVec3 point) {
    SfGoal goal = sf_default_goal();
    goal.position = to_host(style, point);
    return goal;
}

SfValue text_value(const char *text) {
    SfValue value = sf_default_value();
    value.kind = SF_VALUE_TEXT;
    value.text = text;
    return value;
}

const char *contents(const char *name, size_t *length) {
    static char bytes[1 << 20];
    FILE *file = fopen(name, "rb");
    CHECK(file);
    *length = fread(bytes, 1, sizeof bytes - 1, file);
    CHECK(feof(file) && fclose(file) == 0);
    bytes[*length] = 0;
    return bytes;
}

void fail(const char *file, int line, const char *what, double value) {
    printf("%s:%d: failed: %s\n  value: %g\n  last error: %s\n", file, line, what, value, sf_last_error());
    exit(1);
}

// Six stairs, from 1.5 m on.
float ground(const Level *level, float z) {
    float along = z - level->origin.z;
    return level->slope * along + level->rise * fminf(fmaxf(floorf((along - 1.2f) / 0.3f), 0), 6);
}

static void cast_ray(void *user, const SfRay *ray, SfHit *hit) {
    Level *level = user;
    SfVec3 origin = from_host(level->style, ray->origin), direction = swapped(level->style, ray->direction);
    float along = origin.y - ground(level, origin.z), size = hypotf(1, level->slope);
    SfVec3 normal = vec(0, 1 / size, -level->slope / size);
    uint64_t surface = level->is_platform ? PLATFORM : TREAD;
    level->rays++;
    if (ray->purpose == SF_PURPOSE_HAND) {
        along = level->wall_z > 0 && direction.z > 0 ? (level->wall_z - origin.z) / direction.z : 0;
        normal = vec(0, 0, -1);
        surface = WALL;
    } else if (level->capsule_of != 0 && ray->character != level->capsule_of) {
        along = 0.01f;
    } else if (direction.y > -0.99f) {
        along = 0; // The stairs have no risers to meet.
    } else if (level->overhang > 0 && origin.y > level->overhang) {
        along = origin.y - level->overhang;
    }
    if (!level->is_gone && along > 0 && along * units(level->style) <= ray->length) {
        hit->distance = along * units(level->style);
        hit->normal = swapped(level->style, normal);
        hit->surface = surface;
    }
}

void cast_rays(void *user, const SfRay *rays, SfHit *hits, size_t count) {
    Level *level = user;
    level->batches += count > 1;
    level->batched_rays += count > 1 ? count : 0;
    for (size_t index = 0; index < count; index++)
        cast_ray(level, &rays[index], &hits[index]);
}

static bool surface_transform(void *user, uint64_t surface, SfTransform *transform) {
    const Level *level = user;
    if (surface == PLATFORM)
        transform->rotation = turn_about_up(level->style, level->platform_turn);
    return surface == PLATFORM;
}

static void take_pose(Host *host, const SfTransform *pose) {
    for (int32_t joint = 0; joint < JOINTS; joint++) {
        SfTransform local = transform_to_host(host->style, pose[joint]);
        int32_t parent = joint_of(host->style, mannequin_parents[joint]);
        host->bones[joint_of(host->style, joint)] =
            (Bone){local.rotation, mannequin_names[joint], local.scale, parent, local.translation};
    }
}

void describe(Host *host, Style style) {
    SfTransform rest[MANNEQUIN_JOINTS];
    CHECK(JOINTS == MANNEQUIN_JOINTS);
    memset(host, 0, sizeof *host);
    host->style = host->level.style = style;
    mannequin_rest(rest);
    take_pose(host, rest);

    host->joints = sf_default_joints();
    host->joints.count = JOINTS;
    host->joints.translations = &host->bones->translation;
    host->joints.rotations = &host->bones->rotation;
    host->joints.scales = &host->bones->scale;
    host->joints.translation_stride = host->joints.rotation_stride = host->joints.scale_stride = sizeof(Bone);
    host->skeleton = sf_default_skeleton();
    host->skeleton.rest = &host->joints;
    host->skeleton.names = &host->bones->name;
    host->skeleton.parents = &host->bones->parent;
    host->skeleton.name_stride = host->skeleton.parent_stride = sizeof(Bone);

    host->conventions = sf_default_conventions();
    host->conventions.up = style == NATIVE ? SF_AXIS_Y : SF_AXIS_Z;
    host->conventions.units_per_metre = units(style);
    host->conventions.is_left_handed = host->conventions.is_w_first = style == FOREIGN;
    host->def = sf_default_rig_def();
    host->def.conventions = &host->conventions;
    host->def.skeleton = &host->skeleton;
    host->def.json = contents("mannequin.rig.json", &host->def.json_length);

    host->playing.weight = 1;
    host->frame = sf_default_frame();
    host->frame.dt = MANNEQUIN_DT;
    host->frame.clips = &host->playing;
    host->report = sf_default_report();
    host->world = sf_default_world();
    host->world.user = &host->level;
    host->world.cast_ray = cast_ray;
    host->world.surface_transform = surface_transform;
}

void create(Host *host) {
    OK(sf_rig_create(&host->def, &host->rig));
    OK(sf_character_create(host->rig, 0, &host->character));
}

void start(Host *host, Style style) {
    describe(host, style);
    create(host);
}

void join(Host *host, const Host *first, uint64_t id) {
    describe(host, first->style);
    host->level = first->level;
    OK(sf_character_create(first->rig, id, &host->character));
}

void finish(Host *host) {
    sf_rig_destroy(host->rig);
    sf_character_destroy(host->character);
}

void advance(Host *host) {
    SfTransform pose[JOINTS];
    host->place.z += MANNEQUIN_SPEED * MANNEQUIN_DT;
    SfVec3 root = plus(host->level.origin, host->place, 1);
    root.y = ground(&host->level, root.z);
    host->frame.root.translation = to_host(host->style, root);
    host->frame.clip_count = 1;
    host->playing.time = mannequin_animate(host->tick++, pose);
    take_pose(host, pose);
}

void step(Host *host) {
    OK(sf_character_step(host->character, &host->joints, &host->frame, &host->world));
    OK(sf_character_report(host->character, &host->report));
}

void walk(Host *host, int frames) {
    while (frames-- > 0) {
        advance(host);
        step(host);
        CHECK(host->report.follows_clip);
    }
}

// Nothing is animated, so every joint is one that the clip leaves alone.
void stand(Host *host, int frames) {
    while (frames-- > 0) {
        OK(sf_character_restore(host->character, &host->joints));
        step(host);
    }
}

static SfVec3 cross(SfVec3 a, SfVec3 b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static SfVec3 apply(Style style, SfTransform by, SfVec3 point) {
    const float *xyz = by.rotation.v + (style == FOREIGN), w = by.rotation.v[style == FOREIGN ? 0 : 3];
    SfVec3 axis = vec(xyz[0], xyz[1], xyz[2]);
    SfVec3 scaled = vec(point.x * by.scale.x, point.y * by.scale.y, point.z * by.scale.z);
    return plus(by.translation, plus(scaled, cross(axis, plus(cross(axis, scaled), scaled, w)), 2), 1);
}

SfVec3 locate_point(const Host *host, const char *name, SfVec3 point) {
    point = to_host(host->style, point);
    for (int32_t joint = find(host, name); joint >= 0; joint = host->bones[joint].parent) {
        const Bone *bone = &host->bones[joint];
        point = apply(host->style, (SfTransform){bone->translation, bone->rotation, bone->scale}, point);
    }
    // The level's origin is taken off first, to keep the precision of a walk that is far away.
    SfTransform root = host->frame.root;
    root.translation = plus(root.translation, to_host(host->style, host->level.origin), -1);
    return from_host(host->style, apply(host->style, root, point));
}

SfVec3 locate(const Host *host, const char *joint) { return locate_point(host, joint, vec(0, 0, 0)); }

bool same_bones(const Bone *a, const Bone *b) {
    bool same = true;
    for (int joint = 0; joint < JOINTS; joint++)
        same = same && !memcmp(&a[joint].translation, &b[joint].translation, sizeof(SfVec3)) &&
               !memcmp(&a[joint].rotation, &b[joint].rotation, sizeof(SfQuat)) &&
               !memcmp(&a[joint].scale, &b[joint].scale, sizeof(SfVec3));
    return same;
}
