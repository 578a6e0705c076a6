// Steps a crowd through the C library. `src/hosts.rs` starts it, and says what it is sent.
#include "mannequin.h"
#include <stdio.h>
#include <stdlib.h>
#include <surefoot.h>

typedef struct Input {
    SfVec3 position, velocity;
    float time;
    SfTransform pose[MANNEQUIN_JOINTS];
} Input;

typedef struct Actor {
    SfJoints joints;
    SfPlaying playing;
    SfFrame frame;
} Actor;

static void check(SfResult result) {
    if (result != SF_OK) {
        fprintf(stderr, "%s\n", sf_last_error());
        exit(1);
    }
}

static void cast_ray(void *user, const SfRay *ray, SfHit *hit) {
    const SfVec3 n = *(SfVec3 *)user, o = ray->origin, d = ray->direction;
    float distance = -(o.y * n.y + o.z * n.z) / (d.y * n.y + d.z * n.z);
    if (distance >= 0 && distance <= ray->length) {
        hit->distance = distance;
        hit->normal = n;
    }
}

static SfRig *build_rig(void) {
    SfTransform rest[MANNEQUIN_JOINTS];
    mannequin_rest(rest);
    SfJoints joints = sf_joints_of(rest, MANNEQUIN_JOINTS);
    SfSkeleton skeleton = sf_default_skeleton();
    skeleton.rest = &joints;
    skeleton.names = mannequin_names;
    skeleton.parents = mannequin_parents;
    SfRigDef def = sf_default_rig_def();
    def.skeleton = &skeleton;
    def.skins = &mannequin_skin;
    def.clips = &mannequin_walk;
    def.skin_count = def.clip_count = 1;
    SfRig *rig;
    check(sf_rig_create(&def, &rig));
    return rig;
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    size_t count = strtoul(argv[1], NULL, 10);
    SfVec3 normal = {0, strtof(argv[3], NULL), strtof(argv[4], NULL)};
    SfWorld world = sf_default_world();
    world.cast_ray = cast_ray;
    world.user = &normal;
    SfRig *rig = build_rig();
    SfCrowd *crowd;
    check(sf_crowd_create(rig, &crowd));

    Input *inputs = calloc(count, sizeof *inputs);
    Actor *actors = calloc(count, sizeof *actors);
    SfMember *members = calloc(count, sizeof *members);
    for (size_t index = 0; index < count; index++) {
        Actor *actor = &actors[index];
        *actor = (Actor){sf_joints_of(inputs[index].pose, MANNEQUIN_JOINTS), {0, 0, 1}, sf_default_frame()};
        actor->frame.dt = strtof(argv[2], NULL);
        actor->frame.clips = &actor->playing;
        actor->frame.clip_count = 1;
        actor->frame.has_velocity = true;
        members[index] = (SfMember){sizeof(SfMember), NULL, &actor->joints, &actor->frame};
        check(sf_character_create(rig, 0, &members[index].character));
    }

    for (int order; (order = getchar()) != EOF; fflush(stdout)) {
        if (order == 'a') {
            if (fread(inputs, sizeof *inputs, count, stdin) != count)
                return 1;
            for (size_t index = 0; index < count; index++) {
                actors[index].frame.root.translation = inputs[index].position;
                actors[index].frame.velocity = inputs[index].velocity;
                actors[index].playing.time = inputs[index].time;
            }
        } else {
            check(sf_crowd_step(crowd, members, count, &world));
        }
        fwrite(inputs[count - 1].pose, sizeof inputs->pose, 1, stdout);
    }
    return 0;
}
