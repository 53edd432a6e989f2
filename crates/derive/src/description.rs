//! Doc comments as descriptions.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, ExprLit, Lit};

/// An expression for the `Description` that a doc comment and a `#[unit]` give, if there is either.
pub(crate) fn of(attributes: &[Attribute]) -> Option<TokenStream> {
    let sentence = first_paragraph(attributes);
    let mut all = attributes.iter();
    let Some(unit) = all.find(|attribute| attribute.path().is_ident("unit")) else {
        let plain = quote!(::bevy_ironwill::mind::Description::plain(#sentence));
        return (!sentence.is_empty()).then_some(plain);
    };
    Some(match unit.meta.require_list() {
        Ok(list) => {
            let arguments = &list.tokens;
            quote!(::bevy_ironwill::mind::Description::new(#sentence, #arguments))
        }
        Err(error) => error.into_compile_error(),
    })
}

fn first_paragraph(attributes: &[Attribute]) -> String {
    let comment = Vec::from_iter(attributes.iter().filter_map(doc_text)).join("\n");
    let lines = comment.trim().lines().map(str::trim);
    Vec::from_iter(lines.take_while(|line| !line.is_empty())).join(" ")
}

fn doc_text(attribute: &Attribute) -> Option<String> {
    let pair = attribute.meta.require_name_value().ok()?;
    match &pair.value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) if pair.path.is_ident("doc") => Some(text.value()),
        _ => None,
    }
}
