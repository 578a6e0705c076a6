// Walks the mannequin up a step.
#include "mannequin.h" // Stands for your engine: a skeleton, a mesh and a clip.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <surefoot.h>

static void check(SfResult result) {
    if (result != SF_OK) {
        fprintf(stderr, "%s\n", sf_last_error());
        exit(1);
    }
}

static float ground(float z) { return z > 2 ? 0.18f : 0; }

// Stands for your physics. It answers only rays that go straight down, so the feet find the step by those alone.
static void SF_CALL cast_ray(void *user, const SfRay *ray, SfHit *hit) {
    (void)user;
    float drop = ray->origin.y - ground(ray->origin.z);
    if (ray->purpose == SF_PURPOSE_FOOT && ray->direction.y < -0.99f && drop <= ray->length) {
        hit->distance = drop;
        hit->normal.y = 1;
    }
}

int main(void) {
    SfTransform pose[MANNEQUIN_JOINTS];
    mannequin_rest(pose);
    SfJoints joints = sf_joints_of(pose, MANNEQUIN_JOINTS);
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
    SfCharacter *character;
    check(sf_rig_create(&def, &rig));
    check(sf_character_create(rig, 0, &character));

    SfWorld world = sf_default_world();
    world.cast_ray = cast_ray;
    SfPlaying playing = {0, 0, 1}; // Clip 0, at its start, at full weight.
    SfFrame frame = sf_default_frame();
    frame.dt = MANNEQUIN_DT;
    frame.clips = &playing;
    frame.clip_count = 1;
    SfReport report = sf_default_report();
    SfEvent event = sf_default_event();
    float time = 0, speed = 1, rate = 1;
    for (int tick = 0; tick < 180; tick++) {
        frame.root.translation.z += speed * MANNEQUIN_SPEED * frame.dt; // Your character controller.
        frame.root.translation.y = ground(frame.root.translation.z);
        check(sf_character_restore(character, &joints));
        playing.time = mannequin_sample(time, pose); // Your animation.
        check(sf_character_step(character, &joints, &frame, &world));
        mannequin_draw(pose); // Your renderer.

        check(sf_character_pace(character, &speed, &rate)); // Advice for stairs and slopes.
        time += rate * frame.dt;

        check(sf_character_report(character, &report));
        for (size_t index = 0; index < report.event_count; index++) {
            check(sf_character_event(character, index, &event));
            if (event.kind == SF_EVENT_FOOT_PLANTED)
                printf("foot %zu lands %.2f m up\n", event.limb, fabs(event.position.y));
        }
    }
    printf("%s steps, checksum %08x\n", report.follows_clip ? "the clip's" : "live", mannequin_drawn);
    sf_character_destroy(character);
    sf_rig_destroy(rig);
    return 0;
}
