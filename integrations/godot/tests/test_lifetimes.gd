extends "suite.gd"


func test_a_character_may_be_freed_by_its_own_footstep() -> void:
	add_kerb()
	var other := add_figure()
	var player := add_player(Vector3(5, 0, 0))
	player.steering = Vector3.BACK
	await wait(0.5)
	var id := player.get_instance_id()
	player.surefoot.foot_planted.connect(player.queue_free.unbind(4))
	await wait(1.5)
	check(not is_instance_id_valid(id), "it has gone")
	check_near(step_of(other), 0.15, 0.01, "the other's step")


func test_a_character_and_its_node_may_be_reparented_and_copied() -> void:
	add_kerb()
	var surefoot := add_figure()
	var second := add_figure()
	await wait(0.3)
	model_of(surefoot).reparent(add_marker(Vector3.ONE))
	await wait(0.3)
	var skeleton := second.get_skeleton()
	second.free()
	var copy: SurefootModifier3D = surefoot.duplicate()
	surefoot.get_parent().add_child(copy)
	await wait(0.1)
	surefoot.reparent(skeleton)
	await wait(1.5)
	check_near(step_of(surefoot), 0.15, 0.01, "the step on another skeleton")
	check_near(step_of(copy), 0.15, 0.01, "the copy's step")


func test_targets_the_ground_and_the_player_may_be_freed() -> void:
	var kerb := add_kerb()
	var surefoot := add_figure()
	var ball := add_marker(Vector3(0.3, 1.2, 0.35))
	surefoot["gaze/target"] = ball
	surefoot.interact(SurefootModifier3D.HAND_LEFT, ball, {ball = 0.04, seconds = 0.5})
	await wait(1.0)
	check(surefoot.is_holding(SurefootModifier3D.HAND_LEFT), "it holds the ball")
	for node: Node in [ball, kerb, player_of(surefoot)] + surefoot.get_children(true):
		node.free()
		await wait(0.1)
	await wait(2.0)
	check(not surefoot.is_holding(SurefootModifier3D.HAND_LEFT), "it has let go")
	check_near(step_of(surefoot), 0.0, 0.01, "the step")


func test_bones_may_be_added_and_cleared() -> void:
	add_kerb()
	var surefoot := add_figure()
	await wait(0.2)
	surefoot.get_skeleton().add_bone("extra")
	await wait(1.5)
	check_near(step_of(surefoot), 0.15, 0.01, "the step")
	player_of(surefoot).free()
	for mesh in surefoot.get_parent().find_children("*", "MeshInstance3D"):
		mesh.free()
	surefoot.get_skeleton().clear_bones()
	await wait(0.1)
	expect_complaint("no bones")


func test_a_level_may_be_paused_and_reloaded() -> void:
	get_tree().change_scene_to_file("res://demo/demo.tscn")
	for turn in 3:
		await wait(0.3)
		var player: Player = get_tree().current_scene.get_node("Player")
		get_tree().paused = true
		await wait(0.1)
		get_tree().paused = false
		check(player.surefoot.is_foot_planted(0), "it stands")
		get_tree().reload_current_scene()
	await wait(0.1)
	get_tree().unload_current_scene()


func test_a_character_may_be_made_on_another_thread() -> void:
	add_kerb()
	var thread := Thread.new()
	thread.start(PLAYER.instantiate)
	var player: Player = thread.wait_to_finish()
	add_child(player)
	watch(player.surefoot.get_skeleton())
	await wait(1.5)
	check_near(step_of(player.surefoot), 0.15, 0.01, "the step")


func test_a_character_that_is_processed_on_another_thread_is_refused() -> void:
	var surefoot := SurefootModifier3D.new()
	var model := MANNEQUIN.instantiate()
	model.process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
	model.get_node("Skeleton3D").add_child(surefoot)
	add_child(model)
	await wait(0.2)
	expect_complaint("main thread")
