//! A commander's steps, as commands that a player could give too.

use bevy_math::Vec2;
use ironwill_mind::{Action, Id};

use super::board::Mark;
use super::{Commander, Soldier};
use crate::state::Surroundings;
use crate::{BuildingKindId, Cell, Command, Directive, Footprint, Order};

/// Cells from its target within which a site is looked for.
const SITE_WITHIN: i32 = 10;

/// How long a step lasts.
pub(super) fn seconds(directive: &Directive) -> f32 {
    if let Directive::Wait(seconds) = *directive { seconds } else { 0.0 }
}

impl Commander {
    pub(super) fn carry_out(
        &mut self,
        action: &Action<Directive>,
        world: &Surroundings,
        soldiers: &[Soldier],
    ) -> Result<(), &'static str> {
        let team = self.team;
        let target = action.target.and_then(|target| self.board.marks[target.index()]).unwrap_or(self.board.at);
        let open = |place: Vec2| world.ground.nearest(world.map().clamp(Cell::of(place)), |_| true).unwrap_or_default();
        let at = open(target);
        match action.verb {
            Directive::Train(kind) => {
                let trainer = world.buildings.trainer(kind, world.rules(), |_, building| building.team == team);
                let building = trainer.ok_or("nothing of its team's trains that")?;
                self.outbox.push(Command::Train { building, kind });
            }
            Directive::Place(kind) => {
                let at = site_near(target, kind, world).ok_or("there is no clear ground there")?;
                self.outbox.push(Command::Place { team, kind, at });
            }
            Directive::Want(resource, amount) => self.outbox.push(Command::Want { team, resource, amount }),
            Directive::Caution(caution) => self.outbox.push(Command::Caution { team, caution }),
            Directive::Post => self.post_army(at, soldiers),
            Directive::Reinforce => self.post_army(self.board.post().ok_or("the army has no post")?, soldiers),
            Directive::Recall => {
                self.post_army(at, soldiers);
                let units = self.board.army(soldiers).map(|soldier| soldier.unit.id).collect();
                self.outbox.push(Command::Order { units, order: Order::Move(at.x, at.y), force: false });
            }
            Directive::Scout => {
                let fastest = self
                    .board
                    .army(soldiers)
                    .max_by_key(|soldier| (soldier.kind.speed * soldier.body.health).to_bits());
                let scout = fastest.ok_or("it has no fighter to send")?.unit.id;
                let home = open(self.board.mark(Mark::Front).unwrap_or(self.board.at));
                self.board.campaign.scout = Some(scout);
                self.outbox.push(Command::Order { units: vec![scout], order: Order::Move(at.x, at.y), force: false });
                self.outbox.push(Command::Queue {
                    units: vec![scout],
                    order: Order::Move(home.x, home.y),
                    force: false,
                });
            }
            Directive::Wait(_) | Directive::Nothing => {}
        }
        Ok(())
    }

    /// A place to guard, rather than an order, so that the fighters form squads and those do the thinking.
    fn post_army(&mut self, at: Cell, soldiers: &[Soldier]) {
        self.board.campaign.post = Some(at);
        let elsewhere = self.board.army(soldiers).filter(|soldier| *soldier.unit.route != [at]);
        self.outbox.push(Command::Route { units: elsewhere.map(|soldier| soldier.unit.id).collect(), route: vec![at] });
    }
}

/// The nearest place for a site with a way round it, so that it walls nobody in.
fn site_near(target: Vec2, kind: BuildingKindId, world: &Surroundings) -> Option<Cell> {
    let size = world.rules().building(kind).size;
    let clear = |&corner: &Cell| {
        Footprint::square(corner, size).cells(1).all(|cell| world.ground.is_open(cell) && !world.pickups.lies_on(cell))
    };
    let corners = Footprint::point(target).cells(SITE_WITHIN).filter(clear);
    corners.min_by_key(|&corner| Footprint::square(corner, size).centre.distance(target).to_bits())
}
