#![cfg_attr(doc, doc = include_str!("../README.md"))]
#![cfg_attr(not(doc), doc = "The derive macros of `bevy_ironwill`.")]

mod beliefs;
mod description;
mod verbs;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Makes beliefs of a struct's fields, or measures of an enum's variants. See the trait
/// `bevy_ironwill::Beliefs`.
#[proc_macro_derive(Beliefs, attributes(target, no_belief, unit))]
pub fn derive_beliefs(input: TokenStream) -> TokenStream {
    beliefs::derive(&parse_macro_input!(input as DeriveInput))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Declares a component for each variant of an enum, with its name and fields. See the trait
/// `bevy_ironwill::Verbs`.
#[proc_macro_derive(Verbs)]
pub fn derive_verbs(input: TokenStream) -> TokenStream {
    verbs::derive(&parse_macro_input!(input as DeriveInput))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
