//! What the player has picked out.

use ironwill_sim::{BuildingId, Game, UnitId, UnitView};

use super::player::is_own;

#[derive(Default)]
pub struct Selection {
    /// The first is the one whose mind is shown.
    pub units: Vec<UnitId>,
    pub building: Option<BuildingId>,
}

impl Selection {
    /// One of the player's units, a harvester if there is one, so that the first thing seen is a mind at work.
    pub fn opening(game: &Game) -> Self {
        let harvester = game.level().rules.names.kinds.get("harvester");
        let own = game.units().filter(is_own);
        Self::of(own.min_by_key(|view| Some(view.unit.kind) != harvester).map(|view| view.unit.id))
    }

    pub fn of(units: impl IntoIterator<Item = UnitId>) -> Self {
        Self { units: units.into_iter().collect(), building: None }
    }

    pub fn toggle(&mut self, unit: UnitId) {
        self.building = None;
        match self.units.iter().position(|&other| other == unit) {
            Some(at) => drop(self.units.remove(at)),
            None => self.units.push(unit),
        }
    }

    pub fn living<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = UnitView<'a>> {
        self.units.iter().filter_map(|&id| game.unit(id)).filter(UnitView::is_alive)
    }

    /// Those that take the player's orders.
    pub fn commanded(&self, game: &Game) -> Vec<UnitId> {
        self.living(game).filter(is_own).map(|view| view.unit.id).collect()
    }

    /// The unit whose mind is shown. One that has died is still shown, if it is the only one.
    pub fn focus<'a>(&self, game: &'a Game) -> Option<UnitView<'a>> {
        let present = || self.units.iter().filter_map(|&id| game.unit(id));
        present().find(UnitView::is_alive).or_else(|| present().next())
    }

    /// The units that a layer covers: those selected, or with none selected all of the player's.
    pub fn covered<'a>(&'a self, game: &'a Game) -> Vec<UnitView<'a>> {
        let selected: Vec<UnitView> = self.living(game).collect();
        if selected.is_empty() { game.units().filter(is_own).collect() } else { selected }
    }
}
