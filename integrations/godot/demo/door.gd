extends AnimatableBody3D
## Swings open under a hand, and closes again later.

const OPEN_ANGLE := -1.5
## A hand lets go here, before the plate has gone out of its reach.
const PUSHED_ANGLE := -0.35
const REACH := 1.0

var _swing: Tween

@onready var _plate: Marker3D = $Plate


func push(surefoot: SurefootModifier3D) -> void:
	var hips := surefoot.global_position + Vector3.UP
	if hips.distance_to(_plate.global_position) > REACH or (_swing and _swing.is_running()):
		return
	var swing := _open.bind(surefoot).unbind(1)
	if not surefoot.hand_arrived.is_connected(swing):
		surefoot.hand_arrived.connect(swing)
	surefoot.interact(SurefootModifier3D.HAND_LEFT, _plate, {seconds = 0.6})


func _open(surefoot: SurefootModifier3D) -> void:
	_swing = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	_swing.tween_property(self, "rotation:y", PUSHED_ANGLE, 0.4)
	_swing.tween_callback(surefoot.let_go.bind(SurefootModifier3D.HAND_LEFT))
	_swing.tween_property(self, "rotation:y", OPEN_ANGLE, 1.2)
	_swing.tween_property(self, "rotation:y", 0.0, 2.0).set_delay(3.0)
