extends "suite.gd"
## Times crowds that take turns to walk over kerbs: with no IK, with Godot's and with ours.

const Walker := preload("walker.gd")
const PlainFeet := preload("plain_feet.gd")
const TITLES: Array[String] = [
	"animation alone", "TwoBoneIK3D and RayCast3D", "Surefoot", "Surefoot, with cheap feet"
]
const COUNT := 100
const TURNS := 6
const FRAMES := 40
## The frames at the start of a turn that are not timed.
const WARM_UP := 10
const WALK_SPEED := 1.2


func _ready() -> void:
	super()
	for kerb in 20:
		add_box(Vector3(0, 0.12, kerb * 1.5), Vector2(40, 0.7))
	var crowds: Array[Node3D] = [_add_crowd(), _add_crowd(), _add_crowd(), _add_crowd()]
	for walker: Walker in crowds[1].get_children():
		walker.skeleton.add_child(PlainFeet.new())
	for walker: Walker in crowds[2].get_children() + crowds[3].get_children():
		walker.add_surefoot()
	for walker: Walker in crowds[3].get_children():
		walker.surefoot["feet/mode"] = "cheap"
	var times: Array[Array] = [[], [], [], []]
	for turn in TURNS:
		for index in crowds.size():
			times[index].append_array(await _time(crowds[index]))
	var costs := times.map(_lowest_decile)
	print("%d characters, in microseconds a frame for each, without their bodies:" % COUNT)
	print("  %-26s %6.1f" % [TITLES[0], costs[0]])
	for index in range(1, costs.size()):
		var own: float = costs[index] - costs[0]
		var figures := [TITLES[index], costs[index], own, own / (costs[1] - costs[0])]
		print("  %-26s %6.1f, of which IK %5.1f: %.2f of Godot's" % figures)
	get_tree().quit()


func _add_crowd() -> Node3D:
	var crowd := Node3D.new()
	crowd.process_mode = Node.PROCESS_MODE_DISABLED
	add_child(crowd)
	for index in COUNT:
		var walker := Walker.new(MANNEQUIN.instantiate() as Node3D, "idle", "walk", WALK_SPEED)
		walker.position = Vector3(index % 10 * 2.0 - 9.0, 0.12, index * 0.19)
		walker.throttle = 1.0
		crowd.add_child(walker)
	return crowd


## From the start of each frame's processing to its end, which leaves out the physics tick.
func _time(crowd: Node3D) -> Array[int]:
	var times: Array[int] = []
	crowd.process_mode = Node.PROCESS_MODE_INHERIT
	for frame in FRAMES:
		await get_tree().process_frame
		var start := Time.get_ticks_usec()
		await wait(0.0)
		times.append(Time.get_ticks_usec() - start)
	crowd.process_mode = Node.PROCESS_MODE_DISABLED
	return times.slice(WARM_UP)


func _lowest_decile(times: Array) -> float:
	times.sort()
	return times[floori(times.size() * 0.1)] / float(COUNT)
