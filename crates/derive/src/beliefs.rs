//! `#[derive(Beliefs)]`.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DataEnum, DeriveInput, Error, Field, Fields, Result};

use crate::description;

pub(crate) fn derive(input: &DeriveInput) -> Result<TokenStream> {
    match &input.data {
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => {
            Ok(of_struct(input, &data.fields))
        }
        Data::Enum(data) => Ok(of_enum(input, data)),
        _ => Err(Error::new_spanned(
            &input.ident,
            "beliefs go by name: derive them for a struct with named fields",
        )),
    }
}

fn is_marked(field: &Field, mark: &str) -> bool {
    field
        .attrs
        .iter()
        .any(|attribute| attribute.path().is_ident(mark))
}

fn name_of(field: &Field) -> String {
    field
        .ident
        .as_ref()
        .map(|ident| ident.unraw().to_string())
        .unwrap_or_default()
}

fn of_struct(input: &DeriveInput, fields: &Fields) -> TokenStream {
    let fields: Vec<&Field> = fields
        .iter()
        .filter(|field| !is_marked(field, "no_belief"))
        .collect();
    let describe = fields.iter().map(|field| describe_field(field));
    let report = fields.iter().map(|field| report_field(field));
    // A struct without targets can also be a field of other beliefs, or describe a candidate.
    let measures =
        (!fields.iter().any(|field| is_marked(field, "target"))).then(|| nested(input, &fields));
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    quote! {
        impl #generics ::bevy_ironwill::Beliefs for #name #arguments #bounds {
            fn describe(words: &mut ::bevy_ironwill::Words) { #(#describe)* }
            #[inline]
            fn report(&self, report: &mut ::bevy_ironwill::Report) { #(#report)* }
        }
        #measures
    }
}

/// The statements of `Beliefs::describe` for one field.
fn describe_field(field: &Field) -> TokenStream {
    let (name, ty) = (name_of(field), &field.ty);
    let declare = if is_marked(field, "target") {
        quote_spanned!(ty.span()=> words.target::<#ty>(#name);)
    } else {
        quote_spanned!(ty.span()=> <#ty as ::bevy_ironwill::Measures>::describe(#name, words);)
    };
    let describe = description::of(&field.attrs).map(|it| quote!(words.describe(#name, #it);));
    quote!(#declare #describe)
}

/// The statement of `Measures::describe` that says what one field or variant means.
fn describe_part(part: &str, attributes: &[Attribute]) -> Option<TokenStream> {
    let description = description::of(attributes)?;
    Some(quote!(words.describe(&::std::format!("{}.{}", name, #part), #description);))
}

/// The statement of `Beliefs::report` for one field.
fn report_field(field: &Field) -> TokenStream {
    let ident = &field.ident;
    if is_marked(field, "target") {
        quote_spanned!(field.ty.span()=> report.target(&self.#ident);)
    } else {
        quote_spanned!(field.ty.span()=> report.measures(&self.#ident);)
    }
}

fn nested(input: &DeriveInput, fields: &[&Field]) -> TokenStream {
    let names = fields.iter().map(|field| name_of(field));
    let idents = fields.iter().map(|field| &field.ident);
    let descriptions = fields
        .iter()
        .map(|field| describe_part(&name_of(field), &field.attrs));
    let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
    measures(
        input,
        quote!(0 #(+ <#types as ::bevy_ironwill::Measures>::COUNT)*),
        quote! {#(
            let part = ::std::format!("{}.{}", name, #names);
            <#types as ::bevy_ironwill::Measures>::describe(&part, words);
            #descriptions
        )*},
        quote!(#(::bevy_ironwill::Measures::values(&self.#idents, take);)*),
    )
}

fn of_enum(input: &DeriveInput, data: &DataEnum) -> TokenStream {
    let count = data.variants.len();
    let variants = data.variants.iter().map(|variant| &variant.ident);
    let names: Vec<String> = data
        .variants
        .iter()
        .map(|variant| variant.ident.unraw().to_string().to_snake_case())
        .collect();
    let descriptions = names
        .iter()
        .zip(&data.variants)
        .map(|(name, variant)| describe_part(name, &variant.attrs));
    measures(
        input,
        quote!(#count),
        quote!(words.one_of(name, &[#(#names),*]); #(#descriptions)*),
        quote!(#(take(f32::from(::core::matches!(self, Self::#variants { .. })));)*),
    )
}

fn measures(
    input: &DeriveInput,
    count: TokenStream,
    describe: TokenStream,
    values: TokenStream,
) -> TokenStream {
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    quote! {
        impl #generics ::bevy_ironwill::Measures for #name #arguments #bounds {
            const COUNT: usize = #count;
            fn describe(name: &str, words: &mut ::bevy_ironwill::Words) { #describe }
            fn values(&self, take: &mut impl FnMut(f32)) { #values }
        }
    }
}
