//! Reading and writing, on small files that the tests make.

mod bvh;
mod clips;
mod fbx;
mod gltf;
mod growth;
mod levels;
mod refusals;
mod saving;
mod skins;
mod support;
