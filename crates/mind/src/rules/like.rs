//! `like`: an entry that starts from an earlier one of its list.

use crate::{Layered, Mistake, did_you_mean};

/// `entries`, each laid over the one that it is like. `fields` gives an entry's `name` and its
/// `like`, which is cleared.
#[doc(hidden)]
pub fn inherit<S: Layered + Clone>(
    list: &'static str,
    entries: &[S],
    fields: fn(&mut S) -> (&mut String, &mut Option<String>),
    mut report: impl FnMut(Mistake),
) -> Vec<S> {
    let mut whole: Vec<S> = Vec::with_capacity(entries.len());
    for mut entry in entries.iter().cloned() {
        if let Some(like) = fields(&mut entry).1.take() {
            let is_meant = |other: &&S| other.name().to_lowercase() == like.to_lowercase();
            let name = entry.name().to_owned();
            if let Some(mut parent) = whole.iter().find(is_meant).cloned() {
                parent.overlay(entry);
                *fields(&mut parent).0 = name;
                entry = parent;
            } else {
                let mistake = if entries.iter().any(|other| is_meant(&other)) {
                    Mistake::new(
                        format!("{like:?} is not defined before this"),
                        "define it first",
                    )
                } else {
                    let fix = did_you_mean(&like, whole.iter().map(S::name));
                    Mistake::new(format!("none of the {list} is called {like:?}"), fix)
                };
                report(mistake.word(&like).field("like").named(list, &name));
            }
        }
        whole.push(entry);
    }
    whole
}
