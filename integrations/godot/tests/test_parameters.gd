extends "suite.gd"


func test_the_inspector_is_told_ranges_units_nodes_and_bones() -> void:
	var surefoot := add_figure()
	var hints := {}
	for property in surefoot.get_property_list():
		hints[property.name] = property.hint_string
		if "/" in property.name:
			check(not surefoot.get_parameter_help(property.name).is_empty(), "it has help")
	check(hints["feet/max_step"] == "0.05,2,0.001,suffix:leg lengths", "a length has its unit")
	check("radians_as_degrees" in hints["gaze/max_yaw"], "an angle is shown in degrees")
	check(hints["hands/left/target"] == "Node3D", "a target is a node")
	check("leftHand" in hints["gaze/aimer"], "a bone is picked from a list")


func test_values_are_saved_with_the_scene_and_defaults_are_not() -> void:
	var surefoot := add_figure()
	surefoot["feet/max_step"] = 0.75
	surefoot["gaze/target"] = ^"../Ball"
	surefoot["feet/weight"] = 1.0
	var scene := PackedScene.new()
	scene.pack(surefoot)
	check(scene.get_state().get_node_property_count(0) == 2, "two are saved")
	var copy := scene.instantiate()
	check(copy["feet/max_step"] == 0.75 and copy["gaze/target"] == ^"../Ball", "they come back")
	copy.free()


func test_a_weight_can_be_keyed() -> void:
	add_kerb()
	var surefoot := add_figure()
	await wait(1.0)
	var animation := player_of(surefoot).get_animation("idle").duplicate() as Animation
	var track := animation.add_track(Animation.TYPE_VALUE)
	animation.track_set_path(track, "Skeleton3D/%s:feet/weight" % surefoot.name)
	animation.track_insert_key(track, 0.0, 0.0)
	var library := AnimationLibrary.new()
	library.add_animation("idle", animation)
	player_of(surefoot).add_animation_library("keyed", library)
	player_of(surefoot).play("keyed/idle")
	await wait(2.0)
	check_near(step_of(surefoot), 0.0, 0.005, "the step")
	check(surefoot.get_playing_animations()[0].name == "keyed/idle", "the new clip is known")


func test_a_setting_is_one_characters_own() -> void:
	add_kerb()
	var plain := add_figure()
	var timid := add_figure()
	timid["feet/mask"] = 2
	await wait(1.5)
	check_near(step_of(plain), 0.15, 0.01, "the step of the one that sees the kerb")
	check_near(step_of(timid), 0.0, 0.005, "the other's")


func test_a_rig_file_gives_the_defaults() -> void:
	var surefoot := add_figure()
	surefoot.rig_file = save_json("good.rig.json", '{"version": 1, "hands": {"reach": 0.8}}')
	await wait(0.1)
	check_near(surefoot["hands/reach"], 0.8, 1e-6, "the reach")
	surefoot.rig_file = save_json("bad.rig.json", '{"humanoid": {"head": "haed"}}')
	check("haed" in "".join(surefoot.get_warnings()), "the bone is named")
	expect_complaint("bad.rig.json")


func test_a_bad_set_up_is_a_warning_until_it_is_mended() -> void:
	add_child(SurefootModifier3D.new())
	expect_complaint("parent must be a Skeleton3D")
	var surefoot := add_figure()
	var faults := {"feet/weight": NAN, "feet/max_step": "high", "feet/wieght": 1, "gaze/aimer": "x"}
	for property: String in faults:
		surefoot.set(property, faults[property])
		check(surefoot.get_warnings().size() == 1, property + " is refused")
		expect_complaint(surefoot.name)
		surefoot.set(property, null)
		check(surefoot.get_warnings().is_empty(), property + " is mended")
