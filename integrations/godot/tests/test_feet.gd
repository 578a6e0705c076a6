extends "suite.gd"


func test_one_node_puts_a_foot_on_a_kerb_as_far_as_it_has_influence() -> void:
	add_kerb()
	var surefoot := add_figure()
	await wait(1.5)
	check(surefoot.get_warnings().is_empty(), "nothing is wrong")
	check_near(step_of(surefoot), 0.15, 0.01, "the step")
	surefoot.influence = 0.5
	await wait(0.1)
	check_near(step_of(surefoot), 0.06, 0.03, "half of the step")
	surefoot.active = false
	await wait(0.1)
	check_near(step_of(surefoot), 0.0, 0.005, "the step with no IK")


func test_feet_pass_through_other_layers_and_other_characters() -> void:
	add_kerb().collision_layer = 2
	var bystander := CharacterBody3D.new()
	var kerb := add_kerb()
	add_child(bystander)
	kerb.get_child(0).reparent(bystander)
	var surefoot := add_figure()
	surefoot["feet/mask"] = 1
	await wait(1.5)
	check_near(step_of(surefoot), 0.0, 0.005, "the step")


func test_feet_pass_through_one_character_after_another() -> void:
	add_kerb()
	var surefoot := add_figure()
	await wait(1.5)
	for passer in 12:
		var bystander := CharacterBody3D.new()
		var box := add_box(Vector3(0.52, 0.3, 0.0), Vector2(1, 1))
		add_child(bystander)
		box.get_child(0).reparent(bystander)
		surefoot.teleport()
		await wait(0.1)
		check_near(step_of(surefoot), 0.15, 0.01, "the step")
		bystander.free()


func test_footsteps_name_the_stairs_and_the_pace_drops_on_them() -> void:
	var stairs: Array[Node3D] = []
	for step in range(1, 9):
		stairs.append(add_box(Vector3(0, 0.17 * step, 1.5 + 0.3 * step), Vector2(2, 0.3)))
	var player := add_player()
	var trodden: Array[Node3D] = []
	player.surefoot.foot_planted.connect(
		func(_leg: int, at: Vector3, _normal: Vector3, collider: Node3D) -> void:
			check_near(at.y, collider.position.y, 0.01, "the height of a footstep")
			trodden.append(collider)
	)
	player.steering = Vector3.BACK
	await wait(5.0)
	check(player.surefoot.get_pace_speed() < 0.8, "it is advised to slow down")
	check(stairs.slice(1, 4).all(trodden.has), "it takes one tread at a time")


func test_the_demo_is_walked_over_its_stairs_and_stood_on_its_slope() -> void:
	var demo: Node3D = (load("res://demo/demo.tscn") as PackedScene).instantiate()
	add_child(demo)
	demo.set_physics_process(false)
	var player: Player = demo.get_node("Player")
	watch(player.surefoot.get_skeleton())
	await wait(0.5)
	var level_height := drawn(player.surefoot, "leftFoot").origin.y
	player.steering = Vector3.BACK
	for frame in 900:
		await wait(0.0)
		if player.position.z > 6.8:
			break
	player.steering = Vector3.ZERO
	await wait(2.0)
	var slope: CSGBox3D = demo.get_node("Level/Slope")
	for foot: String in ["leftFoot", "rightFoot"]:
		var ankle := slope.transform.affine_inverse() * drawn(player.surefoot, foot)
		check_near(ankle.origin.y - slope.size.y / 2, level_height, 0.01, "the ankle's height")
		check(ankle.basis.y.y > 0.995, "the sole lies on the slope")


func test_feet_ride_a_platform() -> void:
	var platform := add_box(Vector3(0, 0.5, 0), Vector2(4, 4), AnimatableBody3D.new())
	var surefoot := add_player(platform.position).surefoot
	await wait(1.0)
	var before := platform.to_local(drawn(surefoot, "leftFoot").origin)
	var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(platform, "position", Vector3(3, 1.5, 0), 3.0).set_trans(Tween.TRANS_SINE)
	await wait(1.5)
	var seen := platform.get_global_transform_interpolated()
	check(seen.origin.x > 1.0 and surefoot.is_foot_planted(0), "it is carried, on a planted foot")
	var slip := before.distance_to(seen.inverse() * drawn(surefoot, "leftFoot").origin)
	check_near(slip, 0.0, 0.005, "the slip")


func test_feet_ride_scenery_that_is_moved() -> void:
	var deck := add_box(Vector3(0, 0.5, 0), Vector2(4, 4))
	var surefoot := add_figure(deck.position + Vector3.RIGHT)
	model_of(surefoot).reparent(deck)
	await wait(1.0)
	var on_deck := func() -> Vector3:
		return drawn(surefoot, "leftFoot").origin * deck.get_global_transform_interpolated()
	var before: Vector3 = on_deck.call()
	var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(deck, "rotation:y", 4.0, 4.0)
	var slip := 0.0
	for frame in 90:
		await wait(0.0)
		slip = maxf(slip, before.distance_to(on_deck.call()))
	check_near(slip, 0.0, 0.005, "the slip")


func test_a_walk_on_the_spot_is_left_as_it_is() -> void:
	var surefoot := add_figure()
	player_of(surefoot).get_animation("walk").loop_mode = Animation.LOOP_LINEAR
	player_of(surefoot).play("walk")
	await wait(2.0)
	var skeleton := surefoot.get_skeleton()
	var change := 0.0
	for frame in 70:
		await wait(0.0)
		var animated := skeleton.get_bone_global_pose(skeleton.find_bone("leftFoot")).origin
		change = maxf(change, animated.distance_to(drawn(surefoot, "leftFoot").origin))
	check_near(change, 0.0, 0.02, "the foot's distance from its animation")


func test_feet_let_go_in_a_jump() -> void:
	var player := add_player()
	await wait(0.5)
	check(player.surefoot.is_foot_planted(0), "it stands")
	player.jump()
	await wait(0.1)
	check(not player.surefoot.is_foot_planted(0), "it has left the ground")


func test_a_crowd_stands_as_one_alone_does_and_earlier_modifiers_count() -> void:
	add_kerb()
	var crowd: Array[SurefootModifier3D] = [add_figure(), add_figure(), add_figure()]
	var late := add_figure()
	var look := LookAtModifier3D.new()
	late.get_parent().add_child(look)
	late.get_parent().move_child(look, 0)
	look.bone_name = "head"
	look.target_node = look.get_path_to(add_marker(Vector3(5, 1.6, 1)))
	await wait(1.0)
	check(crowd[2].get_crowd_size() == 3 and late.get_crowd_size() == 1, "three go together")
	check_near(step_of(crowd[2]), step_of(late), 0.001, "the step in a crowd")
	check(drawn(late, "head").basis.z.x > 0.8, "the earlier modifier has turned the head")


func test_a_skeleton_may_be_turned_scaled_and_updated_in_physics() -> void:
	add_box(Vector3(0, 0.3, -0.52), Vector2(1, 1))
	var surefoot := add_figure()
	model_of(surefoot).basis = Basis(Vector3.UP, PI / 2).scaled(Vector3.ONE * 2)
	model_of(surefoot).reparent(add_marker(Vector3.ONE))
	var callback := Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS
	surefoot.get_skeleton().modifier_callback_mode_process = callback
	await wait(2.0)
	check_near(step_of(surefoot), 0.3, 0.02, "the step")


func test_an_armature_may_lie_on_its_back_in_centimetres() -> void:
	add_kerb()
	var surefoot := add_figure()
	var skeleton := surefoot.get_skeleton()
	player_of(surefoot).free()
	skeleton.basis = Basis(Vector3.RIGHT, PI / 2).scaled(Vector3.ONE * 0.01)
	skeleton.set_bone_rest(0, skeleton.transform.affine_inverse())
	skeleton.reset_bone_poses()
	await wait(1.5)
	check_near(step_of(surefoot), 0.15, 0.01, "the step")
	check_near(drawn(surefoot, "head").origin.y, 1.55, 0.1, "the height of the head")


func test_a_bone_map_names_the_parts() -> void:
	var surefoot := add_figure()
	var map := BoneMap.new()
	map.profile = SkeletonProfileHumanoid.new()
	for index in map.profile.bone_size:
		var part := map.profile.get_bone_name(index)
		map.set_skeleton_bone_name(part, part.to_camel_case())
	map.set_skeleton_bone_name("Head", "neck")
	map.set_skeleton_bone_name("Neck", "")
	surefoot.bone_map = map
	await wait(0.1)
	check(surefoot["gaze/joints/2/joint"] == "neck", "the gaze turns the bone")
	check(surefoot.get("gaze/joints/3/joint") == null, "the gaze ends at the mapped head")
