// Mistakes that a host can make. Each must give its code, and a message that names the cause.
#include "host.h"
#include "mannequin.h"

#define NO(call) FAILS(call, SF_ERROR_NULL, "is null")

// Spoils one field, checks that the call fails, and mends it.
#define WITH(field, value, call, code, words)                                                                          \
    do {                                                                                                               \
        __typeof__(field) sound = field;                                                                               \
        field = value;                                                                                                 \
        FAILS(call, code, words);                                                                                      \
        field = sound;                                                                                                 \
    } while (0)

#define BUILDING(field, value, code, words) WITH(field, value, sf_rig_create(&host.def, &host.rig), code, words)
#define STEPPING(field, value, code, words)                                                                            \
    WITH(field, value, sf_character_step(host.character, &host.joints, &host.frame, &host.world), code, words)

TEST(bad_skeletons_and_files_are_refused) {
    Host host;
    const char *setting = "gaze.max_yaw=1";
    describe(&host, style);
    host.def.parameters = &setting;
    host.def.parameter_count = 1;
    BUILDING(host.def.size, 0, SF_ERROR_SIZE, "SfRigDef");
    BUILDING(host.def.size, sizeof host.def + 8, SF_ERROR_SIZE, "no newer");
    BUILDING(host.def.skeleton, NULL, SF_ERROR_NULL, "def.skeleton");
    BUILDING(host.def.json, NULL, SF_ERROR_NULL, "def.json");
    BUILDING(host.def.json_length, 40, SF_ERROR_FORMAT, "line");
    BUILDING(host.def.json_length, SIZE_MAX, SF_ERROR_LENGTH, "def.json");
    BUILDING(host.def.clip_count, 1, SF_ERROR_NULL, "def.clips");
    BUILDING(host.conventions.up, (SfAxis)7, SF_ERROR_ARGUMENT, "conventions.up");
    BUILDING(host.conventions.forward, host.conventions.up, SF_ERROR_ARGUMENT, "one line");
    BUILDING(host.conventions.units_per_metre, 0, SF_ERROR_ARGUMENT, "units_per_metre");
    BUILDING(host.joints.count, 0, SF_ERROR_LENGTH, "0 joints");
    BUILDING(host.skeleton.names, NULL, SF_ERROR_NULL, "skeleton.names");
    BUILDING(host.skeleton.parent_stride, 1, SF_ERROR_LENGTH, "stride of skeleton.parents");
    BUILDING(host.bones[3].parent, JOINTS, SF_ERROR_SKELETON, "joint 3 has parent 52");
    BUILDING(host.bones[find(&host, "hips")].parent, find(&host, "head"), SF_ERROR_SKELETON, "own ancestor");
    BUILDING(host.bones[3].translation.x, INFINITY, SF_ERROR_SKELETON, "joint 3 ");
    BUILDING(host.bones[find(&host, "leftFoot")].name, "paw", SF_ERROR_UNKNOWN_JOINT, "leftFoot");
    BUILDING(setting, "gaze.max_yaw", SF_ERROR_SETTING, "name=value");
    BUILDING(setting, "gaze.max_yaw=9", SF_ERROR_SETTING, "radians");
    BUILDING(setting, "gaze.\xff=1", SF_ERROR_ARGUMENT, "UTF-8");
    CHECK(host.rig == NULL);
}

static void sample_nothing(void *user, float time, SfTransform *joints) { (void)user, (void)time, (void)joints; }

TEST(bad_skins_and_clips_are_refused) {
    Host host;
    SfSkin skin = mannequin_skin;
    SfClip clip = mannequin_walk;
    SfTrack track = sf_default_track();
    float times[] = {0, 1}, values[6] = {0};
    const int32_t palette[] = {0};
    track.joint = 5;
    track.key_count = 2;
    track.times = times;
    track.values = values;
    clip.tracks = &track;
    clip.track_count = 1;
    skin.palette = palette;
    describe(&host, style);
    host.def.skins = &skin;
    host.def.clips = &clip;
    host.def.skin_count = host.def.clip_count = 1;
    BUILDING(skin.weights, NULL, SF_ERROR_NULL, "in skin 0: weights");
    BUILDING(skin.palette_count, 1, SF_ERROR_MESH, "in vertex 0: the palette");
    BUILDING(skin.joint_type, (SfNumberType)4, SF_ERROR_ARGUMENT, "joint_type");
    BUILDING(track.joint, -1, SF_ERROR_UNKNOWN_JOINT, "in clip 0: in track 0");
    BUILDING(times[0], 2, SF_ERROR_CLIP, "joint 5 has times that go backwards");
    BUILDING(clip.track_count, 0, SF_ERROR_CLIP, "either tracks or");
    clip.track_count = 0;
    clip.sample = sample_nothing;
    BUILDING(clip.duration, 1200, SF_ERROR_CLIP, "give seconds");
}

TEST(bad_steps_are_refused_and_change_nothing) {
    Host host, clean;
    start(&host, style);
    join(&clean, &host, 0);
    advance(&host);
    STEPPING(host.joints.count, JOINTS - 1, SF_ERROR_LENGTH, "skeleton has 52");
    STEPPING(host.joints.rotations, NULL, SF_ERROR_NULL, "joints.rotations");
    STEPPING(host.joints.rotation_stride, 4, SF_ERROR_LENGTH, "each has 16");
    STEPPING(host.joints.scale_stride, SIZE_MAX, SF_ERROR_LENGTH, "joints.scales");
    STEPPING(host.frame.size, 8, SF_ERROR_SIZE, "SfFrame");
    STEPPING(host.frame.clips, NULL, SF_ERROR_NULL, "frame.clips");
    STEPPING(host.frame.contact_count, 3, SF_ERROR_LENGTH, "2 legs");
    STEPPING(host.frame.dt, -1, SF_ERROR_BAD_INPUT, "dt is negative");
    STEPPING(host.playing.clip, 1, SF_ERROR_CLIP, "no clip 1");
    STEPPING(host.world.cast_ray, NULL, SF_ERROR_NULL, "cast_ray");
    WITH(host.report.size, 0, sf_character_report(host.character, &host.report), SF_ERROR_SIZE, "sf_default_");
    step(&host);
    walk(&clean, 1);
    CHECK(same_bones(host.bones, clean.bones));
    finish(&host);
    finish(&clean);
}

static void meddle(void *user, const SfRay *ray, SfHit *hit) {
    Host *host = user;
    SfValue value = text_value("1");
    FAILS(sf_character_teleport(host->character), SF_ERROR_BUSY, "in use");
    FAILS(sf_rig_set(host->rig, "gaze.max_yaw", &value), SF_ERROR_BUSY, "in use");
    host->level.rays++;
    hit->distance = host->level.rays % 2 ? INFINITY : ray->length / 2;
    hit->normal.x = NAN;
}

TEST(world_that_calls_back_in_and_answers_nonsense_does_no_harm) {
    Host host;
    start(&host, style);
    host.world.user = &host;
    host.world.cast_ray = meddle;
    host.world.surface_transform = NULL;
    walk(&host, 10);
    CHECK(host.level.rays > 0 && isfinite(locate(&host, "leftFoot").y));
    finish(&host);
}

TEST(null_is_refused_by_rigs_and_characters) {
    Host host;
    SfCharacter *made;
    SfCrowd *crowd;
    SfValue value = sf_default_value();
    size_t length;
    int32_t index;
    start(&host, style);
    SfRig *rig = host.rig;
    SfCharacter *character = host.character;
    NO(sf_rig_create(NULL, &rig));
    rig = host.rig;
    NO(sf_rig_create(&host.def, NULL));
    NO(sf_rig_info(rig, NULL));
    NO(sf_rig_clip(rig, 0, NULL));
    NO(sf_rig_find_clip(rig, NULL, &index));
    NO(sf_rig_find_joint(rig, "head", NULL));
    NO(sf_rig_find_part(NULL, "head", &index));
    NO(sf_rig_find_foot(rig, 0, NULL));
    NO(sf_rig_to_json(rig, NULL, 8, &length));
    NO(sf_rig_parameter(rig, 0, NULL));
    NO(sf_rig_get(rig, NULL, &value));
    NO(sf_rig_set(rig, "gaze.weight", NULL));
    NO(sf_rig_solve_chain(rig, "finger", NULL, 1, &host.joints, NULL));
    NO(sf_character_create(NULL, 0, &made));
    NO(sf_character_teleport(NULL));
    NO(sf_character_finish_fades(NULL));
    NO(sf_character_reset(NULL));
    NO(sf_character_copy(character, NULL));
    NO(sf_character_save_state(character, NULL, 0, NULL));
    NO(sf_character_load_state(character, NULL, 8));
    NO(sf_character_get(character, "gaze.weight", NULL));
    NO(sf_character_set_number(character, NULL, 1));
    NO(sf_character_set_target(character, NULL, NULL));
    NO(sf_character_reach(character, "hands.left.target", NULL));
    NO(sf_character_restore(character, NULL));
    NO(sf_character_step(NULL, &host.joints, &host.frame, &host.world));
    NO(sf_character_step(character, NULL, &host.frame, &host.world));
    NO(sf_character_step(character, &host.joints, NULL, &host.world));
    NO(sf_character_step(character, &host.joints, &host.frame, NULL));
    NO(sf_character_report(character, NULL));
    NO(sf_character_event(NULL, 0, NULL));
    NO(sf_crowd_create(NULL, &crowd));
    NO(sf_crowd_step(NULL, NULL, 0, &host.world));
    sf_crowd_destroy(crowd);
    sf_character_destroy(made);
    finish(&host);
}

TEST(null_is_refused_by_poses_moves_and_posers) {
    Host host;
    SfHandShapes *shapes;
    SfPose *pose;
    SfMove *motion;
    SfPoser *poser;
    size_t count;
    start(&host, style);
    NO(sf_hand_shapes_create(NULL, 2, &shapes));
    NO(sf_pose_create(NULL, 2, NULL, &pose));
    NO(sf_pose_get(pose, "Hx", NULL));
    NO(sf_pose_set(pose, "Hx", 0));
    NO(sf_pose_set_hand(pose, "left", "fist", NULL));
    NO(sf_pose_mirror(pose));
    NO(sf_pose_to_json(pose, NULL, 0, &count));
    NO(sf_rig_apply_pose(host.rig, pose, &host.joints));
    NO(sf_rig_capture_pose(host.rig, &host.joints, pose));
    NO(sf_rig_tween(host.rig, pose, pose, 0, &host.joints));
    NO(sf_rig_hurt_boxes(host.rig, &host.joints, NULL, NULL, 4, &count));
    NO(sf_rig_boxes_overlap(host.rig, NULL, NULL, NULL));
    NO(sf_move_create(host.rig, NULL, &motion));
    NO(sf_move_duration(motion, NULL));
    NO(sf_move_sample(motion, 0, &host.joints));
    NO(sf_move_active_boxes(motion, 0, &host.joints, NULL, NULL, 0, &count));
    NO(sf_poser_drop_to_ground(NULL));
    OK(sf_poser_create(host.rig, &poser));
    NO(sf_poser_set_joints(poser, NULL));
    NO(sf_poser_get_pose(poser, NULL));
    NO(sf_poser_locate(poser, "head", NULL));
    NO(sf_poser_pin(poser, NULL, true));
    NO(sf_poser_reach(poser, NULL, NULL, 1, NULL));
    sf_poser_destroy(poser);
    sf_move_destroy(motion);
    sf_pose_destroy(pose);
    sf_hand_shapes_destroy(shapes);
    finish(&host);
}
