extends SceneTree
## Runs each method that starts with `test_`, in a level of its own. An argument picks by name.

const Complaints := preload("complaints.gd")
const Suite := preload("suite.gd")
const SUITES: Array[String] = ["feet", "animations", "parameters", "actions", "lifetimes"]


func _initialize() -> void:
	var complaints := Complaints.new()
	OS.add_logger(complaints)
	var only := "".join(OS.get_cmdline_user_args())
	var failures := 0
	await process_frame
	for file in SUITES:
		var script: GDScript = load("res://test_%s.gd" % file)
		if not script.can_instantiate():
			failures += 1
			continue
		for method in script.get_script_method_list():
			var title: String = method.name
			if title.begins_with("test_") and (only.is_empty() or only in title):
				failures += int(not await _passes(script, title, complaints))
	OS.remove_logger(complaints)
	quit(mini(failures, 1))


func _passes(script: GDScript, title: String, complaints: Complaints) -> bool:
	var suite: Suite = script.new()
	suite.complaints = complaints.heard
	root.add_child(suite)
	await suite.call(title)
	suite.queue_free()
	await process_frame
	await process_frame
	var passed := complaints.heard.is_empty()
	print("ok   " if passed else "FAIL ", title)
	complaints.heard.clear()
	return passed
