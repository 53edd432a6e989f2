//! The claims of many minds on many things.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Beliefs, Claims, Mind, Rules, Sighting, WantedClaim};

/// What a claim is on: the thing with a key, or else the plain place with these coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ThingId(u64, [u32; 3]);

impl ThingId {
    /// The id of what is seen.
    pub fn of(Sighting { key, at }: Sighting) -> Self {
        let place = if key == 0 { at } else { [0.0; 3] };
        // Adding 0 turns a negative zero into a plain one.
        Self(key, place.map(|axis| (axis + 0.0).to_bits()))
    }
}

/// Who has claimed how much of what. `W` is the game's id for a character.
///
/// Minds only read the table while they think, so they can all think at once. Then the game
/// [settles](ClaimTable::settle) them one after another, and whoever comes first has the seat.
///
/// ```
/// use ironwill_mind::{Blackboard, ClaimTable, Mind, Planner, Rules, RulesSpec};
/// use ironwill_mind::{Sighting, Vocabulary};
///
/// let spec = RulesSpec::<()>::from_ron(r#"(
///     goals: [(name: "rest", plan: ["sit"])],
///     actions: [(name: "sit", verb: (), target: "seat", claims: [(target: "seat")])],
/// )"#)?;
/// let rules = Rules::for_blackboards(&spec, Vocabulary::new([""; 0], ["seat"]))?;
/// let seats = [1, 2].map(|key| (Sighting { key, at: [key as f32, 0.0, 0.0] }, [0.0_f32; 0]));
/// let guest = |who: u32| (who, Mind::new(rules.everything()), Blackboard::new(&rules));
/// let mut guests = [guest(0), guest(1)];
/// let (mut table, mut planner) = (ClaimTable::default(), Planner::default());
///
/// for (who, mind, board) in &mut guests {
///     board.offer(&rules, "seat", seats)?;
///     board.see_claims(&table, *who);
///     board.think(mind, &rules, 0.0, &mut planner, 200, drop);
/// }
/// // Both have picked the nearer seat. The second is refused, and chooses again.
/// for (who, mind, board) in &mut guests {
///     if !table.settle(*who, mind, &rules, &*board, 0.0) {
///         board.see_claims(&table, *who);
///         board.think(mind, &rules, 0.0, &mut planner, 200, drop);
///         table.settle(*who, mind, &rules, &*board, 0.0);
///     }
/// }
/// let taken = guests.map(|(_, mind, board)| board.aim(&mind, &rules).map(|seat| seat.key));
/// assert_eq!(taken, [Some(1), Some(2)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The table follows from the minds' plans, so it is not stored. After loading a game, settle every
/// mind before any thinks.
///
/// A game with ids of its own for things gives their type as `T`, and calls
/// [`ClaimTable::request`].
#[derive(Clone, Debug)]
pub struct ClaimTable<W, T = ThingId> {
    // Whatever lists either map's entries sorts them, so its order decides nothing.
    claims: FxHashMap<T, Claims<W>>,
    held: FxHashMap<W, SmallVec<[(T, f32); 2]>>,
}

impl<W, T> Default for ClaimTable<W, T> {
    fn default() -> Self {
        Self {
            claims: FxHashMap::default(),
            held: FxHashMap::default(),
        }
    }
}

impl<W: Copy + Ord + Hash> ClaimTable<W> {
    /// The claims on `thing`, if there are any.
    pub fn claims_on(&self, thing: Sighting) -> Option<&Claims<W>> {
        self.claims.get(&ThingId::of(thing))
    }

    /// How much of `thing` others hold ahead of `who`. That is the measure `T.claimed`.
    pub fn claimed(&self, thing: Sighting, who: W) -> f32 {
        self.ahead_of(ThingId::of(thing), who)
    }

    /// Gives `who` all that the rest of its plan claims, and releases whatever else it holds. Call
    /// this after each thought, before the game starts the step.
    ///
    /// Returns false if something is taken. Then `who` holds nothing and has lost its plan, and at
    /// its next thought it chooses again.
    pub fn settle<V>(
        &mut self,
        who: W,
        mind: &mut Mind,
        rules: &Rules<V>,
        beliefs: &impl Beliefs,
        now: f64,
    ) -> bool {
        let wanted = mind.wanted_claims(rules, beliefs, |target| {
            let sighting = rules.reader(mind.goal(), beliefs).target(target);
            sighting.map(ThingId::of)
        });
        self.request(who, &wanted)
            .map_err(|refused| mind.refuse_claim(refused, rules, now))
            .is_ok()
    }
}

impl<W: Copy + Ord + Hash, T: Copy + Ord + Hash> ClaimTable<W, T> {
    /// How much of `thing` others hold ahead of `who`.
    pub fn ahead_of(&self, thing: T, who: W) -> f32 {
        let claims = self.claims.get(&thing);
        claims.map_or(0.0, |claims| claims.ahead_of(who))
    }

    /// Those who have a claim on `thing`, in the order in which they came.
    pub fn claimants_of(&self, thing: T) -> impl Iterator<Item = W> {
        let claims = self.claims.get(&thing).into_iter();
        claims.flat_map(|claims| claims.iter().map(|(who, _)| who))
    }

    /// Whether `who` holds just what is `wanted`, so that a request would change nothing.
    pub fn holds(&self, who: W, wanted: &[(T, WantedClaim)]) -> bool {
        let held = self.held.get(&who).map_or(&[][..], |held| held);
        let is_held = |(thing, claim): &(T, WantedClaim)| held.contains(&(*thing, claim.amount));
        held.len() == wanted.len() && wanted.iter().all(is_held)
    }

    /// Gives `who` just the `wanted` claims. If one does not fit, `who` is left with none, and the
    /// error is the claim to pass to [`Mind::refuse_claim`].
    pub fn request(&mut self, who: W, wanted: &[(T, WantedClaim)]) -> Result<(), WantedClaim> {
        let held = wanted.iter().map(|(thing, claim)| (*thing, claim.amount));
        let before = match wanted {
            [] => self.held.remove(&who),
            _ => self.held.insert(who, held.collect()),
        };
        for (thing, _) in before.into_iter().flatten() {
            if wanted.iter().all(|(other, _)| *other != thing) {
                self.release_thing(who, thing);
            }
        }
        for &(thing, claim) in wanted {
            let claims = self.claims.entry(thing).or_default();
            if !claims.request(who, claim.amount, claim.out_of) {
                self.release(who);
                return Err(claim);
            }
        }
        Ok(())
    }

    /// Ends all the claims of a character that is gone, or thinks no more.
    pub fn release(&mut self, who: W) {
        for (thing, _) in self.held.remove(&who).into_iter().flatten() {
            self.release_thing(who, thing);
        }
    }

    /// Whether nobody has a claim.
    pub fn is_empty(&self) -> bool {
        self.claims.is_empty()
    }

    /// Those who have a claim and pass `test`, in order.
    pub fn claimants_where(&self, test: impl Fn(W) -> bool) -> Vec<W> {
        let mut passing = Vec::from_iter(self.held.keys().copied().filter(|&who| test(who)));
        passing.sort_unstable();
        passing
    }

    /// Every claim, as its thing, claimant and amount. Collecting them gives the same table.
    pub fn iter(&self) -> impl Iterator<Item = (T, W, f32)> + '_ {
        let mut things = Vec::from_iter(&self.claims);
        things.sort_unstable_by_key(|(thing, _)| **thing);
        things.into_iter().flat_map(|(&thing, claims)| {
            claims.iter().map(move |(who, amount)| (thing, who, amount))
        })
    }

    fn release_thing(&mut self, who: W, thing: T) {
        if let Entry::Occupied(mut claims) = self.claims.entry(thing) {
            claims.get_mut().release(who);
            if claims.get().is_empty() {
                claims.remove();
            }
        }
    }
}

impl<W: Copy + Ord + Hash, T: Copy + Ord + Hash> FromIterator<(T, W, f32)> for ClaimTable<W, T> {
    fn from_iter<I: IntoIterator<Item = (T, W, f32)>>(claims: I) -> Self {
        let mut table = Self::default();
        for (thing, who, amount) in claims {
            table.claims.entry(thing).or_default().join(who, amount);
            table.held.entry(who).or_default().push((thing, amount));
        }
        table
    }
}

impl<V> Rules<V> {
    /// Whether any action has `claims`. If none has, a game can leave its [`ClaimTable`] alone.
    pub fn has_claims(&self) -> bool {
        let mut actions = self.actions().iter();
        actions.any(|(action, _)| !self.action(action).claims.is_empty())
    }
}
