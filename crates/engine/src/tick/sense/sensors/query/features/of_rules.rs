//! The measures of fields, events and seats, for a mind itself and for a candidate.

use bevy_app::App;
use ironwill_map::Cell;
use ironwill_mind::Description;
use ironwill_rules::{FieldId, FieldScope, Holder, KindRef, MeasureFamily, Minds, Thing};

use super::add;
use crate::state::AddMeasure;
use crate::tick::sense::{Candidate, QueryRun, add_feature};

pub(super) fn plugin(app: &mut App) {
    app.add_measures_for(Minds::ALL, "field.{}", |view, field: FieldId| {
        let at = view.unit().map_or(view.at(), |(_, body)| body.at);
        view.fields
            .value(field, view.holder().team, Cell::of(at), view.level)
    })
    .about(Description::new(
        "The value of that field on the cell where it stands.",
        "",
        0.0..=1.0,
    ))
    .yields()
    .add_measure_for(Minds::UNITS | Minds::BUILDINGS, "event.damage", |view| view.damage)
    .about(Description::new(
        "In the effects of on_hit, on_hurt and on_kill, the hit points that the victim has lost, and 0 elsewhere.",
        "hit points",
        0.0..=100.0,
    ))
    .yields()
    .add_measure("inside", |view| {
        view.unit()
            .is_some_and(|(_, body)| body.inside.is_some())
            .into()
    })
    .about(Description::flag(
        "Whether the unit is inside another unit or a building.",
    ))
    .yields()
    .add_measure_for(
        Minds::UNITS | Minds::BUILDINGS,
        "riders",
        |view| match view.holder().holder {
            Holder::Thing(own) => view.spatial_index.riders_of(own).count() as f32,
            _ => 0.0,
        },
    )
    .about(Description::new(
        "How many units are inside it.",
        "units",
        0.0..=10.0,
    ))
    .yields();

    add_feature(app, Minds::ALL, "field.{}", MeasureFamily::Fields, |run, feature, it| run.field(feature.subject(), it))
        .about(Description::new(
            "The value of that field on the candidate's cell, which for a field of the world is its start if the cell is out of sight.",
            "",
            0.0..=1.0,
        ));
    add(app, "free_seats", |run, it| run.free_seats(it) as f32)
        .about(Description::new(
            "How many more units the candidate can hold, which for another side's is all that its kind has seats for.",
            "units",
            0.0..=10.0,
        ))
        .yields();
}

impl QueryRun<'_> {
    fn field(&self, id: FieldId, candidate: &Candidate) -> f32 {
        let (level, cell) = (self.beliefs.level, candidate.cell());
        let field = level.rules.field(id);
        if field.of == FieldScope::Team
            || self.effect.is_some()
            || self.beliefs.could_see(cell.centre())
        {
            self.world.fields.value(id, self.team, cell, level)
        } else {
            field.start
        }
    }

    fn free_seats(&self, candidate: &Candidate) -> usize {
        let thing = candidate.aim.thing;
        let kind_ref = candidate
            .kind
            .unit
            .map(KindRef::Unit)
            .or(candidate.kind.building.map(KindRef::Building));
        let is_site = matches!(thing, Thing::Building(id) if !self.world.buildings[id].is_built());
        let Some((kind_ref, team)) = kind_ref.zip(candidate.team).filter(|_| !is_site) else {
            return 0;
        };
        let riders = self
            .world
            .spatial_index
            .riders_of(thing)
            .filter(|_| self.is_state_known(candidate));
        self.world
            .rules(team)
            .seats(kind_ref)
            .count
            .saturating_sub(riders.count())
    }
}
