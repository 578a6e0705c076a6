//! Expands a crate's own `macro_rules!`, since some public items are written by them.

use std::collections::BTreeMap;

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

/// A piece of a rule's pattern, or of its template.
enum Piece {
    Token(TokenTree),
    Group(Group, Vec<Piece>),
    /// Its name and, in a pattern, its kind.
    Variable(String, String),
    /// What is repeated, and the separator.
    Repeat(Vec<Piece>, Option<TokenTree>),
}

/// Each variable's tokens, by its name and its turn in each repetition that it is in.
type Bindings = BTreeMap<(String, Vec<usize>), TokenStream>;

/// What the first of the `rules` that fits makes of `input`.
pub fn expand(rules: &TokenStream, input: &TokenStream) -> Option<TokenStream> {
    let groups = rules.clone().into_iter().filter_map(|tree| match tree {
        TokenTree::Group(group) => Some(group.stream()),
        _ => None,
    });
    groups.collect::<Vec<_>>().chunks_exact(2).find_map(|rule| {
        let mut bindings = Bindings::new();
        bind_all(&pieces(rule[0].clone(), true)?, input.clone(), &[], &mut bindings).ok()?;
        Some(fill(&pieces(rule[1].clone(), false)?, &[], &bindings))
    })
}

fn pieces(tokens: TokenStream, is_pattern: bool) -> Option<Vec<Piece>> {
    let (mut trees, mut found) = (tokens.into_iter(), Vec::new());
    while let Some(tree) = trees.next() {
        found.push(match tree {
            TokenTree::Group(group) => Piece::Group(group.clone(), pieces(group.stream(), is_pattern)?),
            TokenTree::Punct(dollar) if dollar.as_char() == '$' => match trees.next()? {
                TokenTree::Group(group) => {
                    let separator = Some(trees.next()?).filter(|next| !["*", "+", "?"].contains(&&*next.to_string()));
                    if separator.is_some() {
                        trees.next();
                    }
                    Piece::Repeat(pieces(group.stream(), is_pattern)?, separator)
                }
                name if is_pattern => Piece::Variable(name.to_string(), trees.nth(1)?.to_string()),
                name if name.to_string() == "crate" => Piece::Token(name),
                name => Piece::Variable(name.to_string(), String::new()),
            },
            token => Piece::Token(token),
        });
    }
    Some(found)
}

fn bind_all(pattern: &[Piece], input: TokenStream, turns: &[usize], bindings: &mut Bindings) -> syn::Result<()> {
    (|input: ParseStream<'_>| bind(pattern, input, turns, bindings)).parse2(input)
}

fn bind(pattern: &[Piece], input: ParseStream<'_>, turns: &[usize], bindings: &mut Bindings) -> syn::Result<()> {
    for piece in pattern {
        match piece {
            Piece::Token(token) => expect(token, input)?,
            Piece::Group(_, inner) => bind_all(inner, input.parse::<Group>()?.stream(), turns, bindings)?,
            Piece::Variable(name, kind) => _ = bindings.insert((name.clone(), turns.to_vec()), fragment(kind, input)?),
            Piece::Repeat(inner, separator) => {
                for turn in 0.. {
                    let (ahead, mut found) = (input.fork(), Bindings::new());
                    let is_separated = turn == 0 || separator.iter().all(|token| expect(token, &ahead).is_ok());
                    let fits = is_separated && bind(inner, &ahead, &[turns, &[turn]].concat(), &mut found).is_ok();
                    if !fits || ahead.cursor() == input.cursor() {
                        break;
                    }
                    input.advance_to(&ahead);
                    bindings.extend(found);
                }
            }
        }
    }
    Ok(())
}

fn expect(token: &TokenTree, input: ParseStream<'_>) -> syn::Result<()> {
    let is_there = input.parse::<TokenTree>()?.to_string() == token.to_string();
    if is_there { Ok(()) } else { Err(input.error(format!("expected {token}"))) }
}

fn fragment(kind: &str, input: ParseStream<'_>) -> syn::Result<TokenStream> {
    Ok(match kind {
        "expr" => input.parse::<syn::Expr>()?.into_token_stream(),
        "ident" => input.parse::<syn::Ident>()?.into_token_stream(),
        "meta" => input.parse::<syn::Meta>()?.into_token_stream(),
        "path" | "ty" => input.parse::<syn::Type>()?.into_token_stream(),
        "vis" => input.parse::<syn::Visibility>()?.into_token_stream(),
        _ => input.parse::<TokenTree>()?.into(),
    })
}

fn fill(template: &[Piece], turns: &[usize], bindings: &Bindings) -> TokenStream {
    let mut tokens = TokenStream::new();
    for piece in template {
        match piece {
            Piece::Token(token) => token.to_tokens(&mut tokens),
            Piece::Group(group, inner) => {
                Group::new(group.delimiter(), fill(inner, turns, bindings)).to_tokens(&mut tokens);
            }
            Piece::Variable(name, _) => {
                let at_depth = |depth: usize| bindings.get(&(name.clone(), turns[..depth].to_vec()));
                (0..=turns.len()).find_map(at_depth).to_tokens(&mut tokens);
            }
            Piece::Repeat(inner, separator) => {
                let each = (0..).map(|turn| [turns, &[turn]].concat());
                for (turn, turns) in each.take_while(|turns| is_bound(inner, turns, bindings)).enumerate() {
                    separator.as_ref().filter(|_| turn > 0).to_tokens(&mut tokens);
                    tokens.extend(fill(inner, &turns, bindings));
                }
            }
        }
    }
    tokens
}

fn is_bound(template: &[Piece], turns: &[usize], bindings: &Bindings) -> bool {
    template.iter().any(|piece| match piece {
        Piece::Token(_) => false,
        Piece::Group(_, inner) | Piece::Repeat(inner, _) => is_bound(inner, turns, bindings),
        Piece::Variable(name, _) => bindings.keys().any(|(known, at)| known == name && at.starts_with(turns)),
    })
}
