extends CharacterBody3D
## Any imported character, with a blend space of an idle and a walk, and a ray that climbs steps.

const ACCELERATION := 9.0
const TURN_RATE := 8.0
const GRAVITY := 14.0
const LEG_ROOM := 0.6

var heading := 0.0
## From 0, to stand, to 1.
var throttle := 0.0
## The walk's share of the pose.
var walking := 0.0
var skeleton: Skeleton3D
var tree := AnimationTree.new()
var surefoot: SurefootModifier3D

var _walk_speed: float


func _init(model: Node3D, idle: String, walk: String, walk_speed: float) -> void:
	_walk_speed = walk_speed
	floor_snap_length = 0.3
	collision_layer = 2
	var legs := SeparationRayShape3D.new()
	legs.length = LEG_ROOM
	_add_shape(legs, Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3.UP * LEG_ROOM))
	var trunk := CapsuleShape3D.new()
	trunk.radius = 0.28
	trunk.height = 1.2
	_add_shape(trunk, Transform3D(Basis.IDENTITY, Vector3.UP * (LEG_ROOM + 0.6)))
	add_child(model)
	skeleton = model.find_children("*", "Skeleton3D")[0]

	var gait := AnimationNodeBlendSpace1D.new()
	for animation: String in [idle, walk]:
		var player: AnimationPlayer = model.get_node("AnimationPlayer")
		player.get_animation(animation).loop_mode = Animation.LOOP_LINEAR
		var leaf := AnimationNodeAnimation.new()
		leaf.animation = animation
		gait.add_blend_point(leaf, gait.get_blend_point_count())
	var graph := AnimationNodeBlendTree.new()
	graph.add_node("gait", gait)
	graph.add_node("rate", AnimationNodeTimeScale.new())
	graph.connect_node("rate", 0, "gait")
	graph.connect_node("output", 0, "rate")
	tree.tree_root = graph
	tree.anim_player = "../AnimationPlayer"
	model.add_child(tree)


func _physics_process(delta: float) -> void:
	rotation.y = rotate_toward(rotation.y, heading, TURN_RATE * delta)
	walking = move_toward(walking, throttle, ACCELERATION / _walk_speed * delta)
	var speed := walking * _walk_speed * (surefoot.get_pace_speed() if surefoot else 1.0)
	velocity = basis.z * speed + Vector3.UP * (velocity.y - GRAVITY * delta)
	move_and_slide()


func _process(delta: float) -> void:
	var blend: float = tree["parameters/gait/blend_position"]
	tree["parameters/gait/blend_position"] = lerpf(blend, walking, 1.0 - exp(-17.0 * delta))
	tree["parameters/rate/scale"] = surefoot.get_pace_rate() if surefoot else 1.0


func add_surefoot() -> void:
	surefoot = SurefootModifier3D.new()
	skeleton.add_child(surefoot)


func _add_shape(shape: Shape3D, place: Transform3D) -> void:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	holder.transform = place
	add_child(holder)
