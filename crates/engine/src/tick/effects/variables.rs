//! What a list of effects does to variables, and whose they are.

use ironwill_rules::{Holder, VarId, VarScope};

use super::source::Participant;
use super::transaction::{EffectError, EffectScope, Transaction};
use crate::state::{HolderContext, HolderStates};

const CANNOT_SPEND: EffectError =
    EffectError::Impossible("a variable has less than is to be spent");

impl Transaction<'_> {
    /// Finds the holder that stores `var` for `participant`, if it has that variable.
    fn find_keeper(
        &self,
        participant: Participant,
        var: VarId,
    ) -> Option<(Participant, HolderContext, Holder)> {
        let of = self.level.rules.variable(var).of;
        let holder_context = if of == VarScope::Team {
            Some(self.holder_context(participant))
        } else {
            HolderContext::of(self.world, participant.holder)
        }?;
        let is_kept = matches!(of, VarScope::Squad | VarScope::Team)
            || self
                .level
                .rules_of(holder_context.team)
                .variable(var)
                .is_kept_by(of, holder_context.kind_ref(self.world));
        Some((
            participant,
            holder_context,
            holder_context.scope_owner(of).filter(|_| is_kept)?,
        ))
    }

    /// Changes the subject's variable, or the partner's if the subject does not have it. Returns
    /// whose it is.
    pub(super) fn change(
        &mut self,
        scope: EffectScope,
        var: VarId,
        change: impl Fn(f64) -> Option<f64>,
    ) -> Result<Option<Holder>, EffectError> {
        let of = self.level.rules.variable(var).of;
        let partner = scope.partner.filter(|_| of != VarScope::Squad);
        let found = self
            .find_keeper(scope.subject, var)
            .or_else(|| self.find_keeper(partner?, var));
        let Some((participant, holder_context, keeper)) = found else {
            // Squads form and break up, so it is no error if a unit has no squad at the moment.
            let start = self.source.holder_context.initial_value(var, self.level);
            return if of == VarScope::Squad {
                change(start).map(|_| None).ok_or(CANNOT_SPEND)
            } else {
                Err(EffectError::DoesNotApply(
                    "neither it nor its target has the variable: see the variable's `of` and `kinds`",
                ))
            };
        };
        if keeper == participant.holder {
            self.existing(participant)?;
        }
        let pending = self
            .changes
            .values
            .iter()
            .position(|&(holder, own, _)| (holder, own) == (keeper, var));
        let value = pending.map_or_else(
            || {
                self.world
                    .resource::<HolderStates>()
                    .value(holder_context, var, self.level)
            },
            |at| self.changes.values.remove(at).2,
        );
        let value = change(value).ok_or(CANNOT_SPEND)?;
        self.changes.values.push((
            keeper,
            var,
            self.level
                .rules_of(holder_context.team)
                .variable(var)
                .clamp(value),
        ));
        Ok(Some(keeper))
    }
}
