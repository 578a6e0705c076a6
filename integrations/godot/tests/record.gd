extends SceneTree
## Walks a character along a route, and records its bones as animated and as drawn.
##
## Its arguments are a JSON file that describes the outing, and the file to write.

const Walker := preload("walker.gd")

var _walker: Walker
var _given: Array[PackedFloat32Array]
var _shown: Array[PackedFloat32Array]
var _frames: Array[Dictionary] = []


func _initialize() -> void:
	var files := OS.get_cmdline_user_args()
	var outing: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(files[0]))
	for box: Dictionary in outing.boxes:
		_add_box(box)
	var model: Node3D = (load(outing.file) as PackedScene).instantiate()
	model.position = _vector(outing.shift)
	_walker = Walker.new(model, outing.idle, outing.walk, outing.speed)
	_walker.position = _vector(outing.start)
	_walker.add_surefoot()
	root.add_child(_walker)
	await process_frame
	_walker.tree.mixer_applied.connect(func() -> void: _given = _bones())
	_walker.skeleton.skeleton_updated.connect(func() -> void: _shown = _bones())
	for leg: Dictionary in outing.route:
		await _follow(leg)
	var names := _walker.skeleton.get_concatenated_bone_names().split(",")
	var text := JSON.stringify({bones = names, frames = _frames})
	FileAccess.open(files[1], FileAccess.WRITE).store_string(text)
	quit()


## Walks to a Z, if the leg has one, or until its seconds are up.
func _follow(leg: Dictionary) -> void:
	_walker.heading = leg.heading
	_walker.throttle = float(leg.has("z"))
	for frame in roundi(leg.seconds * 60):
		await create_timer(0.0).timeout
		var root_place := _walker.get_global_transform_interpolated()
		var noted := {given = _given, shown = _shown, height = root_place.origin.y}
		noted.heading = root_place.basis.get_euler().y
		noted.walking = _walker.tree["parameters/gait/blend_position"]
		noted.time = _walker.tree["parameters/gait/1/current_position"]
		_frames.append(noted)
		if leg.has("z") and (_walker.position.z - leg.z) * cos(leg.heading) > 0.0:
			return


## In world space, column by column.
func _bones() -> Array[PackedFloat32Array]:
	var bones: Array[PackedFloat32Array] = []
	var place := _walker.skeleton.get_global_transform_interpolated()
	for bone in _walker.skeleton.get_bone_count():
		var it := place * _walker.skeleton.get_bone_global_pose(bone)
		var columns := PackedVector3Array([it.basis.x, it.basis.y, it.basis.z, it.origin])
		bones.append(columns.to_byte_array().to_float32_array())
	return bones


func _add_box(box: Dictionary) -> void:
	var shape := BoxShape3D.new()
	shape.size = _vector(box.size)
	var holder := CollisionShape3D.new()
	holder.shape = shape
	var body := StaticBody3D.new()
	body.position = _vector(box.centre)
	body.add_child(holder)
	root.add_child(body)


func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
