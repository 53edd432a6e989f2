//! A team's contacts, sorted, and quick to find by id.

use ironwill_mind::Id;
use serde::{Deserialize, Serialize};

use super::Contact;
use crate::ids::Thing;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Reports {
    /// Sorted by `thing`, so units come first.
    contacts: Vec<Contact>,
    /// By unit, where its contact last was. It only saves a search, so it may be wrong or missing.
    #[serde(skip)]
    hints: Vec<u32>,
}

impl std::ops::Deref for Reports {
    type Target = [Contact];

    #[inline]
    fn deref(&self) -> &[Contact] {
        &self.contacts
    }
}

impl From<Vec<Contact>> for Reports {
    fn from(contacts: Vec<Contact>) -> Self {
        Self { contacts, hints: Vec::new() }
    }
}

impl Reports {
    #[inline]
    pub fn find(&self, thing: Thing) -> Option<&Contact> {
        self.position_of(thing).ok().map(|at| &self.contacts[at])
    }

    #[inline]
    pub fn find_mut(&mut self, thing: Thing) -> Option<&mut Contact> {
        self.position_of(thing).ok().map(|at| &mut self.contacts[at])
    }

    /// For a thing of which there is no contact yet.
    pub fn add(&mut self, contact: Contact) {
        if let Err(at) = self.position_of(contact.thing) {
            self.contacts.insert(at, contact);
        }
    }

    pub fn retain(&mut self, keep: impl FnMut(&Contact) -> bool) {
        self.contacts.retain(keep);
        for (at, id) in (0..).zip(self.contacts.iter().map_while(|contact| contact.thing.unit())) {
            if self.hints.len() <= id.index() {
                self.hints.resize(id.index() + 1, 0);
            }
            self.hints[id.index()] = at;
        }
    }

    #[inline]
    fn position_of(&self, thing: Thing) -> Result<usize, usize> {
        let hinted = thing.unit().and_then(|id| {
            let at = *self.hints.get(id.index())? as usize;
            (self.contacts.get(at)?.thing.unit() == Some(id)).then_some(at)
        });
        hinted.map_or_else(|| self.search(thing), Ok)
    }

    fn search(&self, thing: Thing) -> Result<usize, usize> {
        self.contacts.binary_search_by_key(&thing, |contact| contact.thing)
    }
}
