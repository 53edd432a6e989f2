//! A team's contacts, sorted, and quick to find by id.

use ironwill_mind::Id;
use ironwill_rules::Thing;
use serde::{Deserialize, Serialize};

use super::Contact;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct ContactList {
    /// Sorted by `thing`, so units come first.
    contacts: Vec<Contact>,
    /// For each unit, the index that its contact last had. A hint only saves a search, so it may be
    /// wrong or missing.
    #[serde(skip)]
    hints: Vec<u32>,
    #[serde(skip)]
    revision: u64,
    /// The revision for which the hints were last made.
    #[serde(skip)]
    hinted_revision: u64,
}

impl std::ops::Deref for ContactList {
    type Target = [Contact];

    #[inline]
    fn deref(&self) -> &[Contact] {
        &self.contacts
    }
}

impl From<Vec<Contact>> for ContactList {
    fn from(contacts: Vec<Contact>) -> Self {
        Self {
            contacts,
            ..Self::default()
        }
    }
}

impl ContactList {
    #[inline]
    pub fn find(&self, thing: Thing) -> Option<&Contact> {
        self.index_of(thing).ok().map(|index| &self.contacts[index])
    }

    /// The contacts that are no units.
    pub fn buildings(&self) -> &[Contact] {
        &self.contacts[self
            .contacts
            .partition_point(|contact| contact.thing.unit().is_some())..]
    }

    /// A number that stays the same for as long as the contacts do.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    #[inline]
    pub fn find_mut(&mut self, thing: Thing) -> Option<&mut Contact> {
        self.revision += 1;
        self.index_of(thing)
            .ok()
            .map(|index| &mut self.contacts[index])
    }

    /// Adds `contact`, unless there is one for the same thing already.
    pub fn add(&mut self, contact: Contact) {
        if let Err(index) = self.index_of(contact.thing) {
            self.revision += 1;
            self.contacts.insert(index, contact);
        }
    }

    pub fn retain(&mut self, keep: impl FnMut(&Contact) -> bool) {
        let before = self.contacts.len();
        self.contacts.retain(keep);
        self.revision += u64::from(self.contacts.len() < before);
        if std::mem::replace(&mut self.hinted_revision, self.revision) == self.revision {
            return;
        }
        for (index, id) in (0..).zip(
            self.contacts
                .iter()
                .map_while(|contact| contact.thing.unit()),
        ) {
            if self.hints.len() <= id.index() {
                self.hints.resize(id.index() + 1, 0);
            }
            self.hints[id.index()] = index;
        }
    }

    #[inline]
    fn index_of(&self, thing: Thing) -> Result<usize, usize> {
        let hinted = thing.unit().and_then(|id| {
            let index = *self.hints.get(id.index())? as usize;
            (self.contacts.get(index)?.thing.unit() == Some(id)).then_some(index)
        });
        hinted.map_or_else(|| self.search(thing), Ok)
    }

    fn search(&self, thing: Thing) -> Result<usize, usize> {
        self.contacts
            .binary_search_by_key(&thing, |contact| contact.thing)
    }
}
