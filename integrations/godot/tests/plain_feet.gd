extends Node3D
## Foot IK from Godot's own nodes: for each foot, a ray down from the ankle and a TwoBoneIK3D.

const RAY_HEIGHT := 0.5

var _ankles: Array[int] = []
var _rays: Array[RayCast3D] = []
var _targets: Array[Node3D] = []

@onready var _skeleton: Skeleton3D = get_parent()


func _ready() -> void:
	# After the animation.
	process_priority = 1
	for side: String in ["left", "right"]:
		var ray := RayCast3D.new()
		ray.enabled = false
		var target := Node3D.new()
		var pole := Node3D.new()
		pole.position = Vector3(0, 0.5, 2)
		var solver := TwoBoneIK3D.new()
		for node: Node in [ray, target, pole]:
			add_child(node)
		_skeleton.add_child(solver)
		solver.setting_count = 1
		solver.set_root_bone_name(0, side + "UpperLeg")
		solver.set_middle_bone_name(0, side + "LowerLeg")
		solver.set_end_bone_name(0, side + "Foot")
		solver.set_target_node(0, solver.get_path_to(target))
		solver.set_pole_node(0, solver.get_path_to(pole))
		_ankles.append(_skeleton.find_bone(side + "Foot"))
		_rays.append(ray)
		_targets.append(target)


func _process(_delta: float) -> void:
	for leg in 2:
		var ankle := _skeleton.get_bone_global_pose(_ankles[leg]).origin
		var ray := _rays[leg]
		ray.position = Vector3(ankle.x, RAY_HEIGHT, ankle.z)
		ray.force_raycast_update()
		if ray.is_colliding():
			ankle.y += to_local(ray.get_collision_point()).y
		_targets[leg].position = ankle
