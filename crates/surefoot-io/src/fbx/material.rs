//! The base colours and textures of FBX materials.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use surefoot::{Warning, WarningKind};
use ufbx::{Material, MaterialMap, Texture};

use super::math::{affine, property};
use crate::format::is_png_or_jpeg;
use crate::gltf::Finish;
use crate::linked::Links;
use crate::mesh::Mesh;
use crate::text::{listed, quoted};
use crate::{disk, limits};

pub(super) struct Materials<'a> {
    links: &'a Links,
    /// By texture, so that each is looked for and warned of once.
    images: HashMap<u32, Option<Arc<[u8]>>>,
    files: HashMap<PathBuf, Arc<[u8]>>,
    painted: HashSet<u32>,
    pub warnings: Vec<Warning>,
}

impl<'a> Materials<'a> {
    pub fn new(links: &'a Links) -> Self {
        Self { links, images: HashMap::new(), files: HashMap::new(), painted: HashSet::new(), warnings: Vec::new() }
    }

    pub fn paint<'m>(&mut self, material: &'m Material, mesh: &mut Mesh) -> Finish<'m> {
        let base = &material.pbr.base_color;
        let texture = file_of(base);
        mesh.texture = texture.and_then(|texture| self.image(texture)).filter(|_| mesh.uvs.is_some());
        // In FBX a texture replaces the colour; in glTF it would be multiplied by it.
        if base.has_value && mesh.texture.is_none() {
            let ufbx::Vec4 { x, y, z, .. } = base.value_vec4;
            mesh.color = [x, y, z, 1.0].map(|value| value as f32);
        }
        mesh.color[3] = opacity(material);
        if let Some(texture) = texture.filter(|texture| texture.has_uv_transform) {
            let transform = affine(&texture.texture_to_uv);
            for uv in mesh.uvs.iter_mut().flatten() {
                let moved = transform.transform_point3([uv[0].into(), (1.0 - uv[1]).into(), 0.0].into());
                *uv = [moved.x as f32, 1.0 - moved.y as f32];
            }
        }
        if self.painted.insert(material.element.typed_id) {
            self.warn_of_other_maps(material, texture);
        }
        let masks = [&material.pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor];
        let is_mask =
            |texture: &Texture| masks.into_iter().filter_map(file_of).any(|it| file_name(it) == file_name(texture));
        Finish {
            name: &material.element.name,
            has_clear_texture: mesh.texture.is_some() && texture.is_some_and(is_mask),
        }
    }

    fn warn_of_other_maps(&mut self, material: &Material, kept: Option<&Texture>) {
        let textures = material.textures.iter().flat_map(|map| &map.texture.file_textures);
        let others = listed(textures.map(file_name).filter(|&name| kept.map(file_name) != Some(name)));
        if !others.is_empty() {
            let name = quoted(&material.element.name);
            self.warnings.push(Warning::new(
                WarningKind::LeftOut,
                format!("material {name} keeps only its base colour, and not {others}"),
            ));
        }
    }

    fn image(&mut self, texture: &Texture) -> Option<Arc<[u8]>> {
        if let Some(known) = self.images.get(&texture.element.typed_id) {
            return known.clone();
        }
        let found = if texture.content.is_empty() { self.linked(texture) } else { Ok(Arc::from(&*texture.content)) };
        let image =
            found.and_then(|bytes| if is_png_or_jpeg(&bytes) { Ok(bytes) } else { Err("is not a PNG or JPEG image") });
        if let Err(fault) = image {
            self.warnings.push(Warning::new(
                WarningKind::LinkedFile,
                format!("the texture {} {fault}, so it is left out", quoted(file_name(texture))),
            ));
        }
        self.images.entry(texture.element.typed_id).or_insert(image.ok()).clone()
    }

    /// The paths in an FBX file are usually those of its author's machine, so the usual places are tried too.
    fn linked(&mut self, texture: &Texture) -> Result<Arc<[u8]>, &'static str> {
        let name = file_name(texture);
        let nearby =
            ["", "textures/", "Textures/", "../textures/", "../Textures/"].map(|folder| format!("{folder}{name}"));
        let places = [&*texture.relative_filename].into_iter().chain(nearby.iter().map(String::as_str));
        let results: Vec<_> =
            places.chain([&*texture.absolute_filename]).map(|place| self.links.image(place)).collect();
        let telling =
            results.iter().find(|result| result.is_ok()).or(results.iter().find(|it| **it != Err(Links::MISSING)));
        let path = telling.cloned().unwrap_or(Err(Links::MISSING))?;
        if !self.files.contains_key(&path) {
            limits::BYTES.check(self.files.values().map(|bytes| bytes.len()).sum()).map_err(|_| "is one too many")?;
            self.files.insert(path.clone(), disk::read(&path).map_err(|_| "cannot be read")?.into());
        }
        Ok(self.files[&path].clone())
    }
}

/// The name of the set of texture coordinates that a material's base colour uses.
pub(super) fn uv_set_of(material: &Material) -> Option<&str> {
    file_of(&material.pbr.base_color).map(|texture| &*texture.uv_set)
}

fn file_of(map: &MaterialMap) -> Option<&Texture> {
    (&map.texture.as_ref()?.file_textures).into_iter().next()
}

/// Exporters say this in three ways, and leave the other two at any value. None of them means to be invisible by a
/// transparency alone.
fn opacity(material: &Material) -> f32 {
    let value = |map: &MaterialMap| map.has_value.then_some(map.value_vec4);
    let tint = value(&material.fbx.transparency_color).map_or(1.0, |it| (it.x + it.y + it.z) / 3.0);
    let transparency = value(&material.fbx.transparency_factor).map(|factor| factor.x * tint).filter(|&it| it < 1.0);
    let stated = [value(&material.pbr.opacity).map(|it| it.x), property(&material.element, "Opacity").map(|it| it.x)];
    let ways = stated.into_iter().chain([transparency.map(|it| 1.0 - it)]);
    ways.flatten().find(|opacity| (0.0..1.0).contains(opacity)).unwrap_or(1.0) as f32
}

fn file_name(texture: &Texture) -> &str {
    let paths = [&texture.relative_filename, &texture.absolute_filename, &texture.element.name];
    paths
        .into_iter()
        .filter_map(|path| path.rsplit(['/', '\\']).next())
        .find(|name| !name.is_empty())
        .unwrap_or_default()
}
