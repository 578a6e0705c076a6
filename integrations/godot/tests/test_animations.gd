extends "suite.gd"
## The times and weights that Surefoot works out must make the pose that Godot made.


func test_a_player_is_followed() -> void:
	var surefoot := add_figure()
	player_of(surefoot).play("walk")
	await _check_pose(surefoot, 0.3, 1)
	player_of(surefoot).stop()
	await wait(0.1)
	check(surefoot.get_playing_animations().size() <= 1, "a stopped player is no error")


func test_a_players_cross_fades_are_followed() -> void:
	var surefoot := add_figure()
	var player := player_of(surefoot)
	player.get_animation("walk").loop_mode = Animation.LOOP_LINEAR
	player.play("walk", 0.0, 1.5)
	await wait(0.6)
	player.play("run", 0.6)
	await _check_pose(surefoot, 0.3, 2)
	check_near(surefoot.get_playing_animations()[0].weight, 0.5, 0.06, "the walk's share, half way")
	player.set_blend_time("run", "idle", 0.5)
	player.play("idle")
	await _check_pose(surefoot, 0.12, 3)
	await _check_pose(surefoot, 0.5, 1)
	player.play("walk", 0.0)
	await _check_pose(surefoot, 0.04, 1)


func test_a_cross_fade_is_followed_in_physics_and_at_another_speed() -> void:
	var surefoot := add_figure()
	var player := player_of(surefoot)
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	player.speed_scale = 0.5
	player.playback_default_blend_time = 0.3
	player.play("walk", 0.0)
	await wait(0.4)
	player.play("idle")
	await _check_pose(surefoot, 0.2, 2)
	player.pause()
	await _check_pose(surefoot, 0.2, 2)


func test_a_blend_tree_with_stretched_timelines_is_followed() -> void:
	var player := add_player()
	player.steering = Vector3.BACK
	player.runs = true
	await _check_pose(player.surefoot, 0.08, 2)
	await _check_pose(player.surefoot, 0.15, 2)
	await wait(1.0)
	player.jump()
	await _check_pose(player.surefoot, 0.3, 1)
	await _check_pose(player.surefoot, 0.3, 2)
	await _check_pose(player.surefoot, 0.3, 1)


func test_blend_spaces_are_followed() -> void:
	var line := AnimationNodeBlendSpace1D.new()
	line.add_blend_point(_leaf("run"), 1.0)
	line.add_blend_point(_leaf("walk"), 0.0)
	var plane := AnimationNodeBlendSpace2D.new()
	plane.add_blend_point(_leaf("idle"), Vector2.ZERO)
	plane.add_blend_point(_leaf("lunge"), Vector2.RIGHT)
	plane.add_blend_point(line, Vector2.DOWN)
	var surefoot := add_figure()
	var tree := _add_tree(surefoot, plane)
	tree["parameters/2/blend_position"] = 0.3
	tree["parameters/blend_position"] = Vector2(0.2, 0.5)
	await _check_pose(surefoot, 0.3, 4)
	tree["parameters/blend_position"] = Vector2(-0.5, 0.6)
	await _check_pose(surefoot, 0.1, 3)


func test_a_state_machine_is_followed_through_a_fade() -> void:
	var machine := AnimationNodeStateMachine.new()
	machine.add_node("stand", _leaf("idle"))
	machine.add_node("go", _leaf("walk"))
	var transition := AnimationNodeStateMachineTransition.new()
	transition.xfade_time = 0.5
	transition.xfade_curve = _lopsided_curve()
	machine.add_transition("stand", "go", transition)
	var surefoot := add_figure()
	var tree := _add_tree(surefoot, machine)
	var playback: AnimationNodeStateMachinePlayback = tree["parameters/playback"]
	playback.start("stand")
	await _check_pose(surefoot, 0.2, 1)
	playback.travel("go")
	await _check_pose(surefoot, 0.2, 2)
	await _check_pose(surefoot, 0.5, 1)


func test_shots_and_transitions_are_followed_unless_filtered_from_the_legs() -> void:
	var graph := AnimationNodeBlendTree.new()
	var switch := AnimationNodeTransition.new()
	switch.xfade_time = 1.0
	switch.add_input("stand")
	switch.add_input("go")
	var shot := AnimationNodeOneShot.new()
	shot.fadein_time = 1.0
	var arms := AnimationNodeBlend2.new()
	arms.filter_enabled = true
	arms.set_filter_path("Skeleton3D:leftUpperArm", true)
	for leaf: String in ["idle", "walk", "run", "lunge"]:
		graph.add_node(leaf, _leaf(leaf))
	_wire(graph, "switch", switch, ["idle", "walk"])
	_wire(graph, "shot", shot, ["switch", "lunge"])
	_wire(graph, "arms", arms, ["shot", "run"])
	graph.connect_node("output", 0, "arms")
	var surefoot := add_figure()
	var tree := _add_tree(surefoot, graph)
	tree["parameters/arms/blend_amount"] = 1.0
	tree["parameters/switch/transition_request"] = "stand"
	await _check_pose(surefoot, 1.2, 1)
	tree["parameters/switch/transition_request"] = "go"
	await _check_pose(surefoot, 0.3, 2)
	tree["parameters/shot/request"] = AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE
	await _check_pose(surefoot, 0.3, 3)


func test_quick_fades_along_curves_are_followed_in_every_frame() -> void:
	var graph := AnimationNodeBlendTree.new()
	var switch := AnimationNodeTransition.new()
	switch.xfade_time = 0.2
	switch.xfade_curve = _lopsided_curve()
	switch.add_input("stand")
	switch.add_input("go")
	var shot := AnimationNodeOneShot.new()
	shot.fadein_time = 0.2
	shot.fadeout_time = 0.2
	shot.fadein_curve = _lopsided_curve()
	shot.fadeout_curve = _lopsided_curve()
	for leaf: String in ["idle", "run", "jump"]:
		graph.add_node(leaf, _leaf(leaf))
	_wire(graph, "switch", switch, ["idle", "run"])
	_wire(graph, "shot", shot, ["switch", "jump"])
	graph.connect_node("output", 0, "shot")
	var surefoot := add_figure()
	var tree := _add_tree(surefoot, graph)
	for request: Array in [
		["switch/transition_request", "stand"],
		["switch/transition_request", "go"],
		["shot/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE],
		["shot/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FADE_OUT],
	]:
		await wait(0.1)
		tree["parameters/" + request[0]] = request[1]
		for frame in 18:
			await wait(0.0)
			_check_knees(surefoot)


func test_a_pose_and_a_move_are_laid_over_the_animation() -> void:
	var surefoot := add_figure()
	var poser := SurefootPoseModifier3D.new()
	surefoot.get_parent().add_child(poser)
	surefoot.get_parent().move_child(poser, 0)
	var pose := '{"parts": {"head": [0, 1, 0]}}'
	poser.file = save_json("look.pose.json", pose)
	await wait(0.2)
	check_near(absf(drawn(surefoot, "head").basis.get_euler().y), 1.0, 0.05, "the head's turn")
	var keys := '{"keys": [{"time": 0, "pose": {}}, {"time": 1, "pose": %s}]}' % pose
	poser.file = save_json("look.move.json", keys)
	await wait(0.5)
	check_near(absf(drawn(surefoot, "head").basis.get_euler().y), 0.5, 0.1, "half of the turn")
	var finishes: Array[float] = []
	poser.finished.connect(func() -> void: finishes.append(poser.time))
	await wait(1.0)
	check(finishes == [1.0], "it finishes once")


func _leaf(animation: String) -> AnimationNodeAnimation:
	var leaf := AnimationNodeAnimation.new()
	leaf.animation = animation
	return leaf


func _lopsided_curve() -> Curve:
	var curve := Curve.new()
	curve.add_point(Vector2.ZERO, 0.0, 3.0)
	curve.add_point(Vector2.ONE)
	return curve


func _wire(graph: AnimationNodeBlendTree, title: String, node: AnimationNode, from: Array) -> void:
	graph.add_node(title, node)
	for port in from.size():
		graph.connect_node(title, port, from[port])


func _add_tree(surefoot: SurefootModifier3D, graph: AnimationRootNode) -> AnimationTree:
	var tree := AnimationTree.new()
	tree.tree_root = graph
	tree.anim_player = "../AnimationPlayer"
	player_of(surefoot).stop()
	model_of(surefoot).add_child(tree)
	return tree


func _check_pose(surefoot: SurefootModifier3D, after: float, count: int) -> void:
	await wait(after)
	var playing := surefoot.get_playing_animations()
	check(playing.size() == count, "%d play, in %s" % [count, playing])
	_check_knees(surefoot)


func _check_knees(surefoot: SurefootModifier3D) -> void:
	var playing := surefoot.get_playing_animations()
	var skeleton := surefoot.get_skeleton()
	for bone: String in ["leftLowerLeg", "rightLowerLeg"]:
		var bend := 0.0
		for one in playing:
			var animation := player_of(surefoot).get_animation(one.name)
			var track := animation.find_track("Skeleton3D:" + bone, Animation.TYPE_ROTATION_3D)
			bend += animation.rotation_track_interpolate(track, one.time).get_angle() * one.weight
		var made := skeleton.get_bone_pose_rotation(skeleton.find_bone(bone)).get_angle()
		check_near(bend, made, 0.02, "the bend of %s in %s" % [bone, playing])
