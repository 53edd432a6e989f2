//! What the plans of each side have claimed.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use ironwill_mind::Claims;
use ironwill_rules::{Holder, Thing};
use serde::{Deserialize, Serialize};

/// One mind's claim on one thing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reservation {
    pub holder: Holder,
    /// Allies respect each other's claims, and nobody else knows of them.
    pub side: usize,
    pub thing: Thing,
    pub amount: f32,
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Reservation>", into = "Vec<Reservation>")]
pub(crate) struct Reservations {
    by_thing: BTreeMap<(usize, Thing), Claims<Holder>>,
    by_holder: BTreeMap<Holder, Vec<Reservation>>,
}

impl Reservations {
    /// How much of `thing` those before `holder` have claimed.
    pub fn ahead_of(&self, side: usize, thing: Thing, holder: Holder) -> f32 {
        self.by_thing
            .get(&(side, thing))
            .map_or(0.0, |claims| claims.ahead_of(holder))
    }

    pub fn of(&self, holder: Holder) -> &[Reservation] {
        self.by_holder.get(&holder).map_or(&[], Vec::as_slice)
    }

    /// Every claim. Those on one thing are in the order in which they were made.
    pub fn iter(&self) -> impl Iterator<Item = Reservation> {
        self.by_thing.iter().flat_map(|(&(side, thing), claims)| {
            claims.iter().map(move |(holder, amount)| Reservation {
                holder,
                side,
                thing,
                amount,
            })
        })
    }

    pub fn holders(&self) -> impl Iterator<Item = Holder> {
        self.by_holder.keys().copied()
    }

    /// Gives `holder` just the `wanted` claims, each of which comes with how much there is for
    /// everybody. If one does not fit, it is left with none, and the result is false.
    pub fn request(&mut self, holder: Holder, wanted: &[(Reservation, f32)]) -> bool {
        let is_wanted = |old: &Reservation| {
            wanted
                .iter()
                .any(|(new, _)| (new.side, new.thing) == (old.side, old.thing))
        };
        for old in self
            .by_holder
            .remove(&holder)
            .into_iter()
            .flatten()
            .filter(|old| !is_wanted(old))
        {
            self.release(old);
        }
        let fits = wanted.iter().all(
            |&(
                Reservation {
                    side,
                    thing,
                    amount,
                    ..
                },
                out_of,
            )| {
                self.by_thing
                    .entry((side, thing))
                    .or_default()
                    .request(holder, amount, out_of)
            },
        );
        for &(reservation, _) in wanted {
            match fits {
                true => self.by_holder.entry(holder).or_default().push(reservation),
                false => self.release(reservation),
            }
        }
        fits
    }

    fn release(
        &mut self,
        Reservation {
            holder,
            side,
            thing,
            ..
        }: Reservation,
    ) {
        let claims = self.by_thing.entry((side, thing)).or_default();
        claims.release(holder);
        if claims.is_empty() {
            self.by_thing.remove(&(side, thing));
        }
    }
}

impl From<Vec<Reservation>> for Reservations {
    fn from(list: Vec<Reservation>) -> Self {
        let mut all = Self::default();
        for own in list {
            all.by_thing
                .entry((own.side, own.thing))
                .or_default()
                .join(own.holder, own.amount);
            all.by_holder.entry(own.holder).or_default().push(own);
        }
        all
    }
}

impl From<Reservations> for Vec<Reservation> {
    fn from(all: Reservations) -> Self {
        all.iter().collect()
    }
}
