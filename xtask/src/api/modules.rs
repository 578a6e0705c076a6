//! A crate's modules, with its macros expanded, and what each name in them stands for.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Attribute, Expr, Item, Stmt, UseTree, Visibility};

use super::macros;

/// The names that lead from the top of the crate to a module or an item.
pub type Place = Vec<String>;

/// An item, and the `cfg` attributes of whatever it is in.
pub struct Entry {
    pub item: Item,
    pub conditions: Vec<Attribute>,
}

#[derive(Default)]
pub struct Modules {
    pub entries: BTreeMap<Place, Vec<Entry>>,
    macros: BTreeMap<String, TokenStream>,
}

impl Modules {
    pub fn read(source: &Path) -> Result<Self> {
        let mut modules = Self::default();
        modules.add_file(&source.join("lib.rs"), source, &[], &[])?;
        Ok(modules)
    }

    fn add_file(&mut self, file: &Path, folder: &Path, module: &[String], conditions: &[Attribute]) -> Result<()> {
        let mut add = || {
            let parsed = syn::parse_file(&fs::read_to_string(file)?)?;
            self.add(parsed.items, folder, module, conditions)
        };
        add().with_context(|| format!("in {}", file.display()))
    }

    /// `folder` holds the files of the modules that `items` declare.
    fn add(&mut self, items: Vec<Item>, folder: &Path, module: &[String], outer: &[Attribute]) -> Result<()> {
        for item in items {
            let own = describe(&item).map_or(&[][..], |described| described.attributes);
            let conditions = [outer, &conditions_in(own)].concat();
            if conditions.iter().any(is_for_tests) {
                continue;
            }
            match &item {
                Item::Mod(child) => {
                    let name = child.ident.to_string();
                    let (folder, place) = (folder.join(&name), [module, &[name]].concat());
                    let file = Some(folder.with_extension("rs")).filter(|file| file.exists());
                    match &child.content {
                        Some((_, items)) => self.add(items.clone(), &folder, &place, &conditions)?,
                        None => self.add_file(&file.unwrap_or(folder.join("mod.rs")), &folder, &place, &conditions)?,
                    }
                }
                Item::Macro(call) => {
                    let items = self.items_of(call)?;
                    self.add(items, folder, module, &conditions)?;
                }
                Item::Const(scope) if scope.ident == "_" => {
                    self.add(items_in(&scope.expr), folder, module, &conditions)?;
                }
                _ => {}
            }
            self.entries.entry(module.to_vec()).or_default().push(Entry { item, conditions: outer.to_vec() });
        }
        Ok(())
    }

    /// Remembers a macro's rules, or expands a call. Other crates' macros give nothing.
    fn items_of(&mut self, call: &syn::ItemMacro) -> Result<Vec<Item>> {
        if let Some(name) = &call.ident {
            self.macros.insert(name.to_string(), call.mac.tokens.clone());
        }
        let name = call.mac.path.to_token_stream().to_string();
        let Some(rules) = self.macros.get(&name) else { return Ok(Vec::new()) };
        let tokens = macros::expand(rules, &call.mac.tokens).with_context(|| format!("no rule of {name}! fits"))?;
        Ok(syn::parse2::<syn::File>(tokens).with_context(|| format!("in what {name}! makes"))?.items)
    }

    pub fn entries_in(&self, module: &[String]) -> &[Entry] {
        self.entries.get(module).map_or(&[], Vec::as_slice)
    }

    pub fn entry_at(&self, place: &[String]) -> Option<&Entry> {
        let (name, module) = place.split_last()?;
        let is_named = |entry: &&Entry| describe(&entry.item).and_then(|it| it.name).is_some_and(|own| own == name);
        self.entries_in(module).iter().find(is_named)
    }

    /// Where the item that `path` names in `module` is declared. `None` if that is outside the crate.
    pub fn resolve(&self, module: &[String], path: &[String]) -> Option<Place> {
        path.iter().try_fold(module.to_vec(), |place, name| match name.as_str() {
            "crate" => Some(Place::new()),
            "self" => Some(place),
            "super" => Some(place.split_last()?.1.to_vec()),
            _ => self.find(&place, name),
        })
    }

    fn find(&self, module: &[String], name: &str) -> Option<Place> {
        let place = [module, &[name.to_owned()]].concat();
        if self.entry_at(&place).is_some() {
            return Some(place);
        }
        let all = self.entries_in(module).iter().flat_map(|entry| match &entry.item {
            Item::Use(import) => imports(&import.tree),
            _ => Vec::new(),
        });
        // A path that starts with the name that it gives is another crate's.
        let mut all = all.filter(|(_, path)| path[0] != name);
        match all.clone().find(|(own, _)| own == name) {
            Some((_, path)) => self.resolve(module, &path),
            None => all.find_map(|(own, path)| {
                let is_own_glob = own == "*" && ["crate", "self", "super"].contains(&path[0].as_str());
                self.find(&is_own_glob.then(|| self.resolve(module, &path))??, name)
            }),
        }
    }
}

/// Each name that a `use` brings in, or `*`, with its path.
pub fn imports(tree: &UseTree) -> Vec<(String, Place)> {
    match tree {
        UseTree::Path(step) => {
            let lead = |(name, rest): (String, Place)| (name, [vec![step.ident.to_string()], rest].concat());
            imports(&step.tree).into_iter().map(lead).collect()
        }
        UseTree::Name(last) => vec![(last.ident.to_string(), vec![last.ident.to_string()])],
        UseTree::Rename(last) => vec![(last.rename.to_string(), vec![last.ident.to_string()])],
        UseTree::Glob(_) => vec![("*".to_owned(), Vec::new())],
        UseTree::Group(group) => group.items.iter().flat_map(imports).collect(),
    }
}

/// What most kinds of item have in common.
pub struct Described<'a> {
    pub attributes: &'a [Attribute],
    pub name: Option<&'a syn::Ident>,
    pub is_public: bool,
}

pub fn describe(item: &Item) -> Option<Described<'_>> {
    let (attributes, name, visibility) = match item {
        Item::Const(it) => (&it.attrs, Some(&it.ident), &it.vis),
        Item::Enum(it) => (&it.attrs, Some(&it.ident), &it.vis),
        Item::Fn(it) => (&it.attrs, Some(&it.sig.ident), &it.vis),
        Item::Mod(it) => (&it.attrs, Some(&it.ident), &it.vis),
        Item::Static(it) => (&it.attrs, Some(&it.ident), &it.vis),
        Item::Struct(it) => (&it.attrs, Some(&it.ident), &it.vis),
        Item::Trait(it) => (&it.attrs, Some(&it.ident), &it.vis),
        Item::Type(it) => (&it.attrs, Some(&it.ident), &it.vis),
        Item::Use(it) => (&it.attrs, None, &it.vis),
        Item::Impl(it) => (&it.attrs, None, &Visibility::Inherited),
        Item::Macro(it) => (&it.attrs, None, &Visibility::Inherited),
        _ => return None,
    };
    Some(Described { attributes, name, is_public: is_public(visibility) })
}

pub fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

pub fn conditions_in(attributes: &[Attribute]) -> Vec<Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).cloned().collect()
}

fn is_for_tests(condition: &Attribute) -> bool {
    let text = condition.meta.to_token_stream().to_string().replace(' ', "");
    ["cfg(test)", "cfg(doctest)", "cfg(all(test,"].iter().any(|start| text.starts_with(start))
}

fn items_in(scope: &Expr) -> Vec<Item> {
    let Expr::Block(scope) = scope else { return Vec::new() };
    let item = |statement: &Stmt| syn::parse2(statement.to_token_stream()).ok();
    scope.block.stmts.iter().filter_map(item).collect()
}
