// What goes wrong in other IK systems once they are inside an engine.
#include "host.h"

static const float PI = 3.14159265f, ANKLE = 0.08f;

TEST(joints_that_the_clip_leaves_alone_do_not_feed_back) {
    Host host;
    Bone animated[JOINTS], halfway[JOINTS];
    SfGoal goal = goal_at(style, vec(2, 1, 2));
    start(&host, style);
    // Not every number comes back from a change of units, and this one does not.
    host.bones[find(&host, "hips")].translation.x = style == NATIVE ? 0.01f : 0.99999994f;
    memcpy(animated, host.bones, sizeof animated);
    host.frame.root.translation = to_host(style, vec(0, 0.1f, 0));
    OK(sf_character_set_target(host.character, "gaze.target", &goal));
    OK(sf_character_set_number(host.character, "gaze.weight", 0.5));
    OK(sf_character_set_number(host.character, "feet.weight", 0.5));
    stand(&host, 500);
    memcpy(halfway, host.bones, sizeof halfway);
    stand(&host, 500);
    CHECK(same_bones(host.bones, halfway) && !same_bones(host.bones, animated));
    OK(sf_character_set_number(host.character, "gaze.weight", 0));
    OK(sf_character_set_number(host.character, "feet.weight", 0));
    OK(sf_character_finish_fades(host.character));
    stand(&host, 1);
    CHECK(same_bones(host.bones, animated));
    finish(&host);
}

TEST(hand_holds_the_other_with_no_lag_at_six_metres_a_second) {
    Host host;
    SfValue palm = sf_default_value();
    SfGoal ahead = goal_at(style, vec(-0.05f, 0.1f, 0.3f)), held = goal_at(style, vec(0, 0.05f, 0));
    start(&host, style);
    ahead.joint = find(&host, "chest");
    held.joint = find(&host, "rightHand");
    OK(sf_rig_get(host.rig, "hands.left.palm", &palm));
    OK(sf_character_set_target(host.character, "hands.right.target", &ahead));
    OK(sf_character_set_target(host.character, "hands.left.target", &held));
    for (int tick = 0; tick < 30; tick++) {
        host.place.z += 4.7f * host.frame.dt;
        advance(&host);
        step(&host);
        SfVec3 left = locate_point(&host, "leftHand", from_host(style, palm.vector));
        BELOW(distance(left, locate_point(&host, "rightHand", vec(0, 0.05f, 0))), 1e-3f);
    }
    finish(&host);
}

TEST(weight_is_half_faded_after_its_half_life_at_any_frame_rate) {
    Host host;
    SfValue half_life = text_value("0.1");
    SfGoal goal = goal_at(style, vec(100, 1.55f, 100));
    start(&host, style);
    OK(sf_rig_set(host.rig, "fade_half_life", &half_life));
    for (int frames = 2; frames <= 32; frames *= 4) {
        OK(sf_character_restore(host.character, &host.joints));
        OK(sf_character_reset(host.character));
        OK(sf_character_set_target(host.character, "gaze.target", &goal));
        host.frame.dt = 0;
        stand(&host, 2);
        OK(sf_character_set_number(host.character, "gaze.weight", 0));
        host.frame.dt = 0.1f / (float)frames;
        stand(&host, frames);
        BELOW(fabsf(host.report.gaze_error - PI / 8), 0.03f);
    }
    finish(&host);
}

TEST(foot_ignores_an_overhang_and_its_own_capsule_and_lets_vanished_ground_go) {
    Host first, host;
    start(&first, style);
    join(&host, &first, UINT64_MAX - 1);
    host.level.overhang = 0.6f;
    host.level.capsule_of = UINT64_MAX - 1;
    float hips = locate(&host, "hips").y + 0.1f;
    host.frame.root.translation = to_host(style, vec(0, 0.1f, 0));
    stand(&host, 60);
    BELOW(fabsf(locate(&host, "leftFoot").y - ANKLE), 2e-3f);
    host.level.is_gone = true;
    stand(&host, 180);
    BELOW(fabsf(locate(&host, "hips").y - hips), 2e-3f);
    finish(&first);
    finish(&host);
}

TEST(ankle_keeps_its_distance_from_a_slope) {
    Host host;
    start(&host, style);
    host.level.slope = tanf(PI / 6);
    stand(&host, 90);
    SfVec3 ankle = locate(&host, "leftFoot");
    BELOW(fabsf(ankle.y - ground(&host.level, ankle.z) - ANKLE / cosf(PI / 6)), 2e-3f);
    finish(&host);
}

TEST(planted_foot_turns_with_its_platform) {
    Host host;
    start(&host, style);
    host.level.is_platform = true;
    for (int tick = 0; tick <= 90; tick++) {
        float turn = host.level.platform_turn = PI / 2 * (float)tick / 90;
        host.frame.root.translation = to_host(style, vec(0.91f * cosf(turn), 0, -0.91f * sinf(turn)));
        host.frame.root.rotation = turn_about_up(style, turn);
        stand(&host, 1);
        CHECK(host.report.planted == 3);
    }
    BELOW(distance(locate(&host, "leftFoot"), vec(0, ANKLE, -1)), 2e-3f);
    BELOW(distance(locate_point(&host, "leftFoot", vec(0, 0, 0.1f)), vec(0.1f, ANKLE, -1)), 2e-3f);
    finish(&host);
}

TEST(spinning_root_makes_the_feet_step) {
    Host host;
    start(&host, style);
    for (int tick = 0; tick < 120; tick++) {
        float turn = 0.1f * (float)tick;
        host.frame.root.rotation = turn_about_up(style, turn);
        stand(&host, 1);
        SfVec3 toes = plus(locate(&host, "leftToes"), locate(&host, "leftFoot"), -1);
        CHECK(toes.x * sinf(turn) + toes.z * cosf(turn) > 0);
    }
    finish(&host);
}

TEST(one_poisoned_frame_is_refused_and_forgotten) {
    Host clean, host;
    Bone given[JOINTS];
    start(&clean, style);
    join(&host, &clean, 0);
    walk(&clean, 41);
    walk(&host, 40);
    advance(&host);
    float *poisoned[] = {&host.frame.dt, &host.frame.root.translation.x, &host.playing.time,
                         &host.bones[find(&host, "leftLowerLeg")].rotation.v[1]};
    for (size_t index = 0; index < 4; index++) {
        float sound = *poisoned[index];
        *poisoned[index] = NAN;
        memcpy(given, host.bones, sizeof given);
        FAILS(sf_character_step(host.character, &host.joints, &host.frame, &host.world), SF_ERROR_BAD_INPUT, "finite");
        CHECK(same_bones(host.bones, given));
        *poisoned[index] = sound;
    }
    step(&host);
    CHECK(same_bones(host.bones, clean.bones));

    host.frame.root.translation.x = 3e30f;
    stand(&host, 1);
    OK(sf_character_teleport(clean.character));
    walk(&host, 1);
    walk(&clean, 1);
    BELOW(distance(locate(&host, "leftFoot"), locate(&clean, "leftFoot")), 1e-3f);
    finish(&clean);
    finish(&host);
}

// A float 10 km out is good to 1 mm in metres, and to 0.6 mm in centimetres.
TEST(planted_foot_ten_kilometres_out_shakes_no_more_than_the_root) {
    Host host;
    start(&host, style);
    host.level.origin = vec(1e4f, 0, 1e4f);
    stand(&host, 1);
    SfVec3 first = vec(0, 0, 0);
    for (int tick = 0; tick < 120; tick++) {
        SfVec3 sway = vec(0.02f * sinf(0.02f * (float)tick), 0, 0);
        host.frame.root.translation = to_host(style, plus(host.level.origin, sway, 1));
        stand(&host, 1);
        first = tick == 0 ? locate(&host, "leftFoot") : first;
        BELOW(distance(locate(&host, "leftFoot"), first), 1e-3f);
    }
    finish(&host);
}
