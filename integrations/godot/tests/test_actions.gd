extends "suite.gd"

const LEFT := SurefootModifier3D.HAND_LEFT


func test_the_gaze_and_a_hand_follow_a_node() -> void:
	var surefoot := add_figure()
	var ball := add_marker(Vector3(0.3, 1.3, 0.4))
	surefoot["gaze/target"] = ball
	surefoot["hands/left/target"] = ball
	await wait(0.5)
	ball.position.x = 0.45
	ball.position.z = 0.2
	await wait(2.0)
	check(drawn(surefoot, "head").basis.z.x > 0.5, "the head has turned")
	check(drawn(surefoot, "leftHand").origin.distance_to(ball.position) < 0.08, "the hand is there")


func test_a_target_that_is_cleared_in_a_crowd_stays_cleared() -> void:
	add_figure()
	var surefoot := add_figure()
	surefoot["gaze/target"] = add_marker(Vector3(3, 1.6, 1))
	await wait(1.0)
	surefoot["gaze/target"] = null
	await wait(2.0)
	check_near(drawn(surefoot, "head").basis.z.x, 0.0, 0.15, "the head's turn")


func test_a_hand_tells_which_wall_it_touches() -> void:
	var wall := add_box(Vector3(0, 1.9, 0.9), Vector2(4, 1))
	var touched: Array[Node3D] = []
	add_figure().hand_touched.connect(
		func(_hand: int, _at: Vector3, _normal: Vector3, body: Node3D) -> void: touched.append(body)
	)
	await wait(2.0)
	check(wall in touched, "the wall was touched")


func test_a_weapon_is_aimed_and_kicks() -> void:
	var surefoot := add_figure()
	var attachment := BoneAttachment3D.new()
	surefoot.get_parent().add_child(attachment)
	attachment.bone_name = "chest"
	surefoot.muzzle = surefoot.get_path_to(add_marker(Vector3.ZERO, attachment))
	var enemy := Vector3(4, 2, 6)
	surefoot["aim/target"] = enemy
	await wait(2.5)
	var chest := drawn(surefoot, "chest")
	check_near(chest.basis.z.angle_to(enemy - chest.origin), 0.0, 0.02, "the miss")
	surefoot.recoil(0.3)
	await wait(0.08)
	check(drawn(surefoot, "chest").basis.z.angle_to(chest.basis.z) > 0.02, "it kicks")


func test_a_character_ducks_and_takes_a_hit() -> void:
	var surefoot := add_figure()
	await wait(0.2)
	var hips := drawn(surefoot, "hips").origin
	surefoot.set_offset("hips", Vector3.DOWN * 0.2, Quaternion.IDENTITY)
	await wait(2.0)
	check_near(hips.y - drawn(surefoot, "hips").origin.y, 0.2, 0.02, "the duck")
	var head := drawn(surefoot, "head").origin
	surefoot.add_impulse("head", Vector3.FORWARD * 0.15)
	await wait(0.17)
	check(head.z - drawn(surefoot, "head").origin.z > 0.05, "the head is knocked back")


func test_a_lunge_is_warped_to_its_mark() -> void:
	var surefoot := add_figure()
	var player := player_of(surefoot)
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	var mark := Vector3(0.3, 0, 1.0)
	surefoot.warp("lunge", mark, {height = false})
	player.play("lunge")
	var model := model_of(surefoot)
	for tick in 2 * Engine.physics_ticks_per_second:
		await get_tree().physics_frame
		player.advance(get_physics_process_delta_time())
		var motion := surefoot.take_root_motion(get_physics_process_delta_time())
		model.transform = Transform3D(motion.basis * model.basis, model.position + motion.origin)
	check_near(model.position.distance_to(mark), 0.0, 0.01, "the miss")
	check_near(drawn(surefoot, "hips").origin.z, mark.z, 0.15, "where the hips are")
	check(surefoot.get_warp_status() == &"arrived", "it is " + surefoot.get_warp_status())


func test_a_foot_stays_put_under_godots_own_root_motion() -> void:
	var surefoot := add_figure()
	var player := player_of(surefoot)
	var model := model_of(surefoot)
	player.root_motion_track = ^"Skeleton3D:root"
	player.mixer_applied.connect(
		func() -> void: model.position += player.get_root_motion_position()
	)
	player.play("lunge")
	await wait(0.1)
	var toes := drawn(surefoot, "rightToes").origin
	await wait(0.4)
	check(model.position.z > 0.2, "it has set out")
	check_near(drawn(surefoot, "rightToes").origin.distance_to(toes), 0.0, 0.02, "the slip")
	await wait(1.5)
	check_near(drawn(surefoot, "hips").origin.z, 0.85, 0.1, "where the hips end")


func test_bad_calls_are_explained() -> void:
	var surefoot := add_figure()
	check(not surefoot.interact(7, self, {}), "there is no such hand")
	expect_complaint("no hand 7")
	surefoot.interact(LEFT, null, {})
	expect_complaint("handle is null")
	surefoot.interact(LEFT, self, {secnods = 1})
	expect_complaint("secnods")
	surefoot.warp("lunj", Vector3.ZERO, {})
	expect_complaint("lunge")
	surefoot.add_impulse("tail", Vector3.UP)
	expect_complaint("tail")
	check(not surefoot.is_foot_planted(99), "there is no such leg")


func test_the_demo_is_played_by_its_keys() -> void:
	get_child(0).free()
	var demo: Node3D = preload("demo/demo.tscn").instantiate()
	add_child(demo)
	var player: Player = demo.get_node("Player")
	await _hold(KEY_W, 0.5)
	check(player.position.length() > 0.3, "it walks")
	await wait(0.5)
	player.transform = Transform3D(Basis.IDENTITY, Vector3(-2.9, 0, 1.5))
	await _hold(KEY_T, 0.5)
	check(not (player.surefoot["gaze/target"] as NodePath).is_empty(), "it watches the ball")
	await _hold(KEY_E, 0.8)
	check(player.surefoot.is_holding(LEFT), "its hand is on the door")
	await _hold(KEY_G, 1.5)
	check((demo.get_node("Door") as Node3D).rotation.y < -1.0, "the door has opened")
	await _hold(KEY_TAB, 0.1)
	check(not player.surefoot.active, "IK is off")


func _hold(code: Key, seconds: float) -> void:
	for pressed: bool in [true, false]:
		var key := InputEventKey.new()
		key.physical_keycode = code
		key.pressed = pressed
		Input.parse_input_event(key)
		await wait(seconds if pressed else 0.0)
