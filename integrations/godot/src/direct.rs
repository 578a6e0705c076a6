//! The calls that are made for every bone and every ray, straight through Godot's C interface.
//!
//! The `godot` crate makes sure twice in each call, under a global lock, that the object is alive. That costs more than
//! these methods do. Here it is done once for a run of calls, none of which can reach a script.

use std::marker::PhantomData;
use std::ptr::{from_mut, from_ref, null_mut};
use std::sync::LazyLock;

use godot::classes::{RayCast3D, Skeleton3D};
use godot::prelude::*;
use godot::sys;

struct Method(sys::GDExtensionMethodBindPtr);

// SAFETY: Godot keeps a method unchanged for as long as it runs, for every thread.
unsafe impl Send for Method {}
// SAFETY: as above.
unsafe impl Sync for Method {}

impl Method {
    /// The hash is that of the signature in `extension_api.json`. Godot gives no method that has another.
    fn find(class: &str, name: &str, hash: i64) -> Self {
        let names = [class, name].map(StringName::from);
        // SAFETY: the interface is loaded before any node is made, and both names outlive the call.
        let found = unsafe {
            (sys::get_interface().classdb_get_method_bind)(names[0].string_sys(), names[1].string_sys(), hash)
        };
        assert!(!found.is_null(), "this Godot has no {class}.{name}");
        Self(found)
    }
}

/// A node that is alive. Drop it before calling anything else in Godot.
pub struct Direct<'a, T>(sys::GDExtensionObjectPtr, PhantomData<&'a T>);

impl<'a, T: GodotClass> Direct<'a, T> {
    /// `None` if it has been freed.
    pub fn new(node: &'a Gd<T>) -> Option<Self> {
        node.is_instance_valid().then(|| Self(node.obj_sys(), PhantomData))
    }
}

/// Each line must have its method's signature, with an `i64` for any integer.
macro_rules! methods {
    ($node:ty: $($visibility:vis $class:ident.$name:ident($($argument:ident: $type:ty),*) -> $result:ty = $hash:literal;)*) => {
        impl Direct<'_, $node> {$(
            #[inline]
            $visibility fn $name(&self, $($argument: $type),*) -> $result {
                static METHOD: LazyLock<Method> =
                    LazyLock::new(|| Method::find(stringify!($class), stringify!($name), $hash));
                let mut result = <$result>::default();
                let arguments: &[sys::GDExtensionConstTypePtr] = &[$(from_ref(&$argument).cast()),*];
                // SAFETY: the node is alive and inherits the class. The arguments and the result are plain data, laid
                // out as the signature that was hashed has them. Godot checks a bone's index.
                unsafe {
                    let call = sys::get_interface().object_method_bind_ptrcall;
                    call(METHOD.0, self.0, arguments.as_ptr(), from_mut(&mut result).cast());
                }
                result
            }
        )*}
    };
}

methods! { Skeleton3D:
    pub Skeleton3D.get_bone_pose_position(bone: i64) -> Vector3 = 711720468;
    pub Skeleton3D.get_bone_pose_rotation(bone: i64) -> Quaternion = 476865136;
    pub Skeleton3D.get_bone_pose_scale(bone: i64) -> Vector3 = 711720468;
    pub Skeleton3D.set_bone_pose_position(bone: i64, position: Vector3) -> () = 1530502735;
    pub Skeleton3D.set_bone_pose_rotation(bone: i64, rotation: Quaternion) -> () = 2823819782;
    pub Skeleton3D.set_bone_pose_scale(bone: i64, scale: Vector3) -> () = 1530502735;
}

methods! { RayCast3D:
    pub Node3D.set_position(position: Vector3) -> () = 3460891852;
    pub RayCast3D.set_target_position(target: Vector3) -> () = 3460891852;
    pub RayCast3D.set_collision_mask(mask: i64) -> () = 1286410249;
    pub RayCast3D.force_raycast_update() -> () = 3218959716;
    pub RayCast3D.is_colliding() -> bool = 36873697;
    pub RayCast3D.get_collision_point() -> Vector3 = 3360562783;
    pub RayCast3D.get_collision_normal() -> Vector3 = 3360562783;
    RayCast3D.get_collider() -> Collider = 1981248198;
}

#[repr(transparent)]
struct Collider(sys::GDExtensionObjectPtr);

impl Default for Collider {
    fn default() -> Self {
        Self(null_mut())
    }
}

impl Direct<'_, RayCast3D> {
    /// The instance id of what it hit, or 0 for a body that has no object.
    pub fn collider_id(&self) -> u64 {
        let Collider(object) = self.get_collider();
        // SAFETY: Godot has just looked the object up among the living.
        if object.is_null() { 0 } else { unsafe { (sys::get_interface().object_get_instance_id)(object) } }
    }
}
