//! Why one side has lost a fight. Each cause is read from who hit whom, when and from where.

use std::collections::{BTreeMap, BTreeSet};

use ironwill_rules::{Tag, Thing, Tick};

use super::fight::{Fight, Hit, Side};

/// A cause that accounts for less of the fight than this is not named.
const MIN_SHARE: f32 = 0.4;
/// The most hits whose goals are looked up, since each is a search through the records.
const MAX_SAMPLES: usize = 40;

/// How much of the fight a cause accounts for, from 0 to about 1, and its sentence.
type Cause = Option<(f32, String)>;

/// A fight as the losing side has had it.
struct Loss<'a> {
    fight: &'a Fight<'a>,
    side: Side,
    /// What the sentences call that side.
    they: &'static str,
    taken: Vec<Hit<'a>>,
    dealt: Vec<Hit<'a>>,
}

/// A sentence for each cause, the weightiest first. There is always one.
pub(super) fn causes(fight: &Fight, side: Side) -> Vec<String> {
    let mut dealt = fight.hits_on(side.other());
    dealt.retain(|hit| !hit.is_friendly);
    let they = side.units(fight.history.game());
    let loss = Loss {
        fight,
        side,
        they,
        taken: fight.hits_on(side),
        dealt,
    };
    let all = [
        loss.wrong_targets(),
        loss.open_against_cover(),
        loss.one_by_one(),
        loss.caught_by_blasts(),
        loss.outranged(),
        loss.already_hurt(),
        loss.not_fighting(),
        loss.outnumbered(),
        loss.scattered_fire(),
        loss.friendly_fire(),
    ];
    let mut found = Vec::from_iter(
        all.into_iter()
            .flatten()
            .filter(|(share, _)| *share >= MIN_SHARE),
    );
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (taken, dealt) = (loss.taken.len(), loss.dealt.len());
    found.extend(found.is_empty().then(|| {
        (
            0.0,
            format!("No one thing decided it. {they} took {taken} hits, and dealt {dealt}."),
        )
    }));
    found.into_iter().map(|(_, sentence)| sentence).collect()
}

/// For a defeat without losses: the kind that took most of the player's hits, if none of it fell.
pub(super) fn hits_spent_on_one_kind(fight: &Fight) -> Option<String> {
    let dealt = fight.hits_on(Side::Theirs);
    let kind = commonest(
        dealt
            .iter()
            .filter(|hit| hit.victim.is_alive())
            .map(kind_of),
    )?;
    let share = share_of(&dealt, |hit| {
        hit.victim.is_alive() && kind_of(hit).replace('_', " ") == kind
    });
    (share > 0.5).then(|| {
        format!(
            "Your units spent {} of their hits on the {kind}, which stayed standing.",
            percent(share)
        )
    })
}

fn share_of<'a>(hits: &[Hit<'a>], test: impl Fn(&Hit<'a>) -> bool) -> f32 {
    hits.iter().filter(|hit| test(hit)).count() as f32 / hits.len().max(1) as f32
}

fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

fn commonest<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_insert(0) += 1);
    Some(
        counts
            .into_iter()
            .max_by_key(|entry| entry.1)?
            .0
            .replace('_', " "),
    )
}

fn kind_of<'a>(hit: &Hit<'a>) -> &'a str {
    &hit.victim.rules().names.kinds[hit.victim.unit.kind]
}

impl Loss<'_> {
    fn wrong_targets(&self) -> Cause {
        let shooters = BTreeSet::from_iter(self.taken.iter().map(|hit| hit.by));
        let is_harmless = |hit: &Hit| {
            hit.victim.range() == 0.0 && !shooters.contains(&Thing::Unit(hit.victim.unit.id))
        };
        let kind = commonest(
            self.dealt
                .iter()
                .filter(|hit| is_harmless(hit))
                .map(kind_of),
        )?;
        let share = share_of(&self.dealt, is_harmless);
        Some((
            share * 1.3,
            format!(
                "{} spent {} of their hits on the harmless, mostly the {kind}, while others shot at them.",
                self.they,
                percent(share)
            ),
        ))
    }

    fn open_against_cover(&self) -> Cause {
        let map = &self.fight.history.game().level().map;
        let share = share_of(&self.taken, |hit| {
            hit.from.is_some_and(|from| {
                map.has_cover_from(from, hit.at) && !map.has_cover_from(hit.at, from)
            })
        });
        Some((
            share * 1.2,
            format!(
                "{} fought in the open against cover: {} of the hits on them came from enemies who had some.",
                self.they,
                percent(share)
            ),
        ))
    }

    /// When each unit of the losing side first gave or took a hit.
    fn arrivals(&self) -> BTreeMap<Thing, Tick> {
        let taking = self
            .taken
            .iter()
            .map(|hit| (Thing::Unit(hit.victim.unit.id), hit.tick));
        let mut first = BTreeMap::new();
        for (who, tick) in taking.chain(self.dealt.iter().map(|hit| (hit.by, hit.tick))) {
            first
                .entry(who)
                .and_modify(|earlier: &mut Tick| *earlier = tick.min(*earlier))
                .or_insert(tick);
        }
        first
    }

    fn one_by_one(&self) -> Cause {
        let (arrivals, first_death) = (self.arrivals(), self.fight.deaths(self.side).next()?.tick);
        let (late, all) = (
            arrivals
                .values()
                .filter(|&&tick| tick > first_death)
                .count(),
            arrivals.len(),
        );
        let sentence = format!(
            "{} arrived one by one: {late} of {all} joined in only after the first had fallen.",
            self.they
        );
        (all >= 3 && !self.dealt.is_empty()).then(|| (1.2 * late as f32 / all as f32, sentence))
    }

    /// A gun hits one in a tick, so several who are hit at once by one enemy were under a blast.
    fn caught_by_blasts(&self) -> Cause {
        let mut victims: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for hit in self.taken.iter().filter(|hit| !hit.is_friendly) {
            victims
                .entry((hit.tick, hit.by))
                .or_default()
                .push(hit.victim.unit.id);
        }
        let blasts = victims.values().filter(|victims| victims.len() > 1);
        let (caught, all) = (
            BTreeSet::from_iter(blasts.flatten()).len(),
            self.arrivals().len(),
        );
        let sentence = format!(
            "{} were caught together by blasts: {caught} of {all} stood where one went off.",
            self.they
        );
        Some((0.9 * caught as f32 / all.max(1) as f32, sentence))
    }

    fn outranged(&self) -> Cause {
        let is_beyond = |hit: &Hit| {
            hit.victim.range() > 2.0
                && hit
                    .from
                    .is_some_and(|from| from.distance(hit.at) > hit.victim.range() + 0.5)
        };
        let share = share_of(&self.taken, is_beyond);
        Some((
            share,
            format!(
                "{} were outranged: {} of the hits on them came from further than they can shoot.",
                self.they,
                percent(share)
            ),
        ))
    }

    fn already_hurt(&self) -> Cause {
        const FEW_HITS: usize = 3;
        let level = self.fight.history.game().level();
        let dead = Vec::from_iter(self.fight.deaths(self.side).map(|death| death.unit));
        let began_hurt = |id: &&_| {
            let hits = Vec::from_iter(self.taken.iter().filter(|hit| hit.victim.unit.id == **id));
            let setup = hits.first().and_then(|hit| {
                level
                    .units
                    .iter()
                    .find(|unit| unit.name == hit.victim.unit.name)
            });
            hits.len() <= FEW_HITS && setup.is_some_and(|unit| unit.health < 0.5)
        };
        let hurt = dead.iter().filter(began_hurt).count();
        Some((
            1.3 * hurt as f32 / dead.len().max(1) as f32,
            format!(
                "{} went in badly hurt: {hurt} of them fell to the first few hits.",
                self.they
            ),
        ))
    }

    fn not_fighting(&self) -> Cause {
        let (taken, dealt) = (self.taken.len(), self.dealt.len());
        let samples = self.taken.iter().step_by(taken / MAX_SAMPLES + 1);
        let goal =
            commonest(samples.filter_map(|hit| self.fight.goal_at(hit.victim.unit.id, hit.tick)))?;
        let rules = self.taken.first()?.victim.rules();
        let is_fighting = rules
            .tagged(Tag::Fights)
            .iter()
            .any(|&own| rules.mind.goals()[own].replace('_', " ") == goal);
        let sentence = format!(
            "{} hardly hit back: they took {taken} hits and dealt {dealt}, mostly while their goal was {goal}.",
            self.they
        );
        (!is_fighting).then_some((0.9 - 1.5 * dealt as f32 / taken as f32, sentence))
    }

    fn outnumbered(&self) -> Cause {
        let enemies = BTreeSet::from_iter(
            self.taken
                .iter()
                .filter(|hit| !hit.is_friendly)
                .map(|hit| hit.by),
        )
        .len();
        let own = self.arrivals().len();
        Some((
            1.2 * (1.0 - own as f32 / enemies.max(1) as f32),
            format!("{} were outnumbered, {enemies} to {own}.", self.they),
        ))
    }

    fn scattered_fire(&self) -> Cause {
        let wounded = BTreeSet::from_iter(self.dealt.iter().map(|hit| hit.victim.unit.id)).len();
        let killed = self.fight.deaths(self.side.other()).count();
        let sentence = format!(
            "{} spread their fire: they hit {wounded} enemies, and brought down {killed}.",
            self.they
        );
        (wounded >= 3 && self.dealt.len() * 2 >= self.taken.len())
            .then(|| (0.7 * (1.0 - killed as f32 / wounded as f32), sentence))
    }

    fn friendly_fire(&self) -> Cause {
        let share = share_of(&self.taken, |hit| hit.is_friendly);
        Some((
            share * 2.0,
            format!(
                "{} took {} of their hits from their own side.",
                self.they,
                percent(share)
            ),
        ))
    }
}
