extends CharacterBody3D
## A third-person character. A ray under its capsule lifts it up steps.

const ACCELERATION := 9.0
const TURN_RATE := 8.0
const GRAVITY := 14.0
const JUMP_SPEED := 4.0
## The seconds in which the mannequin's animations go round.
const WALK_CYCLE := 1.1
const RUN_CYCLE := 0.7

## The way to go, in world space, or zero to stand.
var steering := Vector3.ZERO
var runs := false

var _speed := 0.0

@onready var surefoot: SurefootModifier3D = $Mannequin/Skeleton3D/Surefoot
@onready var _tree: AnimationTree = $AnimationTree
@onready var _walk_speed := surefoot.get_animation_speed("walk")
@onready var _run_speed := surefoot.get_animation_speed("run")


func _physics_process(delta: float) -> void:
	var wanted := 0.0
	if steering != Vector3.ZERO:
		wanted = _run_speed if runs else _walk_speed
		rotation.y = rotate_toward(rotation.y, atan2(steering.x, steering.z), TURN_RATE * delta)
	_speed = move_toward(_speed, wanted, ACCELERATION * delta)
	var rising := velocity.y - GRAVITY * delta
	velocity = global_basis.z * _speed * surefoot.get_pace_speed() + Vector3.UP * rising
	move_and_slide()

	var running := clampf(inverse_lerp(_walk_speed, _run_speed, _speed), 0.0, 1.0)
	var cycle := lerpf(WALK_CYCLE, RUN_CYCLE, running)
	_tree["parameters/moving/blend_amount"] = minf(_speed / _walk_speed, 1.0)
	_tree["parameters/running/blend_amount"] = running
	_tree["parameters/rate/scale"] = surefoot.get_pace_rate() / cycle


func jump() -> void:
	if is_on_floor():
		velocity.y = JUMP_SPEED
		_tree["parameters/flying/request"] = AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE
