//! The claims of many minds on many things.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Beliefs, Claims, Mind, Rules, Sighting, WantedClaim};

/// What a claim is on: the thing with a key, or else the plain place with these coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ThingId(u64, [u32; 3]);

impl ThingId {
    pub fn of(Sighting { key, at }: Sighting) -> Self {
        let place = if key == 0 { at } else { [0.0; 3] };
        // Adding 0 turns a negative zero into a plain one.
        Self(key, place.map(|axis| (axis + 0.0).to_bits()))
    }
}

type Things = SmallVec<[ThingId; 2]>;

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
#[derive(Clone, Debug)]
pub struct ClaimTable<W> {
    claims: BTreeMap<ThingId, Claims<W>>,
    held: BTreeMap<W, Things>,
}

impl<W> Default for ClaimTable<W> {
    fn default() -> Self {
        Self {
            claims: BTreeMap::new(),
            held: BTreeMap::new(),
        }
    }
}

impl<W: Copy + Ord> ClaimTable<W> {
    /// The claims on `thing`, if there are any.
    pub fn claims_on(&self, thing: Sighting) -> Option<&Claims<W>> {
        self.claims.get(&ThingId::of(thing))
    }

    /// How much of `thing` others hold ahead of `who`. That is the measure `T.claimed`.
    pub fn claimed(&self, thing: Sighting, who: W) -> f32 {
        self.claims_on(thing)
            .map_or(0.0, |claims| claims.ahead_of(who))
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
        let wanted = wanted_by_thing(mind, rules, beliefs);
        self.keep_only(who, wanted.iter().map(|(thing, _)| *thing).collect());
        let refused = wanted.iter().find(|(thing, claim)| {
            let claims = self.claims.entry(*thing).or_default();
            !claims.request(who, claim.amount, claim.out_of)
        });
        let Some((_, claim)) = refused else {
            return true;
        };
        self.release(who);
        if claim.claimed + claim.amount > claim.out_of {
            // The steps fit one by one but not together, so the same plan would be made again.
            mind.fail_step(rules, now);
        } else {
            mind.drop_plan();
        }
        false
    }

    /// Ends all the claims of a character that is gone, or thinks no more.
    pub fn release(&mut self, who: W) {
        self.keep_only(who, Things::new());
    }

    /// Whether nobody has a claim.
    pub fn is_empty(&self) -> bool {
        self.claims.is_empty()
    }

    fn keep_only(&mut self, who: W, things: Things) {
        let before = if things.is_empty() {
            self.held.remove(&who)
        } else {
            self.held.insert(who, things.clone())
        };
        let given_up = before.into_iter().flatten();
        for thing in given_up.filter(|thing| !things.contains(thing)) {
            if let Entry::Occupied(mut claims) = self.claims.entry(thing) {
                claims.get_mut().release(who);
                if claims.get().is_empty() {
                    claims.remove();
                }
            }
        }
    }
}

/// Two targets may be the same thing, and then their amounts add up.
fn wanted_by_thing<V>(
    mind: &Mind,
    rules: &Rules<V>,
    beliefs: &impl Beliefs,
) -> SmallVec<[(ThingId, WantedClaim); 2]> {
    let mut wanted = SmallVec::<[(ThingId, WantedClaim); 2]>::new();
    for claim in mind.wanted_claims(rules, beliefs) {
        let sighting = rules.reader(mind.goal(), beliefs).target(claim.target);
        let Some(thing) = sighting.map(ThingId::of) else {
            continue;
        };
        match wanted.iter().position(|(other, _)| *other == thing) {
            Some(earlier) => wanted[earlier].1.amount += claim.amount,
            None => wanted.push((thing, claim)),
        }
    }
    wanted
}

impl<V> Rules<V> {
    /// Whether any action has `claims`. If none has, a game can leave its [`ClaimTable`] alone.
    pub fn has_claims(&self) -> bool {
        let mut actions = self.actions().iter();
        actions.any(|(action, _)| !self.action(action).claims.is_empty())
    }
}
