//! Claims, as on Unreal's smart objects: a plan reserves a slot or an amount of a target, and
//! others see what is left.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::formula::Formula;
use crate::{Beliefs, MeasureId, Mind, Quantity, Rules, TargetId};

/// A claim as an action writes it. A plan holds it from its start until that step has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClaimSpec {
    /// The target that is reserved.
    pub target: String,
    /// How much of the target the step uses up, as a number or a formula. The amounts of a plan's
    /// steps add up. Without this the claim is for one place, which all the steps of a plan share.
    pub amount: Option<Quantity>,
    /// How much of the target there is for everybody, as a number or a formula, and 1 unless given.
    pub out_of: Option<Quantity>,
    /// Whether the action can go ahead, with nothing reserved, while the target is not known. It is
    /// false unless given.
    #[serde(default)]
    pub optional: bool,
}

impl ClaimSpec {
    /// A claim on the whole of `target`.
    pub fn new(target: impl Into<String>) -> Self {
        Self {
            target: target.into(),
            amount: None,
            out_of: None,
            optional: false,
        }
    }
}

/// A compiled [`ClaimSpec`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Claim {
    /// What is claimed.
    pub target: TargetId,
    /// The measure that is 1 while others have left enough of the target. The action checks it.
    pub fits: MeasureId,
    /// The measure `T.claimed`.
    pub(crate) claimed: MeasureId,
    /// Whether it gives no amount, and so is for a place that the steps of a plan share.
    pub(crate) is_place: bool,
    pub(crate) is_optional: bool,
    pub(crate) amount: Formula<MeasureId>,
    pub(crate) out_of: Formula<MeasureId>,
}

/// What the rest of a plan claims of one thing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WantedClaim {
    /// The sum of the amounts of the steps that are left. Steps that give none share one place.
    pub amount: f32,
    /// How much there is for everybody.
    pub out_of: f32,
    /// How much the mind believes that others hold.
    pub claimed: f32,
    has_place: bool,
}

impl Mind {
    /// What the steps that are left claim, by the thing that `thing_of` says each target is. A game
    /// grants these after each thought, and releases all others, so a claim cannot outlast its
    /// plan.
    pub fn wanted_claims<V, T: PartialEq>(
        &self,
        rules: &Rules<V>,
        beliefs: &impl Beliefs,
        thing_of: impl Fn(TargetId) -> Option<T>,
    ) -> SmallVec<[(T, WantedClaim); 2]> {
        let mut wanted = SmallVec::<[(T, WantedClaim); 2]>::new();
        let Some(goal) = self.goal else { return wanted };
        let reader = rules.reader(goal, beliefs);
        let read = |measure| reader.measure(measure);
        let steps = self.steps_left().iter();
        for claim in steps.flat_map(|&step| &rules.action(step).claims) {
            let Some(thing) = thing_of(claim.target) else {
                continue;
            };
            let amount = claim.amount.value(&read).max(0.0);
            match wanted.iter_mut().find(|(other, _)| *other == thing) {
                Some((_, earlier)) if earlier.has_place && claim.is_place => {}
                Some((_, earlier)) => {
                    earlier.amount += amount;
                    earlier.has_place |= claim.is_place;
                }
                None => {
                    let first = WantedClaim {
                        amount,
                        out_of: claim.out_of.value(&read),
                        claimed: read(claim.claimed),
                        has_place: claim.is_place,
                    };
                    wanted.push((thing, first));
                }
            }
        }
        wanted
    }

    /// Reports that a claim was refused, which ends the plan.
    pub fn refuse_claim<V>(&mut self, claim: WantedClaim, rules: &Rules<V>, now: f64) {
        if claim.claimed + claim.amount > claim.out_of {
            // The steps fit one by one but not together, so the same plan would be made again.
            self.fail_step(rules, now);
        } else {
            self.drop_plan();
        }
    }
}

/// The claims on one thing, first come first served. `W` says who a claimant is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claims<W>(SmallVec<[(W, f32); 2]>);

impl<W> Default for Claims<W> {
    fn default() -> Self {
        Self(SmallVec::new())
    }
}

impl<W: Copy + PartialEq> Claims<W> {
    /// How much those before `who` hold: all who have a claim, if `who` has none.
    #[inline]
    pub fn ahead_of(&self, who: W) -> f32 {
        let ahead = self.0.iter().take_while(|(other, _)| *other != who);
        ahead.fold(0.0, |sum, (_, amount)| sum + amount)
    }

    /// Puts `who` at the end of the line, whether or not there is enough.
    #[inline]
    pub fn join(&mut self, who: W, amount: f32) {
        self.0.push((who, amount));
    }

    /// Gives `who` this amount in place of any that it holds, if that much is left. One who asks
    /// for no more than it holds need only fit behind those who came before it.
    pub fn request(&mut self, who: W, amount: f32, out_of: f32) -> bool {
        let position = self.0.iter().position(|(other, _)| *other == who);
        let others = self.0.iter().filter(|(other, _)| *other != who);
        let taken = match position {
            Some(at) if amount <= self.0[at].1 => self.ahead_of(who),
            _ => others.map(|(_, amount)| amount).sum(),
        };
        let fits = taken + amount <= out_of;
        match position {
            Some(at) if fits => self.0[at].1 = amount,
            None if fits => self.join(who, amount),
            _ => {}
        }
        fits
    }

    /// Ends the claim of `who`, if it has one.
    pub fn release(&mut self, who: W) {
        self.0.retain(|(other, _)| *other != who);
    }

    /// Ends every claim.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Each claimant with its amount, the earliest first.
    pub fn iter(&self) -> impl Iterator<Item = (W, f32)> + '_ {
        self.0.iter().copied()
    }

    /// Whether nobody has a claim.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
