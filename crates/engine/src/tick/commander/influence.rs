//! Updates the influence map, and registers the candidates' measures that read it.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_mind::Description;
use ironwill_rules::Minds;

use super::senses::{CommanderSenses, FRESH_SECONDS};
use crate::state::{AddMeasure, Influence, InfluenceMap, InfluenceSource, SharedState, Team};
use crate::tick::sense::{AddQueryPart, Candidate, QueryRun};

pub(super) fn plugin(app: &mut App) {
    let influence = |run: &QueryRun, it: &Candidate| {
        let memory = run.beliefs.group().and_then(|group| group.commander);
        memory
            .map(|memory| memory.influence.at(it.aim.place.centre, run.now()))
            .unwrap_or_default()
    };
    app.add_candidate_measure(Minds::COMMANDERS, "danger", move |run, it| {
        influence(run, it).threat
    })
    .about(Description::new(
        "The strength of the enemy fighters and towers seen within 18 cells of the \
         candidate, where nearer and fresher sightings count for more.",
        "",
        0.0..=10.0,
    ))
    .yields()
    .add_candidate_measure(Minds::COMMANDERS, "prey", move |run, it| {
        influence(run, it).prey
    })
    .about(Description::new(
        "How many enemy workers have been seen within 18 cells of the candidate, where \
         nearer and fresher sightings count for more.",
        "workers",
        0.0..=10.0,
    ))
    .yields();
}

pub(super) fn update(map: &mut InfluenceMap, team: &Team, world: &SharedState) {
    for contact in team
        .knowledge
        .contacts()
        .iter()
        .filter(|contact| contact.is_armed() || contact.thing.unit().is_some())
    {
        let strength = contact.strength();
        map.insert(InfluenceSource {
            thing: contact.thing,
            at: contact.place.centre,
            seen: contact.seen,
            strength,
        });
    }
    map.sources.retain(|source| is_current(source, team, world));
}

/// Whether `source` stays on the map: a unit until it is stale or seen to die, and a building while
/// it is a contact.
fn is_current(source: &InfluenceSource, team: &Team, world: &SharedState) -> bool {
    let Some(id) = source.thing.unit() else {
        return team.knowledge.contact(source.thing).is_some();
    };
    let age = world.now.since(source.seen);
    let was_seen_to_die = age < FRESH_SECONDS && !world.spatial_index.unit(id).is_alive();
    age < InfluenceSource::FADE_SECONDS && !was_seen_to_die
}

impl CommanderSenses<'_> {
    pub fn influence(&self, place: Vec2) -> Influence {
        self.memory.influence.at(place, *self.world.now)
    }
}
