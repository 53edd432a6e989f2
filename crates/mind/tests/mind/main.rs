//! The mind, tested through its public interface.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod blackboards;
mod cheapest;
mod claims;
mod crafting;
mod descriptions;
mod effects;
mod endings;
mod explanations;
mod history;
mod inheritance;
mod language;
mod lint;
mod problems;
mod queries;
mod rebinding;
mod scorer;
mod tavern;
mod thinking;

use ron::extensions::Extensions;

fn read<T: serde::de::DeserializeOwned>(text: &str) -> T {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .from_str(text)
        .expect("the test's RON is sound")
}
