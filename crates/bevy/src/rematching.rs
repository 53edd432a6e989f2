//! Finding a loaded brain's targets again, in a world that was built anew and whose entities were
//! not mapped.

use std::cell::RefCell;

use ironwill_mind::{Beliefs as _, Sighting};

use crate::target::Places;
use crate::{Beliefs, Brain, Report, Verbs};

/// Matches each old target to the one entity that stands exactly where the target stood, so that
/// the plan goes on.
#[cold]
pub(crate) fn rematch_targets<V: Verbs>(
    brain: &mut Brain<V>,
    beliefs: &impl Beliefs,
    places: &Places,
) {
    let Some((goal, rules)) = brain.mind.goal().zip(brain.rules()) else {
        return;
    };
    let seen = RefCell::new(Vec::new());
    let note = |target| {
        // An entity without a position gets NaN, which matches nothing.
        seen.borrow_mut().extend(
            places
                .sight(target, [f32::NAN; 3])
                .filter(|sighting| sighting.key != 0),
        );
        None
    };
    beliefs.report(&mut Report::new(
        &mut brain.board.clone(),
        &note,
        &mut Vec::new(),
    ));
    let seen = seen.into_inner();
    let successor = |old: Sighting| {
        let mut there = seen
            .iter()
            .filter(|new| new.at == old.at)
            .map(|new| new.key);
        there
            .next()
            .filter(|&new| there.all(|other| other == new))
            .map(|new| (old.key, new))
    };
    let known = rules
        .vocabulary()
        .targets
        .iter()
        .filter_map(|(target, _)| brain.board.target_for(goal, target));
    let keys: Vec<(u64, u64)> = known.filter_map(successor).collect();
    brain.map_keys(|key| {
        keys.iter()
            .find(|pair| pair.0 == key)
            .map_or(key, |pair| pair.1)
    });
}
