//! `#[derive(Verbs)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, Fields, Result, Variant};

use crate::description;

pub(crate) fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let Data::Enum(data) = &input.data else {
        return Err(Error::new_spanned(
            name,
            "verbs are the variants of an enum",
        ));
    };
    if !input.generics.params.is_empty() {
        return Err(Error::new_spanned(
            &input.generics,
            "an enum of verbs cannot be generic",
        ));
    }
    let components = data
        .variants
        .iter()
        .map(|variant| component(input, variant));
    let idents: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let fields: Vec<_> = data.variants.iter().map(bound_fields).collect();
    let updates = data
        .variants
        .iter()
        .filter(|variant| !variant.fields.is_empty())
        .map(update);
    let descriptions = data.variants.iter().map(|variant| {
        description::of(&variant.attrs)
            .unwrap_or_else(|| quote!(::bevy_ironwill::mind::Description::default()))
    });
    let descriptions = Vec::from_iter(descriptions);
    Ok(quote! {
        #(#components)*

        impl ::bevy_ironwill::Verbs for #name {
            fn insert(self, entity: &mut ::bevy_ironwill::__ecs::world::EntityWorldMut) {
                match self { #(Self::#idents #fields => entity.insert(#idents #fields),)* };
            }
            fn remove(&self, entity: &mut ::bevy_ironwill::__ecs::world::EntityWorldMut) {
                match self { #(Self::#idents { .. } => entity.remove::<#idents>(),)* };
            }
            #[allow(unused, irrefutable_let_patterns)]
            fn update(&self, __before: &Self, __entity: &mut ::bevy_ironwill::__ecs::world::EntityWorldMut) {
                use ::bevy_ironwill::__Incomparable as _;
                #(#updates)*
            }
            fn components(
                world: &mut ::bevy_ironwill::__ecs::world::World,
            ) -> ::std::vec::Vec<::bevy_ironwill::__ecs::component::ComponentId> {
                ::std::vec![#(world.register_component::<#idents>()),*]
            }
            fn is_on(&self, entity: ::bevy_ironwill::__ecs::world::EntityRef) -> bool {
                match self { #(Self::#idents { .. } => entity.contains::<#idents>(),)* }
            }
            fn description(&self) -> ::bevy_ironwill::mind::Description {
                match self { #(Self::#idents { .. } => #descriptions,)* }
            }
            fn descriptions() -> ::std::vec::Vec<(&'static str, ::bevy_ironwill::mind::Description)> {
                ::std::vec![#((::core::stringify!(#idents), #descriptions)),*]
            }
        }
    })
}

/// The variant's fields, in a form that serves both as a pattern and as a value.
fn bound_fields(variant: &Variant) -> TokenStream {
    let names = variant.fields.iter().enumerate();
    let names = names.map(|(index, field)| {
        field
            .ident
            .clone()
            .unwrap_or_else(|| format_ident!("field_{index}"))
    });
    match variant.fields {
        Fields::Named(_) => quote!({ #(#names),* }),
        Fields::Unnamed(_) => quote!((#(#names),*)),
        Fields::Unit => quote!(),
    }
}

/// If the verb is this variant, sets those fields of its component that the rules have changed.
fn update(variant: &Variant) -> TokenStream {
    let ident = &variant.ident;
    let members: Vec<_> = variant.fields.members().collect();
    let names = |stem| {
        (0..members.len())
            .map(|index| format_ident!("__{stem}_{index}"))
            .collect::<Vec<_>>()
    };
    let (new, old) = (names("new"), names("old"));
    quote! {
        if let (Self::#ident { #(#members: #new),* }, Self::#ident { #(#members: #old),* }) = (self, __before) {
            if let ::core::option::Option::Some(mut __component) = __entity.get_mut::<#ident>() {
                #(if ::bevy_ironwill::__FieldPair(#new, #old).may_differ() {
                    __component.#members = ::core::clone::Clone::clone(#new);
                })*
            }
        }
    }
}

fn component(input: &DeriveInput, variant: &Variant) -> TokenStream {
    let visibility = &input.vis;
    let ident = &variant.ident;
    let about = format!(
        "Is on an entity while its step has the verb [`{}::{ident}`].",
        input.ident
    );
    let fields = variant.fields.iter().map(|field| {
        let syn::Field {
            ident,
            colon_token,
            ty,
            ..
        } = field;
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

            // A brain inserts its verb itself on any entity that it is cloned to.
            fn clone_behavior() -> ::bevy_ironwill::__ecs::component::ComponentCloneBehavior {
                ::bevy_ironwill::__ecs::component::ComponentCloneBehavior::Ignore
            }
        }
    }
}
