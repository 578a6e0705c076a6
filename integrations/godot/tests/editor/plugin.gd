@tool
extends EditorPlugin
## Opens the demo's player in the editor, looks at it, and then pulls it about.

const Complaints := preload("../complaints.gd")
const SCENE := "res://demo/player.tscn"
const NODE := "Mannequin/Skeleton3D/Surefoot"


func _ready() -> void:
	if "test-editor" not in OS.get_cmdline_user_args():
		return
	await _frames()
	while EditorInterface.get_resource_filesystem().is_scanning():
		await _frames()
	var complaints := Complaints.new()
	OS.add_logger(complaints)
	EditorInterface.open_scene_from_path(SCENE)
	await _frames()
	await _test_preview_and_inspector()
	await _test_lifetimes()
	OS.remove_logger(complaints)
	print("ok   " if complaints.heard.is_empty() else "FAIL ", "the editor")
	get_tree().quit(mini(complaints.heard.size(), 1))


func _test_preview_and_inspector() -> void:
	var surefoot := _surefoot()
	var ball := Marker3D.new()
	ball.position = Vector3(3, 1.6, 1)
	surefoot.owner.add_child(ball)
	surefoot["gaze/target"] = ball
	surefoot["gaze/half_life"] = 0.0
	EditorInterface.edit_node(surefoot)
	await get_tree().create_timer(1.0).timeout
	var skeleton := surefoot.get_skeleton()
	await skeleton.skeleton_updated
	_check(skeleton.get_bone_global_pose(skeleton.find_bone("head")).basis.z.x > 0.5, "it previews")
	await _frames()
	var gizmo: MeshInstance3D = surefoot.find_children("*", "MeshInstance3D", false, false)[0]
	_check(gizmo.mesh.get_surface_count() == 1, "it draws gizmos")
	var help := surefoot.get_parameter_help("feet/max_step")
	var labels := EditorInterface.get_inspector().find_children("*", "Label", true, false)
	_check(labels.any(func(label: Label) -> bool: return label.text == help), "help is shown")
	ball.free()
	await _frames()
	surefoot.refresh()
	_check("gaze/target" in "".join(surefoot.get_warnings()), "a lost target is a warning")


func _test_lifetimes() -> void:
	var surefoot := _surefoot()
	var skeleton := surefoot.get_skeleton()
	surefoot.reparent(surefoot.owner)
	await _frames()
	_check(not surefoot.get_warnings().is_empty(), "a wrong parent is a warning")
	surefoot.reparent(skeleton)
	await _frames()
	EditorInterface.reload_scene_from_path(SCENE)
	await _frames()
	_check(_surefoot().get_crowd_size() == 1, "it is stepped after a reload")
	EditorInterface.edit_node(_surefoot())
	await _frames()
	_surefoot().get_parent().queue_free()
	await _frames()
	EditorInterface.close_scene()
	await _frames()


func _surefoot() -> SurefootModifier3D:
	return EditorInterface.get_edited_scene_root().get_node(NODE)


func _frames() -> void:
	for frame in 10:
		await get_tree().process_frame


func _check(holds: bool, what: String) -> void:
	if not holds:
		push_error("not so: " + what)
