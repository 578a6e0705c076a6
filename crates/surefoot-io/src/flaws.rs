//! Small faults that a file is read in spite of.

use std::collections::{BTreeMap, BTreeSet};

use surefoot::{Warning, WarningKind};

use crate::text::listed;

/// For each kind of flaw, the meshes that have it.
#[derive(Default)]
pub(crate) struct Flaws(BTreeMap<&'static str, BTreeSet<String>>);

impl Flaws {
    pub fn note(&mut self, flaw: &'static str, mesh: &str) {
        let meshes = self.0.entry(flaw).or_default();
        if !meshes.contains(mesh) {
            meshes.insert(mesh.to_owned());
        }
    }

    /// One sentence for each kind.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.0.iter().map(|(flaw, meshes)| {
            Warning::new(WarningKind::Damaged, format!("{flaw} in {}", listed(meshes.iter().map(String::as_str))))
        })
    }
}
