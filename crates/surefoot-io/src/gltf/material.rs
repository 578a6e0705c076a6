//! As much of a material as a preview needs: its base colour and texture.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::accessor::Reader;
use super::json::{Object, whole};
use super::primitive::Primitive;
use crate::error::Result;
use crate::format::is_png_or_jpeg;
use crate::mesh::Mesh;

pub(super) struct Materials<'a> {
    reader: &'a Reader<'a>,
    /// By buffer view, so that meshes share one copy.
    images: HashMap<usize, Option<Arc<[u8]>>>,
    /// Views may overlap, and their copies must not outgrow the file many times over.
    bytes_left: usize,
}

impl<'a> Materials<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Self {
        Self { reader, images: HashMap::new(), bytes_left: 2 * reader.document.binary.len() }
    }

    /// Sets a mesh's colour, texture and texture coordinates.
    pub fn paint(&mut self, primitive: &Primitive, mesh: &mut Mesh) -> Result<()> {
        let material = self.follow(Some(primitive.object), "material", "materials");
        let glossy = material.and_then(|material| material.extension("KHR_materials_pbrSpecularGlossiness"));
        let (surface, color, texture) = match glossy {
            Some(_) => (glossy, "diffuseFactor", "diffuseTexture"),
            None => (material.and_then(|it| it.child("pbrMetallicRoughness")), "baseColorFactor", "baseColorTexture"),
        };
        mesh.color = surface.and_then(|surface| surface.numbers(color).ok()?).unwrap_or([1.0; 4]);
        let texture = surface.and_then(|surface| surface.child(texture));
        let moved = texture.and_then(|texture| texture.extension("KHR_texture_transform"));
        let set = [moved, texture].into_iter().flatten().find_map(|it| whole(&it.value["texCoord"])).unwrap_or(0);
        mesh.uvs = primitive.attribute(&format!("TEXCOORD_{set}"))?;
        if let Some(moved) = moved {
            let transform = uv_transform(moved)?;
            mesh.uvs.iter_mut().flatten().for_each(|uv| *uv = transform.transform_point2(Vec2::from(*uv)).into());
        }
        mesh.texture = self.image(texture).filter(|_| mesh.uvs.is_some());
        Ok(())
    }

    /// A broken link here costs only some colour, so it is no error.
    fn follow(&self, from: Option<Object>, key: &str, collection: &'static str) -> Option<Object<'a>> {
        self.reader.document.get(collection, whole(&from?.value[key])?).ok()
    }

    fn image(&mut self, texture: Option<Object>) -> Option<Arc<[u8]>> {
        let image = self.follow(self.follow(texture, "index", "textures"), "source", "images");
        let view = self.follow(image, "bufferView", "bufferViews")?;
        let copy = || {
            let bytes = self.reader.document.bytes(view).ok().filter(|bytes| is_png_or_jpeg(bytes))?;
            self.bytes_left = self.bytes_left.checked_sub(bytes.len())?;
            Some(Arc::from(bytes))
        };
        self.images.entry(view.index).or_insert_with(copy).clone()
    }
}

fn uv_transform(extension: Object) -> Result<Affine2> {
    let scale = extension.numbers("scale")?.map_or(Vec2::ONE, Vec2::from);
    let offset = extension.numbers("offset")?.map_or(Vec2::ZERO, Vec2::from);
    let angle = extension.value["rotation"].as_f64().unwrap_or(0.0) as f32;
    Ok(Affine2::from_scale_angle_translation(scale, -angle, offset))
}
