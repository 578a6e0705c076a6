//! Items as text, with only what a user's code can depend on.

use std::collections::BTreeSet;

use anyhow::Result;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Fields, FnArg, ImplItem, Item, ItemImpl, Pat, Signature, TraitItem, parse_quote};

use super::modules::{Entry, conditions_in, is_public};

const UNPROMISED: [&str; 6] = ["allow", "cold", "doc", "expect", "inline", "must_use"];

/// A declaration without its comments, bodies and private fields. `conditions` are those of its export.
pub fn item(entry: &Entry, conditions: Vec<Attribute>) -> Result<String> {
    let mut item = entry.item.clone();
    match &mut item {
        Item::Struct(item) => {
            prune(&mut item.attrs);
            if item.fields.iter().any(|field| !is_public(&field.vis)) {
                item.attrs.retain(|attribute| !attribute.path().is_ident("repr"));
            }
            hide_private(&mut item.fields);
        }
        Item::Enum(item) => {
            prune(&mut item.attrs);
            for variant in &mut item.variants {
                prune(&mut variant.attrs);
                variant.fields.iter_mut().for_each(|field| prune(&mut field.attrs));
            }
        }
        Item::Trait(item) => {
            prune(&mut item.attrs);
            for member in &mut item.items {
                if let TraitItem::Fn(method) = member {
                    prune(&mut method.attrs);
                    method.default.iter_mut().for_each(|body| body.stmts.clear());
                }
            }
        }
        Item::Fn(item) => {
            prune(&mut item.attrs);
            item.block.stmts.clear();
        }
        Item::Const(item) => prune(&mut item.attrs),
        Item::Type(item) => prune(&mut item.attrs),
        _ => {}
    }
    let conditions = if conditions.is_empty() { &entry.conditions } else { &conditions };
    pretty(quote!(#(#conditions)* #item))
}

/// One line for the `impl` of a trait, or else one for each public function and constant.
pub fn members(block: &ItemImpl, outer: &[Attribute]) -> Result<Vec<String>> {
    let line = |text: String, own: &[Attribute]| {
        let conditions = conditions_in(&[outer, &block.attrs, own].concat());
        let tidy = |condition: &Attribute| condition.meta.to_token_stream().to_string().replace(" (", "(");
        let conditions: BTreeSet<String> = conditions.iter().map(|it| format!("  #[{}]", tidy(it))).collect();
        format!("{}{}\n", text.trim_end_matches(" {}"), String::from_iter(conditions))
    };
    if block.trait_.is_some() {
        let types = block.items.iter().filter(|member| matches!(member, ImplItem::Type(_))).cloned().collect();
        let bare = ItemImpl { attrs: Vec::new(), items: types, ..block.clone() };
        return Ok(vec![line(one_line(bare.into_token_stream())?, &[])]);
    }
    let lines = block.items.iter().filter_map(|member| {
        let (tokens, attributes) = match member {
            ImplItem::Fn(method) if is_public(&method.vis) => {
                let signature = without_mut(method.sig.clone());
                (quote!(pub #signature {}), &method.attrs)
            }
            ImplItem::Const(constant) if is_public(&constant.vis) => {
                let (name, kind) = (&constant.ident, &constant.ty);
                (quote!(pub const #name: #kind = _;), &constant.attrs)
            }
            _ => return None,
        };
        Some(one_line(tokens).map(|text| line(text.replace(" = _;", ""), attributes)))
    });
    lines.collect()
}

fn prune(attributes: &mut Vec<Attribute>) {
    attributes.retain(|attribute| !UNPROMISED.iter().any(|name| attribute.path().is_ident(name)));
}

/// Leaves one field called `private` in place of all that are.
fn hide_private(fields: &mut Fields) {
    fields.iter_mut().for_each(|field| prune(&mut field.attrs));
    let shown: Vec<_> = fields.iter().filter(|field| is_public(&field.vis)).collect();
    if shown.len() < fields.len() {
        *fields = match fields {
            Fields::Unnamed(_) => Fields::Unnamed(parse_quote!((#(#shown,)* _))),
            _ => Fields::Named(parse_quote!({ #(#shown,)* private: _ })),
        };
    }
}

/// Whether a function changes its own copy of an argument is its own affair.
fn without_mut(mut signature: Signature) -> Signature {
    for input in &mut signature.inputs {
        match input {
            FnArg::Receiver(receiver) if receiver.reference.is_none() => receiver.mutability = None,
            FnArg::Receiver(_) => {}
            FnArg::Typed(argument) => {
                if let Pat::Ident(name) = &mut *argument.pat {
                    name.mutability = None;
                }
            }
        }
    }
    signature
}

fn pretty(tokens: TokenStream) -> Result<String> {
    Ok(prettyplease::unparse(&syn::parse2(tokens)?))
}

fn one_line(tokens: TokenStream) -> Result<String> {
    let text = pretty(tokens)?.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(text.replace("( ", "(").replace(", )", ")"))
}
