//! Reading and writing, on small files that the tests make.

mod bvh;
mod clips;
mod extras;
mod fbx;
mod fbx_looks;
mod fbx_motion;
mod flaws;
mod gltf;
mod growth;
mod levels;
mod links;
mod refusals;
mod saving;
mod skins;
mod support;
