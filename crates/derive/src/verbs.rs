//! `#[derive(Verbs)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, Fields, Result, Variant};

pub(crate) fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let Data::Enum(data) = &input.data else {
        return Err(Error::new_spanned(name, "verbs are the variants of an enum"));
    };
    if !input.generics.params.is_empty() {
        return Err(Error::new_spanned(&input.generics, "an enum of verbs cannot be generic"));
    }
    let components = data.variants.iter().map(|variant| component(input, variant));
    let idents: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let fields: Vec<_> = data.variants.iter().map(bound_fields).collect();
    Ok(quote! {
        #(#components)*

        impl ::bevy_ironwill::Verbs for #name {
            fn insert(self, entity: &mut ::bevy_ironwill::__ecs::world::EntityWorldMut) {
                match self { #(Self::#idents #fields => entity.insert(#idents #fields),)* };
            }
            fn remove(&self, entity: &mut ::bevy_ironwill::__ecs::world::EntityWorldMut) {
                match self { #(Self::#idents { .. } => entity.remove::<#idents>(),)* };
            }
        }
    })
}

/// The variant's fields, in a form that serves both as a pattern and as a value.
fn bound_fields(variant: &Variant) -> TokenStream {
    let names = variant.fields.iter().enumerate();
    let names = names.map(|(index, field)| field.ident.clone().unwrap_or_else(|| format_ident!("field_{index}")));
    match variant.fields {
        Fields::Named(_) => quote!({ #(#names),* }),
        Fields::Unnamed(_) => quote!((#(#names),*)),
        Fields::Unit => quote!(),
    }
}

fn component(input: &DeriveInput, variant: &Variant) -> TokenStream {
    let visibility = &input.vis;
    let ident = &variant.ident;
    let about = format!("Is on an entity while its step has the verb [`{}::{ident}`].", input.ident);
    let fields = variant.fields.iter().map(|field| {
        let syn::Field { ident, colon_token, ty, .. } = field;
        quote!(#visibility #ident #colon_token #ty)
    });
    let body = match variant.fields {
        Fields::Named(_) => quote!({ #(#fields),* }),
        Fields::Unnamed(_) => quote!((#(#fields),*);),
        Fields::Unit => quote!(;),
    };
    quote! {
        #[doc = #about]
        #[derive(Clone)]
        #[allow(missing_docs, dead_code)]
        #visibility struct #ident #body

        // Verbs come and go often, which a sparse set is quick at.
        impl ::bevy_ironwill::__ecs::component::Component for #ident {
            const STORAGE_TYPE: ::bevy_ironwill::__ecs::component::StorageType =
                ::bevy_ironwill::__ecs::component::StorageType::SparseSet;
            type Mutability = ::bevy_ironwill::__ecs::component::Mutable;
        }
    }
}
