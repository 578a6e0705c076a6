// Parameters, targets, walls and events.
#include "host.h"

TEST(every_parameter_is_described_and_takes_its_own_value_back) {
    Host host;
    SfRigInfo info = sf_default_rig_info();
    SfParameter parameter = sf_default_parameter();
    SfValue value = sf_default_value();
    start(&host, style);
    OK(sf_rig_info(host.rig, &info));
    CHECK(info.parameter_count > 100);
    for (size_t index = 0; index < info.parameter_count; index++) {
        OK(sf_rig_parameter(host.rig, index, &parameter));
        OK(sf_character_get(host.character, parameter.name, &value));
        CHECK(*parameter.help && (value.kind == SF_VALUE_NONE ? parameter.is_optional : value.kind == parameter.kind));
        if (value.kind == SF_VALUE_NUMBER || value.kind == SF_VALUE_WHOLE)
            CHECK(parameter.range[0] <= value.number && value.number <= parameter.range[1]);
        SfValue usual = text_value(parameter.default_text);
        if (parameter.scope == SF_SCOPE_CHARACTER) {
            OK(sf_character_set(host.character, parameter.name, &value));
            OK(sf_character_set(host.character, parameter.name, &usual));
        }
        if (strcmp(parameter.name, "feet.mode") == 0)
            CHECK(strcmp(parameter.choices, "planned,cheap") == 0 && strcmp(value.text, "planned") == 0);
    }
    FAILS(sf_rig_parameter(host.rig, info.parameter_count, &parameter), SF_ERROR_ARGUMENT, "no parameter");
    FAILS(sf_character_set_number(host.character, "gaze.wieght", 1), SF_ERROR_SETTING, "\"gaze.weight\"");
    FAILS(sf_character_set_number(host.character, "gaze.weight", 2), SF_ERROR_SETTING, "from 0 to 1");
    FAILS(sf_character_set_number(host.character, "gaze.max_yaw", 1), SF_ERROR_SETTING, "on the rig");
    FAILS(sf_character_set_target(host.character, "gaze.weight", NULL), SF_ERROR_SETTING, "not a target");
    finish(&host);
}

static void check_mask(void *user, const SfRay *ray, SfHit *hit) {
    (void)hit;
    CHECK(ray->size == sizeof *ray && ray->mask == (ray->purpose == SF_PURPOSE_FOOT ? 0x80000001u : UINT32_MAX));
    ((Level *)user)->rays++;
}

TEST(settings_are_given_in_the_hosts_terms_and_saved_in_gltfs) {
    Host host;
    static char json[1 << 20];
    size_t length;
    const char *setting = style == NATIVE ? "feet.floor_offset = -0.25" : "feet.floor_offset = -25";
    SfValue up = text_value(style == NATIVE ? "0,2,1" : "0,1,2"), value = sf_default_value();
    describe(&host, style);
    host.def.parameters = &setting;
    host.def.parameter_count = 1;
    create(&host);
    OK(sf_rig_get(host.rig, "feet.floor_offset", &value));
    CHECK(value.number == -0.25 * host.conventions.units_per_metre);
    FAILS(sf_rig_set(host.rig, "feet.floor_offset", &value), SF_ERROR_SETTING, "when the rig is built");
    value.number = 0x80000001u;
    OK(sf_rig_set(host.rig, "feet.mask", &value));
    host.world.cast_ray = check_mask;
    stand(&host, 2);
    CHECK(host.level.rays > 0);

    OK(sf_rig_set(host.rig, "feet.up", &up));
    OK(sf_rig_to_json(host.rig, json, sizeof json, &length));
    CHECK(length == strlen(json) + 1 && strstr(json, "\"floor_offset\": -0.25"));
    finish(&host);
    describe(&host, NATIVE);
    host.def.json = json;
    host.def.json_length = length - 1;
    create(&host);
    OK(sf_rig_get(host.rig, "feet.up", &value));
    CHECK(distance(value.vector, vec(0, 2, 1)) == 0);
    finish(&host);
}

TEST(head_follows_a_target_that_is_set_by_name_and_returns) {
    Host host;
    SfValue target = sf_default_value();
    target.kind = SF_VALUE_VECTOR;
    target.vector = to_host(style, vec(3, 2, 4));
    start(&host, style);
    OK(sf_character_set(host.character, "gaze.target", &target));
    stand(&host, 60);
    SfVec3 head = locate(&host, "head");
    BELOW(distance(locate_point(&host, "head", vec(0, 0, distance(head, vec(3, 2, 4)))), vec(3, 2, 4)), 0.01f);
    CHECK(host.report.gaze_error >= 0 && host.report.gaze_error < 0.01f);
    OK(sf_character_set_target(host.character, "gaze.target", NULL));
    stand(&host, 180);
    BELOW(fabsf(locate_point(&host, "head", vec(0, 0, 1)).x), 0.01f);
    CHECK(host.report.gaze_error == -1);
    finish(&host);
}

TEST(hand_with_no_turn_has_its_fingers_up_and_says_how_near_it_came) {
    Host host;
    SfReach reach = sf_default_reach();
    SfGoal goal = goal_at(style, vec(0.2f, 1.45f, 0.4f));
    goal.orientation = turn_about_up(style, 0);
    start(&host, style);
    OK(sf_character_set_target(host.character, "hands.left.target", &goal));
    stand(&host, 2);
    BELOW(0.08f - locate(&host, "leftMiddleProximal").y + locate(&host, "leftHand").y, 0);
    CHECK(sf_character_reach(host.character, "hands.left.target", &reach) == SF_OK && reach.status == SF_REACH_REACHED);
    CHECK(sf_character_reach(host.character, "hands.right.target", &reach) == SF_OK && reach.status == SF_REACH_IDLE);
    goal.joint = JOINTS;
    FAILS(sf_character_set_target(host.character, "gaze.target", &goal), SF_ERROR_UNKNOWN_JOINT, "no joint 52");
    goal.position.x = NAN;
    FAILS(sf_character_set_target(host.character, "gaze.target", &goal), SF_ERROR_BAD_INPUT, "not finite");
    finish(&host);
}

TEST(hands_touch_a_wall_and_tell_of_it) {
    Host host;
    SfEvent event = sf_default_event();
    int touches[2] = {0, 0};
    start(&host, style);
    host.world.cast_rays = cast_rays;
    stand(&host, 2);
    host.level.wall_z = 0.35f;
    for (int tick = 0; tick < 150; tick++) {
        stand(&host, 1);
        for (size_t index = 0; index < host.report.event_count; index++) {
            OK(sf_character_event(host.character, index, &event));
            CHECK(event.kind == SF_EVENT_HAND_TOUCHED && event.surface == WALL);
            CHECK((event.position.x > 0) == (event.limb == 0));
            BELOW(fabsf(from_host(style, event.position).z - 0.35f), 1e-3f);
            touches[event.limb]++;
        }
    }
    CHECK(touches[0] == 1 && touches[1] == 1 && host.report.is_touching[0] && host.report.is_touching[1]);
    CHECK(host.level.batches > 0);
    FAILS(sf_character_event(host.character, 0, &event), SF_ERROR_ARGUMENT, "no event 0");
    finish(&host);
}

TEST(character_must_be_reset_after_its_chain_grows) {
    Host host;
    SfValue root = text_value("rightLowerArm");
    start(&host, style);
    OK(sf_rig_set(host.rig, "chains.finger.from", &root));
    FAILS(sf_character_step(host.character, &host.joints, &host.frame, &host.world), SF_ERROR_BAD_INPUT, "reset it");
    OK(sf_character_reset(host.character));
    walk(&host, 1);
    finish(&host);
}
