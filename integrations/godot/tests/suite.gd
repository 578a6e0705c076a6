extends Node3D
## What tests share: a floor, things to put on it, and ways to look at what Godot draws.

const Player := preload("demo/player.gd")
const PLAYER := preload("demo/player.tscn")
const MANNEQUIN := preload("demo/mannequin.glb")

var complaints: Array[String]

## For each skeleton's id, its bones in world space as they were last drawn.
var _drawn: Dictionary[int, Array] = {}


func _ready() -> void:
	add_box(Vector3.ZERO, Vector2(200, 200))


func check(holds: bool, what: String) -> void:
	if not holds:
		push_error("not so: " + what)


func check_near(value: float, wanted: float, tolerance: float, what: String) -> void:
	check(absf(value - wanted) <= tolerance, "%s is %f, not %f" % [what, wanted, value])


func expect_complaint(words: String) -> void:
	var index := complaints.find_custom(func(heard: String) -> bool: return words in heard)
	check(index >= 0, "there is a complaint about " + words)
	if index >= 0:
		complaints.remove_at(index)


func wait(seconds: float) -> void:
	await get_tree().create_timer(seconds).timeout


## A box a metre deep, by the middle of its top.
func add_box(top: Vector3, size: Vector2, body: StaticBody3D = StaticBody3D.new()) -> StaticBody3D:
	var box := BoxShape3D.new()
	box.size = Vector3(size.x, 1.0, size.y)
	var shape := CollisionShape3D.new()
	shape.shape = box
	shape.position.y = -0.5
	body.position = top
	body.add_child(shape)
	add_child(body)
	return body


## A step under the left foot of a figure that stands at the origin.
func add_kerb() -> StaticBody3D:
	return add_box(Vector3(0.52, 0.15, 0.0), Vector2(1, 1))


func add_marker(at: Vector3, parent: Node = self) -> Node3D:
	var marker := Marker3D.new()
	marker.position = at
	parent.add_child(marker)
	return marker


## The imported mannequin, with the one node and no body.
func add_figure(at := Vector3.ZERO) -> SurefootModifier3D:
	var model: Node3D = MANNEQUIN.instantiate()
	var surefoot := SurefootModifier3D.new()
	model.position = at
	model.get_node("Skeleton3D").add_child(surefoot)
	add_child(model)
	player_of(surefoot).play("idle")
	watch(surefoot.get_skeleton())
	return surefoot


func add_player(at := Vector3.ZERO) -> Player:
	var player: Player = PLAYER.instantiate()
	player.position = at
	add_child(player)
	watch(player.surefoot.get_skeleton())
	return player


func model_of(surefoot: SurefootModifier3D) -> Node3D:
	return surefoot.get_parent().get_parent()


func player_of(surefoot: SurefootModifier3D) -> AnimationPlayer:
	return model_of(surefoot).get_node("AnimationPlayer")


func watch(skeleton: Skeleton3D) -> void:
	skeleton.skeleton_updated.connect(_note.bind(skeleton))


func drawn(surefoot: SurefootModifier3D, bone: String) -> Transform3D:
	var skeleton := surefoot.get_skeleton()
	return _drawn[skeleton.get_instance_id()][skeleton.find_bone(bone)]


## How much higher the left ankle is drawn than the right.
func step_of(surefoot: SurefootModifier3D) -> float:
	return drawn(surefoot, "leftFoot").origin.y - drawn(surefoot, "rightFoot").origin.y


func save_json(file: String, text: String) -> JSON:
	FileAccess.open("res://" + file, FileAccess.WRITE).store_string(text)
	return load("res://" + file)


func _note(skeleton: Skeleton3D) -> void:
	var place := skeleton.get_global_transform_interpolated()
	var locate := func(bone: int) -> Transform3D: return place * skeleton.get_bone_global_pose(bone)
	_drawn[skeleton.get_instance_id()] = range(skeleton.get_bone_count()).map(locate)
