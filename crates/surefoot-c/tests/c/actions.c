// Interactions, weapons, impulses and offsets.
#include "host.h"

static SfVec3 right_palm(const Host *host) {
    int32_t joint;
    SfTransform palm;
    OK(sf_rig_palm(host->rig, 1, &joint, &palm));
    CHECK(joint == find(host, "rightHand"));
    return locate_point(host, "rightHand", from_host(host->style, palm.translation));
}

TEST(hand_arrives_on_time_follows_its_handle_and_lets_go) {
    Host host;
    SfEvent event = sf_default_event();
    SfInteraction interaction = sf_default_interaction();
    SfGoal goal = goal_at(style, vec(-0.2f, 1.0f, 0.7f));
    bool is_holding;
    start(&host, style);
    stand(&host, 1);
    FAILS(sf_character_interact(host.character, &interaction), SF_ERROR_NULL, "both of");
    goal.grip = SF_GRIP_BAR;
    goal.grip_radius = 0.02f * host.conventions.units_per_metre;
    interaction.goals[1] = &goal;
    interaction.time = 30 * host.frame.dt;
    OK(sf_character_interact(host.character, &interaction));
    stand(&host, 30);
    OK(sf_character_event(host.character, 0, &event));
    CHECK(event.kind == SF_EVENT_HAND_ARRIVED && event.limb == 1);
    for (int tick = 0; tick < 30; tick++) {
        SfVec3 handle = vec(-0.2f - 0.005f * (float)tick, 1.0f, 0.7f);
        goal.position = to_host(style, handle);
        OK(sf_character_move_object(host.character, 1, &goal));
        stand(&host, 1);
        BELOW(distance(right_palm(&host), handle), 0.005f);
    }
    BELOW(distance(locate(&host, "rightMiddleDistal"), right_palm(&host)), 0.07f);
    CHECK(sf_character_hand(host.character, 1, NULL, &is_holding) == SF_OK && is_holding);
    OK(sf_character_set_target(host.character, "hands.right.target", NULL));
    stand(&host, 1);
    CHECK(sf_character_event(host.character, 0, &event) == SF_OK && event.kind == SF_EVENT_HAND_LET_GO);
    FAILS(sf_character_move_object(host.character, 2, &goal), SF_ERROR_ARGUMENT, "no hand 2");
    finish(&host);
}

TEST(weapon_aims_from_a_duck_and_kicks) {
    Host host;
    SfTransform muzzle, duck;
    SfImpulse impulse = sf_default_impulse();
    SfGoal goal = goal_at(style, vec(5, 3, 20));
    float angle, kick = 0;
    memset(&muzzle, 0, sizeof muzzle);
    duck = muzzle;
    duck.translation = to_host(style, vec(0, -0.2f, 0));
    start(&host, style);
    stand(&host, 1);
    float height = locate(&host, "hips").y;
    OK(sf_character_set_weapon(host.character, find(&host, "rightHand"), &muzzle));
    OK(sf_character_set_target(host.character, "aim.target", &goal));
    OK(sf_character_set_offset(host.character, "hips", &duck));
    stand(&host, 90);
    BELOW(fabsf(height - 0.2f - locate(&host, "hips").y), 0.005f);
    CHECK(sf_character_aim_error(host.character, &angle) == SF_OK && angle >= 0 && angle < 0.005f);
    impulse.recoil = 0.2f;
    OK(sf_character_add_impulse(host.character, &impulse));
    for (int tick = 0; tick < 20; tick++) {
        stand(&host, 1);
        OK(sf_character_aim_error(host.character, &angle));
        kick = fmaxf(kick, angle);
    }
    BELOW(fabsf(kick - 0.2f) + angle, 0.02f);
    impulse.part = "chset";
    CHECK(sf_character_add_impulse(host.character, &impulse) != SF_OK && strstr(sf_last_error(), "chest"));
    FAILS(sf_character_set_offset(host.character, "head", NULL), SF_ERROR_SETTING, "hips or chest");
    finish(&host);
}

TEST(goal_from_a_header_with_no_grip_is_read_only_as_far_as_its_size) {
    Host host;
    SfGoal goal = goal_at(style, vec(0.2f, 1.4f, 0.4f));
    SfReach reach = sf_default_reach();
    goal.size = offsetof(SfGoal, grip_radius);
    goal.grip = 99;
    start(&host, style);
    OK(sf_character_set_target(host.character, "hands.left.target", &goal));
    stand(&host, 1);
    CHECK(sf_character_reach(host.character, "hands.left.target", &reach) == SF_OK && reach.status == SF_REACH_REACHED);
    finish(&host);
}
