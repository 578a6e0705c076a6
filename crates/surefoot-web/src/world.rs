//! Ground: meshes of our own, or the host's answers to rays.

use surefoot::{Hit, MeshWorld, Purpose, Ray, Transform, World};
use wasm_bindgen::prelude::*;

use crate::wire::{self, Address};

#[wasm_bindgen]
extern "C" {
    /// `host` in `package/src/world.ts`. Its methods never throw, and leave their answers on the wire.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Host;

    /// Gives the surface that was hit, or -1.
    #[wasm_bindgen(method, js_name = castRay)]
    fn ask_ray(this: &Host, ray: Address, character: i32, is_for_hand: bool, mask: i32) -> i32;

    #[wasm_bindgen(method, js_name = surfaceTransform)]
    fn ask_transform(this: &Host, surface: i32) -> bool;
}

impl World for Host {
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        let address = wire::send(|output| {
            output.vector(ray.origin).vector(ray.direction).numbers([ray.length]);
        });
        let surface = self.ask_ray(address, ray.character as i32, ray.purpose == Purpose::Hand, ray.mask as i32);
        let surface = u64::try_from(surface).ok()?;
        let (distance, normal) = wire::receive(|input| (input.number(), input.vector()));
        let hit = Hit::new(distance, normal.normalize_or(-ray.direction)).with_surface(surface);
        (0.0..=ray.length).contains(&distance).then_some(hit)
    }

    fn surface_transform(&self, surface: u64) -> Option<Transform> {
        self.ask_transform(surface as i32).then(|| wire::receive(|input| input.transform()))
    }
}

/// With a host, the meshes are not used.
#[wasm_bindgen]
pub struct RawWorld {
    host: Option<Host>,
    meshes: MeshWorld,
}

impl RawWorld {
    pub(crate) fn get(&self) -> &dyn World {
        self.host.as_ref().map_or(&self.meshes as &dyn World, |host| host)
    }
}

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(constructor)]
    pub fn new(host: Option<Host>) -> Self {
        Self { host, meshes: MeshWorld::default() }
    }

    pub fn add_mesh(&mut self, surface: i32, positions: &[f32], triangles: &[u32]) -> Result<(), JsError> {
        if !positions.len().is_multiple_of(3) || !triangles.len().is_multiple_of(3) {
            return Err(JsError::new("a mesh needs 3 coordinates for each point, and 3 indices for each triangle"));
        }
        Ok(self.meshes.add_mesh(surface as u64, &wire::points(positions), triangles.as_chunks().0)?)
    }

    pub fn remove_mesh(&mut self, surface: i32) -> bool {
        self.meshes.remove_mesh(surface as u64)
    }

    /// The transform is on the wire.
    pub fn set_transform(&mut self, surface: i32) -> bool {
        wire::succeeded(self.meshes.set_transform(surface as u64, wire::receive(|input| input.transform())))
    }

    /// The matrix is on the wire.
    pub fn set_matrix(&mut self, surface: i32) -> bool {
        let columns = wire::receive(|input| [(); 4].map(|()| [(); 4].map(|()| input.number())));
        wire::succeeded(self.meshes.set_matrix(surface as u64, columns))
    }

    pub fn set_layers(&mut self, surface: i32, layers: i32) -> bool {
        wire::succeeded(self.meshes.set_layers(surface as u64, layers as u32))
    }

    /// The ray is on the wire. Answers with a list of one hit, or of none.
    pub fn cast_ray(&self, mask: i32) -> Address {
        let mut ray = wire::receive(|input| Ray::new(input.vector(), input.vector(), input.number()));
        ray.mask = mask as u32;
        wire::send(|output| {
            output.list(self.meshes.cast_ray(&ray), |output, hit| {
                output.id(hit.surface).numbers([hit.distance]).vector(hit.normal);
            });
        })
    }
}
