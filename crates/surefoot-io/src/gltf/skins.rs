//! Skins: which joints move a mesh, and how it was bound to them.

use glam::{DAffine3, DMat4};
use surefoot::SkinBinding;

use super::accessor::Reader;
use super::nodes::{Nodes, affine};
use crate::error::Result;
use crate::limits;

pub(crate) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_binds: Vec<DAffine3>,
    /// The first joint whose mesh uses this skin.
    holder: Option<usize>,
}

pub(crate) fn read_skins(reader: &Reader, nodes: &Nodes) -> Result<Vec<Skin>> {
    let document = reader.document;
    let mut skins = Vec::new();
    let mut matrices_read = 0;
    for skin in document.all("skins") {
        let joints = skin.wholes("joints")?.into_iter().map(|node| nodes.joint(node)).collect::<Result<Vec<_>>>()?;
        let inverse_binds: Vec<DAffine3> = match skin.whole("inverseBindMatrices")? {
            Some(accessor) => {
                matrices_read += reader.count(accessor)?;
                limits::POINTS.check(matrices_read)?;
                reader.floats(accessor)?.into_iter().take(joints.len()).map(affine).collect()
            }
            None => vec![DAffine3::IDENTITY; joints.len()],
        };
        if inverse_binds.len() < joints.len() {
            return Err(skin.fault("has fewer inverse bind matrices than joints"));
        }
        skins.push(Skin { joints, inverse_binds, holder: None });
    }
    for node in document.all("nodes") {
        if let Some(skin) = node.whole("skin")? {
            skins[document.get("skins", skin)?.index].holder.get_or_insert(nodes.joint(node.index)?);
        }
    }
    Ok(skins)
}

impl Skin {
    pub fn binding(&self) -> SkinBinding {
        let columns = self.inverse_binds.iter().map(|&inverse| DMat4::from(inverse).as_mat4().to_cols_array_2d());
        SkinBinding::new(self.joints.iter().copied().zip(columns)).with_holder(self.holder)
    }
}
