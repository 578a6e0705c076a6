extends Node3D
## Hands the keys to the player, and moves the platform, the target and the camera.

const Player := preload("player.gd")
const Door := preload("door.gd")
const HELP := """WASD: walk   Shift: run   Space: jump   Drag: look round
E: push the door   T: watch the ball   G: gizmos   Tab: IK is %s"""
const CAMERA_ARM := Vector3(0.0, 1.2, 4.0)

var _time := 0.0
var _camera_yaw := PI - 0.5
var _camera_height := 0.0

@onready var _player: Player = $Player
@onready var _door: Door = $Door
@onready var _platform: Node3D = $Platform
@onready var _target: Node3D = $Target
@onready var _camera: Camera3D = $Camera
@onready var _help: Label = $Help


func _physics_process(delta: float) -> void:
	_time += delta
	_platform.position.y = 0.46 - 0.46 * cos(_time * 0.6)
	_target.position = Vector3(2.5 * cos(_time * 0.7), 2.0, 3.0 + 2.5 * sin(_time * 0.7))
	var stick := Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S))
	_player.steering = stick.rotated(Vector3.UP, _camera_yaw)
	_player.runs = Input.is_physical_key_pressed(KEY_SHIFT)


func _process(delta: float) -> void:
	var focus := _player.get_global_transform_interpolated().origin
	_camera_height = lerpf(_camera_height, focus.y, 1.0 - exp(-5.0 * delta))
	focus.y = _camera_height + 0.9
	_camera.look_at_from_position(focus + CAMERA_ARM.rotated(Vector3.UP, _camera_yaw), focus)
	_help.text = HELP % ("on" if _player.surefoot.active else "off")


func _unhandled_input(event: InputEvent) -> void:
	var drag := event as InputEventMouseMotion
	if drag and drag.button_mask:
		_camera_yaw -= drag.relative.x * 0.006
	var key := event as InputEventKey
	if key and key.pressed and not key.echo:
		_press(key.physical_keycode)


func _press(key: Key) -> void:
	var surefoot := _player.surefoot
	match key:
		KEY_SPACE:
			_player.jump()
		KEY_E:
			_door.push(surefoot)
		KEY_T:
			surefoot["gaze/target"] = null if surefoot["gaze/target"] else _target
		KEY_G:
			var are_shown := surefoot.gizmos == surefoot.GIZMOS_ALWAYS
			surefoot.gizmos = surefoot.GIZMOS_NEVER if are_shown else surefoot.GIZMOS_ALWAYS
		KEY_TAB:
			surefoot.active = not surefoot.active


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
