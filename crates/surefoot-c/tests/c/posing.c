// Poses, moves, boxes and the poser.
#include "host.h"

TEST(flat_key_raises_the_chin_and_survives_capture_and_a_file) {
    Host host;
    SfPose *pose, *captured, *read;
    char json[8192];
    size_t length;
    float angle;
    start(&host, style);
    OK(sf_pose_create(NULL, 0, NULL, &pose));
    OK(sf_pose_create(NULL, 0, NULL, &captured));
    OK(sf_pose_set(pose, "Hx", -0.3f));
    FAILS(sf_pose_set(pose, "Hq", 0), SF_ERROR_SETTING, "\"Hx\"");
    FAILS(sf_pose_set(pose, "Hx", NAN), SF_ERROR_BAD_INPUT, "not finite");
    OK(sf_rig_apply_pose(host.rig, pose, &host.joints));
    BELOW(fabsf(locate_point(&host, "head", vec(0, 0, 1)).y - locate(&host, "head").y - sinf(0.3f)), 1e-4f);

    OK(sf_rig_tween(host.rig, captured, pose, 0.5f, &host.joints));
    OK(sf_rig_capture_pose(host.rig, &host.joints, captured));
    OK(sf_pose_to_json(captured, json, sizeof json, &length));
    OK(sf_pose_create(json, length - 1, NULL, &read));
    OK(sf_pose_get(read, "Hx", &angle));
    BELOW(fabsf(angle + 0.15f), 1e-4f);
    sf_pose_destroy(pose);
    sf_pose_destroy(captured);
    sf_pose_destroy(read);
    finish(&host);
}

TEST(hand_shape_from_a_file_mirrors_to_the_other_hand) {
    const char *json = "{\"shapes\": {\"hook\": {\"leftIndexDistal\": [0, 0, -0.9]}}}";
    SfHandShapes *shapes;
    SfPose *pose;
    float angle;
    (void)style;
    OK(sf_hand_shapes_create(json, strlen(json), &shapes));
    OK(sf_pose_create(NULL, 0, shapes, &pose));
    FAILS(sf_pose_set_hand(pose, "left", "hook", NULL), SF_ERROR_SETTING, "hook");
    OK(sf_pose_set_hand(pose, "left", "hook", shapes));
    sf_hand_shapes_destroy(shapes);
    OK(sf_pose_mirror(pose));
    OK(sf_pose_get(pose, "RIDz", &angle));
    BELOW(fabsf(angle - 0.9f), 1e-5f);
    sf_pose_destroy(pose);
}

static const char JAB[] = "{\"keys\": [{\"time\": 0, \"pose\": {}}, {\"time\": 0.2, \"easing\": \"cubicOut\","
                          " \"pose\": {\"parts\": {\"leftUpperArm\": [-1.57, 0, 0]}}}],"
                          " \"boxes\": [{\"name\": \"hit\", \"part\": \"leftHand\", \"active\": [0.1, 0.2]}]}";

// The names of the boxes that `hit` touches, on a character that faces back from `place`.
static const char *struck(const Host *target, const SfBox *hit, SfVec3 place) {
    static char names[512];
    SfBox boxes[22];
    size_t count;
    SfTransform root = {to_host(target->style, place), turn_about_up(target->style, 3.14159f), {1, 1, 1}};
    OK(sf_rig_hurt_boxes(target->rig, &target->joints, &root, boxes, 22, &count));
    names[0] = 0;
    for (size_t index = 0; index < count; index++) {
        bool overlap;
        OK(sf_rig_boxes_overlap(target->rig, hit, &boxes[index], &overlap));
        strcat(names, overlap ? boxes[index].name : "");
    }
    return names;
}

TEST(mirrored_jab_hits_a_chest_within_reach) {
    Host host, target;
    SfMove *jab;
    SfMoveDef def = sf_default_move_def();
    SfBox hit;
    size_t count;
    float duration;
    start(&host, style);
    start(&target, style);
    def.json = JAB;
    def.json_length = strlen(JAB);
    def.is_mirrored = true;
    OK(sf_move_create(host.rig, &def, &jab));
    finish(&host);
    CHECK(sf_move_duration(jab, &duration) == SF_OK && duration == 0.2f);
    CHECK(sf_move_active_boxes(jab, 0.05f, &host.joints, NULL, &hit, 1, &count) == SF_OK && count == 0);
    OK(sf_move_sample(jab, 0.2f, &host.joints));
    CHECK(sf_move_active_boxes(jab, 0.2f, &host.joints, NULL, &hit, 1, &count) == SF_OK && count == 1);
    CHECK(strcmp(hit.name, "hit") == 0);
    BELOW(distance(from_host(style, hit.center), locate(&host, "rightMiddleProximal")), 0.03f);
    // The fist is longest along the punch, so a box with its axes mixed up would miss.
    CHECK(strcmp(struck(&target, &hit, vec(-0.19f, 0.05f, 0.79f)), "chest") == 0);
    CHECK(strcmp(struck(&target, &hit, vec(-0.19f, 0.05f, 0.9f)), "") == 0);
    FAILS(sf_rig_hurt_boxes(target.rig, &target.joints, NULL, &hit, 1, &count), SF_ERROR_LENGTH, "capacity is 1");
    sf_move_destroy(jab);
    finish(&target);
}

TEST(pinned_feet_stay_while_the_hips_are_dragged_and_a_hand_reaches) {
    Host host;
    SfPoser *poser;
    SfPose *pose;
    SfTransform hips;
    SfGoal goal = goal_at(style, vec(-0.2f, 0.5f, 0.5f));
    const char *hand = "rightHand";
    float miss;
    start(&host, style);
    SfVec3 foot = locate(&host, "leftFoot"), standing = locate(&host, "hips");
    OK(sf_poser_create(host.rig, &poser));
    OK(sf_poser_set_joints(poser, &host.joints));
    OK(sf_poser_pin(poser, "leftFoot", true));
    OK(sf_poser_pin(poser, "rightLeg", true));
    OK(sf_poser_move_by(poser, "hips", to_host(style, vec(0, 1, 0)), &miss));
    BELOW(fabsf(miss / host.conventions.units_per_metre - 1), 0.01f);
    OK(sf_poser_move_by(poser, "hips", to_host(style, vec(0, -0.2f, 0.1f)), NULL));
    OK(sf_poser_turn(poser, "hips", turn_about_up(style, 0.3f), &miss));
    OK(sf_poser_locate(poser, "hips", &hips));
    BELOW(distance(from_host(style, hips.translation), plus(standing, vec(0, -0.2f, 0.1f), 1)), 2e-3f);
    OK(sf_poser_get_joints(poser, &host.joints));
    BELOW(fabsf(locate_point(&host, "hips", vec(0, 0, 1)).x - sinf(0.3f)), 1e-3f);
    OK(sf_poser_set_extension(poser, "leftArm", 50));
    OK(sf_poser_set_swivel(poser, "leftArm", 0.4f));
    OK(sf_poser_reach(poser, &hand, &goal, 1, &miss));

    OK(sf_pose_create(NULL, 0, NULL, &pose));
    OK(sf_poser_get_pose(poser, pose));
    OK(sf_poser_set_stretchy(poser, true));
    OK(sf_poser_move_by(poser, "hips", to_host(style, vec(0, 0.4f, 0)), &miss));
    BELOW(miss / host.conventions.units_per_metre, 1e-3f);
    OK(sf_poser_set_pose(poser, pose));
    OK(sf_poser_drop_to_ground(poser));
    OK(sf_poser_get_joints(poser, &host.joints));
    BELOW(distance(locate(&host, "leftFoot"), foot), 2e-3f);
    BELOW(distance(locate(&host, "rightHand"), vec(-0.2f, 0.5f, 0.5f)), 3e-3f);
    sf_pose_destroy(pose);
    sf_poser_destroy(poser);
    finish(&host);
}
