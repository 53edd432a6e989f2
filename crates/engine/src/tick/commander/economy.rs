//! What a commander needs to plan its economy: who works, what can still be had, and which sites
//! can never be finished.

use bevy_app::App;
use ironwill_level::Building;
use ironwill_map::{Cell, Footprint};
use ironwill_mind::{Description, GoalId};
use ironwill_rules::{
    Amounts, BuildingId, BuildingKindId, Kind, KindId, MindKind, ResourceId, Tag, TargetTypes,
    TeamId, Thing,
};

use super::measures::{add, add_each};
use super::senses::CommanderSenses;
use super::verbs::{self, CommanderStep};
use crate::state::{AddMeasure, Aim, Command, Member, SharedState, SiteProgress, regrows};
use crate::tick::sense::{GroupSearch, add_sensor_of};

pub(super) fn plugin(app: &mut App) {
    add(app, "gatherers", |senses| senses.count_able(Tag::Gathers))
        .about(Description::new(
            "How many of the team's units have a goal that gathers, with those in training.",
            "units",
            0.0..=15.0,
        ))
        .yields();
    add(app, "builders", |senses| senses.count_able(Tag::Builds))
        .about(Description::new(
            "How many of the team's units have a goal that builds, with those in training.",
            "units",
            0.0..=5.0,
        ))
        .yields();
    add(app, "stand_in_gatherers", |senses| {
        senses.stand_ins(Tag::Gathers).count() as f32
    })
    .about(Description::new(
        "How many units of other kinds the commander has put to gathering.",
        "units",
        0.0..=2.0,
    ))
    .yields();
    add(app, "spare_stand_ins", |senses| {
        senses.relievable().len() as f32
    })
    .about(Description::new(
        "How many stand-ins the verb Relieve would send back, because the team now has a unit of \
         the right kind for their gathering or building.",
        "units",
        0.0..=2.0,
    ))
    .yields();
    add_each(app, "obtainable.{}", |senses, kind: KindId| {
        senses.can_obtain(&senses.rules.kind(kind).cost).into()
    })
    .about(Description::flag(
        "Whether the stock and the known deposits within reach hold enough for a unit of that \
         kind, beside what the team's sites still lack.",
    ))
    .yields();
    add_each(app, "obtainable.{}", |senses, kind: BuildingKindId| {
        senses.can_obtain(&senses.rules.building(kind).needs).into()
    })
    .about(Description::flag(
        "Whether the stock and the known deposits within reach hold enough for a building of that \
         kind, beside what the team's sites still lack.",
    ))
    .yields();
    add_sensor_of(app, MindKind::Commander, "StuckSite", stuck_site)
        .about("A site of the team's that has had no delivery for 30 seconds, and lacks more than is to be \
             had or is out of reach.")
        .targets(TargetTypes::BUILDINGS);
    verbs::add(app, "Cancel", cancel)
        .about("Pulls down the team's unfinished building at the target.")
        .needs_target = true;
    verbs::add(app, "AssignGatherer", |step, (): &()| {
        assign(step, Tag::Gathers)
    })
    .about(
        "Gives the goal to gather to one unit of another kind, a worker if there is one. That \
         unit is then called a stand-in.",
    );
    verbs::add(app, "AssignBuilder", |step, (): &()| {
        assign(step, Tag::Builds)
    })
    .about(
        "Gives the goal to build to one unit of another kind, a worker if there is one. That unit \
         is then called a stand-in.",
    );
    verbs::add(app, "Relieve", relieve).about(
        "Takes the goal to gather or to build back from the stand-ins whose work a unit of \
         the right kind can now do.",
    );
}

/// Seconds without a delivery after which a site can count as stuck. Rules may bring material that
/// no deposit shows.
const STUCK_SECONDS: f32 = 30.0;

/// Brings the list of the sites of `team` up to date.
pub(super) fn watch_sites(watched: &mut Vec<SiteProgress>, team: TeamId, world: &SharedState) {
    let update = |(site, building): (BuildingId, &Building)| {
        let (progress, since) = (building.progress(), *world.now);
        let unchanged = watched
            .iter()
            .find(|old| (old.site, old.progress) == (site, progress));
        unchanged.copied().unwrap_or(SiteProgress {
            site,
            progress,
            since,
        })
    };
    *watched = world.buildings.sites_of(team).map(update).collect();
}

impl CommanderSenses<'_> {
    fn is_born_to(&self, kind: &Kind, job: Tag) -> bool {
        self.rules.any_tagged(&kind.repertoire.goals, job)
    }

    fn does(&self, member: &Member, job: Tag) -> bool {
        self.rules.any_tagged(member.board.goals(), job)
    }

    fn count_able(&self, job: Tag) -> f32 {
        let queued = self.buildings().flat_map(|building| &building.queue);
        let in_training = queued.filter(|&&kind| self.is_born_to(self.rules.kind(kind), job));
        let working = self.soldiers.iter().filter(|member| self.does(member, job));
        (working.count() + in_training.count()) as f32
    }

    /// The units of other kinds that the commander has put to `job`.
    fn stand_ins(&self, job: Tag) -> impl Iterator<Item = &Member<'_>> {
        self.soldiers.iter().filter(move |member| {
            self.memory.stand_ins.contains(&member.unit.id)
                && self.does(member, job)
                && !self.is_born_to(member.kind, job)
        })
    }

    /// The stand-ins whose job a unit of the right kind is there for, each with the job's goal.
    fn relievable(&self) -> Vec<(&Member<'_>, GoalId)> {
        let is_covered = |job| {
            let mut all = self.soldiers.iter();
            all.any(|other| self.is_born_to(other.kind, job) && self.does(other, job))
        };
        let jobs = [Tag::Gathers, Tag::Builds].into_iter();
        jobs.flat_map(|job| self.stand_ins(job).map(move |member| (member, job)))
            .filter(|&(_, job)| is_covered(job))
            .filter_map(|(member, job)| Some((member, *self.rules.tagged(job).first()?)))
            .collect()
    }

    /// Whether any of the team's units could walk to `place`, or one that came out of its buildings.
    fn is_within_reach(&self, place: Footprint) -> bool {
        let finished = self.buildings().filter(|building| building.is_built());
        let doors = finished.flat_map(|building| building.footprint.cells(1).map(Cell::centre));
        let doors = doors.filter(|&door| self.ground.is_open(Cell::of(door)));
        let mut starts = self
            .soldiers
            .iter()
            .map(|member| member.body.at)
            .chain(doors);
        starts.any(|start| self.ground.can_reach(start, place))
    }

    /// How much of `resource` the team has, carries, or knows of within reach.
    fn supply(&self, resource: ResourceId) -> u32 {
        let knowledge = &self.team.knowledge;
        let deposits = self.world.deposits.iter().filter(|(_, deposit)| {
            deposit.resource == resource
                && !knowledge.is_undiscovered(deposit)
                && self.is_within_reach(deposit.footprint())
        });
        let lying = deposits.map(|(id, deposit)| {
            if regrows(self.rules, resource) {
                u32::MAX
            } else {
                knowledge.amount_in(id, deposit)
            }
        });
        let loads = self.soldiers.iter().filter_map(|member| member.body.load);
        lying
            .chain(loads.filter(|load| load.0 == resource).map(|load| load.1))
            .fold(self.team.stock(resource), u32::saturating_add)
    }

    fn sites(&self) -> impl Iterator<Item = (BuildingId, &Building)> {
        self.world.buildings.sites_of(self.id)
    }

    fn can_obtain(&self, amounts: &Amounts) -> bool {
        amounts.iter().all(|&(resource, amount)| {
            let lacks = self.sites().map(|(_, site)| site.lacks(resource));
            lacks.fold(amount, u32::saturating_add) <= self.supply(resource)
        })
    }
}

fn stuck_site(search: &mut GroupSearch, (): &()) -> Option<Aim> {
    let senses = CommanderSenses::of(search.senses)?;
    let has_stalled = |id| {
        let mut watched = senses.memory.sites.iter();
        watched.any(|old| old.site == id && senses.world.now.since(old.since) >= STUCK_SECONDS)
    };
    let (id, site) = senses
        .sites()
        .filter(|&(id, _)| has_stalled(id))
        .find(|(_, site)| {
            let mut needs = site.needs.iter();
            !senses.is_within_reach(site.footprint)
                || needs.any(|&(resource, lack)| lack > 0 && senses.supply(resource) < lack)
        })?;
    Some(Aim::at(
        Thing::Building(id),
        site.footprint,
        *senses.world.now,
    ))
}

fn cancel(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let found = step
        .senses
        .sites()
        .find(|(_, site)| site.footprint.distance(step.target) == 0.0);
    let (building, _) = found.ok_or("its team has no site there")?;
    step.step.command(Command::Demolish { building })
}

fn assign(step: &mut CommanderStep, job: Tag) -> Result<(), &'static str> {
    let senses = &step.senses;
    if senses.memory.mobilised {
        return Err("its workers have been called up");
    }
    let goal = *senses
        .rules
        .tagged(job)
        .first()
        .ok_or("the rules have no such goal")?;
    let able = senses
        .soldiers
        .iter()
        .filter(|member| member.unit.ai && member.kind.capacity > 0 && !senses.does(member, job));
    let best = able.min_by_key(|member| {
        (
            !member.kind.worker,
            member.board.order().is_some(),
            senses.world.config.rank(member.unit.id),
        )
    });
    let unit = best.ok_or("it has nobody who can carry a load")?.unit.id;
    let soldiers = senses.soldiers;
    let stand_ins = &mut step.memory().stand_ins;
    stand_ins.retain(|&id| id != unit && soldiers.iter().any(|member| member.unit.id == id));
    stand_ins.push(unit);
    step.step.command(Command::SetGoal {
        units: vec![unit],
        goal,
        on: true,
    })
}

fn relieve(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let relieved = step.senses.relievable().into_iter();
    let commands = Vec::from_iter(relieved.map(|(member, goal)| Command::SetGoal {
        units: vec![member.unit.id],
        goal,
        on: false,
    }));
    step.step.commands.extend(commands);
    Ok(())
}
