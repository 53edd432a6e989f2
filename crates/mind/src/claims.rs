//! Claims, as on Unreal's smart objects: a plan reserves a slot or an amount of a target, and
//! others see what is left.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::formula::Formula;
use crate::{Beliefs, MeasureId, Mind, Quantity, Rules, TargetId};

/// A claim as an action writes it. A plan holds it from its start until that step has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClaimSpec {
    /// What is claimed.
    pub target: String,
    /// How much of it. 1 unless given.
    pub amount: Option<Quantity>,
    /// How much of it there is for everybody. 1 unless given.
    pub out_of: Option<Quantity>,
}

impl ClaimSpec {
    /// A claim on the whole of `target`.
    pub fn new(target: impl Into<String>) -> Self {
        Self {
            target: target.into(),
            amount: None,
            out_of: None,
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
    pub(crate) amount: Formula<MeasureId>,
    pub(crate) out_of: Formula<MeasureId>,
}

/// What the rest of a plan claims of one target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WantedClaim {
    /// What is claimed.
    pub target: TargetId,
    /// The sum over the steps that are left.
    pub amount: f32,
    /// How much there is for everybody.
    pub out_of: f32,
    /// How much the mind believes that others hold.
    pub claimed: f32,
}

impl Mind {
    /// What the steps that are left claim. A game grants these after each thought, and releases
    /// all others, so a claim cannot outlast its plan.
    pub fn wanted_claims<V>(
        &self,
        rules: &Rules<V>,
        beliefs: &impl Beliefs,
    ) -> SmallVec<[WantedClaim; 2]> {
        let mut wanted = SmallVec::<[WantedClaim; 2]>::new();
        let Some(goal) = self.goal else { return wanted };
        let reader = rules.reader(goal, beliefs);
        let read = |measure| reader.measure(measure);
        for claim in self
            .steps_left()
            .iter()
            .flat_map(|&step| &rules.action(step).claims)
        {
            let (amount, out_of) = (
                claim.amount.value(&read).max(0.0),
                claim.out_of.value(&read),
            );
            match wanted
                .iter_mut()
                .find(|earlier| earlier.target == claim.target)
            {
                Some(earlier) => earlier.amount += amount,
                None => wanted.push(WantedClaim {
                    target: claim.target,
                    claimed: read(claim.claimed),
                    amount,
                    out_of,
                }),
            }
        }
        wanted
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
