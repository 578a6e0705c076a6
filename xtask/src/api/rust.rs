//! A crate's features and public items, in order of name, so that moving code between files changes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, ItemImpl, Type};

use super::declarations;
use super::modules::{Entry, Modules, Place, conditions_in, describe, imports};

pub fn listing(folder: &Path) -> Result<String> {
    let modules = Modules::read(&folder.join("src"))?;
    let mut listing = Listing::default();
    listing.add_exports(&modules, &[])?;
    for (module, entries) in &modules.entries {
        for Entry { item, conditions } in entries {
            if let Item::Impl(block) = item
                && let Some(owner) = listing.owner(&modules, module, block)
            {
                owner.members.extend(declarations::members(block, conditions)?);
            }
        }
    }
    Ok(features(&std::fs::read_to_string(folder.join("Cargo.toml"))?) + &listing.into_text())
}

/// Each feature's name, and what is on by default.
fn features(manifest: &str) -> String {
    let table = manifest.lines().skip_while(|line| *line != "[features]").skip(1);
    let entries = table.take_while(|line| !line.starts_with('[')).filter(|line| !line.starts_with(['#', ' ']));
    let lines = entries.filter_map(|line| {
        let (name, _) = line.split_once(" = ")?;
        Some(format!("// feature {}\n", if name == "default" { line } else { name }))
    });
    lines.collect::<BTreeSet<_>>().into_iter().collect()
}

#[derive(Default)]
struct Listing {
    /// By where each is declared.
    exports: BTreeMap<Place, Export>,
}

/// One public item.
#[derive(Default)]
struct Export {
    /// Every path by which a user can name it.
    paths: BTreeSet<String>,
    declaration: String,
    members: BTreeSet<String>,
}

impl Listing {
    fn add_exports(&mut self, modules: &Modules, module: &[String]) -> Result<()> {
        for Entry { item, .. } in modules.entries_in(module) {
            let Some(described) = describe(item).filter(|described| described.is_public) else { continue };
            let names = match item {
                Item::Use(import) => imports(&import.tree),
                _ => described.name.iter().map(|name| (name.to_string(), vec![name.to_string()])).collect(),
            };
            for (name, path) in names {
                ensure!(name != "*", "`pub use {}::*` can export an item by accident\n  name each", path.join("::"));
                let place = modules.resolve(module, &path);
                let entry = place.as_ref().and_then(|place| modules.entry_at(place));
                if let Some((place, Entry { item: Item::Mod(_), .. })) = place.as_ref().zip(entry) {
                    self.add_exports(modules, place)?;
                    continue;
                }
                let export = self.exports.entry(place.unwrap_or(path.clone())).or_default();
                export.paths.insert([module, &[name]].concat().join("::"));
                export.declaration = match entry {
                    Some(entry) => declarations::item(entry, conditions_in(described.attributes))?,
                    None => format!("pub use {};\n", path.join("::")),
                };
            }
        }
        Ok(())
    }

    /// The public item that an `impl` is listed under. It has none if its trait or any of its types is private.
    fn owner(&mut self, modules: &Modules, module: &[String], block: &ItemImpl) -> Option<&mut Export> {
        let mut named = paths_in(block.self_ty.to_token_stream());
        match &block.trait_ {
            Some((_, path, _)) => named.extend(paths_in(path.to_token_stream())),
            None if matches!(*block.self_ty, Type::Path(_)) => named.truncate(1),
            None => {}
        }
        let own: Vec<Place> = named.iter().filter_map(|path| modules.resolve(module, path)).collect();
        own.iter().all(|place| self.exports.contains_key(place)).then(|| self.exports.get_mut(own.first()?))?
    }

    fn into_text(self) -> String {
        let mut exports: Vec<Export> = self.exports.into_values().collect();
        exports.sort_by(|a, b| a.paths.cmp(&b.paths));
        let text = |Export { paths, declaration, members }| {
            format!("\n// {}\n{declaration}{}", Vec::from_iter(paths).join(", "), String::from_iter(members))
        };
        exports.into_iter().map(text).collect()
    }
}

/// Each run of names with `::` between them.
fn paths_in(tokens: TokenStream) -> Vec<Place> {
    let (mut paths, mut colons) = (Vec::<Place>::new(), 0);
    for tree in tokens {
        match (&tree, paths.last_mut()) {
            (TokenTree::Ident(name), Some(path)) if colons == 2 => path.push(name.to_string()),
            (TokenTree::Ident(name), _) => paths.push(vec![name.to_string()]),
            (TokenTree::Group(group), _) => paths.extend(paths_in(group.stream())),
            _ => {}
        }
        colons = if tree.to_string() == ":" { colons + 1 } else { 0 };
    }
    paths
}

#[cfg(test)]
mod tests {
    const SOURCE: &str = r#"
        mod shown {
            pub struct Leg { pub length: f32, bend: f32 }
            macro_rules! getters {
                ($owner:ty: $($name:ident),*) => { impl $owner { $(pub fn $name(&self) -> f32 { self.bend })* } };
            }
            getters!(Leg: knee, hip);
            trait Private {}
            impl Private for Leg {}
        }
        mod hidden {
            pub struct Leg;
            impl Leg { pub fn secret() {} }
            impl From<Leg> for crate::Leg { fn from(_: Leg) -> Self { unreachable!() } }
        }
        #[cfg(feature = "json")]
        mod file {
            use super::*;
            impl Leg { pub fn save(mut self) {} pub(crate) fn helper() {} }
            impl From<Leg> for f32 { fn from(leg: Leg) -> Self { leg.length } }
        }
        pub use shown::Leg;
    "#;

    const LISTING: &str = r#"// feature json

// Leg
pub struct Leg {
    pub length: f32,
    private: _,
}
impl From<Leg> for f32  #[cfg(feature = "json")]
pub fn hip(&self) -> f32
pub fn knee(&self) -> f32
pub fn save(self)  #[cfg(feature = "json")]
"#;

    #[test]
    fn a_listing_has_what_a_user_can_name_and_nothing_else() {
        let folder = crate::shell::root().join("target/api/example");
        std::fs::create_dir_all(folder.join("src")).unwrap();
        std::fs::write(folder.join("Cargo.toml"), "[features]\n# A comment.\njson = []\n[lints]\na = 1").unwrap();
        std::fs::write(folder.join("src/lib.rs"), SOURCE).unwrap();
        assert_eq!(super::listing(&folder).unwrap(), LISTING);
    }
}
