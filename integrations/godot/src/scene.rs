//! Finding things in a scene.

use godot::classes::object::ConnectFlags;
use godot::classes::{BoneAttachment3D, FileAccess, Json, Skeleton3D};
use godot::prelude::*;

/// From the parent upwards.
pub fn ancestors(node: &Gd<impl Inherits<Node>>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(node.upcast_ref().get_parent(), |node| node.get_parent())
}

pub fn children<T: Inherits<Node>>(node: &Gd<impl Inherits<Node>>) -> Vec<Gd<T>> {
    node.upcast_ref().get_children().iter_shared().filter_map(|child| child.try_cast().ok()).collect()
}

pub fn descendants<T: Inherits<Node>>(node: &Gd<impl Inherits<Node>>) -> Vec<Gd<T>> {
    let class = T::class_id().to_gstring();
    let found = node.upcast_ref().find_children_ex("*").type_(&class).owned(false).done();
    found.iter_shared().filter_map(|node| node.try_cast().ok()).collect()
}

/// Where a node is seen, unless it has been freed or has left the tree.
pub fn place_of(node: &mut Gd<Node3D>) -> Option<Transform3D> {
    (node.is_instance_valid() && node.is_inside_tree()).then(|| node.get_global_transform_interpolated())
}

/// The bone of `skeleton` that carries `node`, and the node's place in that bone's space.
pub fn carrier(node: &Gd<Node3D>, skeleton: &Gd<Skeleton3D>) -> Option<(i32, Transform3D)> {
    let (mut node, mut in_bone) = (node.clone(), Transform3D::IDENTITY);
    loop {
        match node.try_cast::<BoneAttachment3D>() {
            Ok(attachment) => {
                let is_own = attachment.get_skeleton().as_ref() == Some(skeleton);
                return is_own.then(|| (attachment.get_bone_idx(), in_bone));
            }
            Err(below) => (in_bone, node) = (below.get_transform() * in_bone, below.get_parent_node_3d()?),
        }
    }
}

/// Calls `listener` after each such signal, once nothing else is running.
pub fn watch(object: &Gd<impl Inherits<Object>>, signal: &str, listener: &Callable) {
    let mut object = object.clone().upcast::<Object>();
    if !object.is_connected(signal, listener) {
        object.connect_flags(signal, listener, ConnectFlags::DEFERRED);
    }
}

/// The file that a resource was loaded from. Godot's own reading of it has lost its whole numbers and its lines.
pub fn file_of(json: &Gd<Json>) -> Result<Vec<u8>, String> {
    let path = json.get_path();
    if FileAccess::file_exists(&path) {
        Ok(FileAccess::get_file_as_bytes(&path).to_vec())
    } else {
        Err("The JSON resource is not a file. Save it as one, and load that.".to_owned())
    }
}
