//! The account of a fight or of a lost game: why it went as it did, and a way back to where it
//! turned.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};
use ironwill_arena::MatchKind;
use ironwill_engine::{History, UnitEvent};
use ironwill_rules::{Tick, UnitId};

use super::fight::{Fight, PAUSE_SECONDS, Side};
use super::fight_causes::{causes, hits_spent_on_one_kind};
use crate::debugger::TIMELINE;
use crate::frame::{GameTick, InTick};
use crate::layers::Layers;
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::card_frame;
use crate::session::{Seek, Session, TimeJumped};
use crate::view::{Selection, View};

/// A rewind goes to this many seconds before the turning point.
const LEAD_SECONDS: f64 = 5.0;
/// With this many dead, a fight gets an account of its own.
const LARGE_FIGHT_DEATHS: usize = 3;
const MAX_CAUSES: usize = 2;
/// A defeat within so many seconds of a lost fight is put down to that fight.
const AFTERMATH_SECONDS: f32 = 90.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LastFight>();
    app.add_observer(|_: On<TimeJumped>, mut last: ResMut<LastFight>| *last = default());
    app.add_observer(rewind);
    app.add_systems(GameTick, notice_end_of_fight.in_set(InTick::Read));
}

#[derive(Default)]
pub(super) struct Account {
    sentences: Vec<String>,
    turning_point: Option<TurningPoint>,
}

/// The first of the quickest run of deaths on the losing side.
#[derive(Clone, Copy)]
pub(super) struct TurningPoint {
    pub unit: UnitId,
    pub at: Vec2,
    pub tick: Tick,
}

impl TurningPoint {
    fn rewind_to(&self) -> Tick {
        Tick::at((self.tick.seconds() - LEAD_SECONDS).max(0.0))
    }
}

impl Account {
    /// Why `loser` has lost the game.
    pub fn of_defeat(history: &History, loser: Side) -> Self {
        let is_recent =
            |fight: &Fight| history.game().tick().since(fight.end()) < AFTERMATH_SECONDS;
        let fights = Vec::from_iter(Fight::latest_first(history).take_while(is_recent));
        let worst = fights
            .iter()
            .min_by_key(|fight| std::cmp::Reverse(fight.deaths(loser).count()));
        let worst = worst.filter(|fight| fight.deaths(loser).next().is_some());
        let mut account = worst.map_or_else(Self::default, |fight| Self::of_fight(fight, loser));
        if MatchKind::of(history.game().level()).is_some_and(|kind| kind != MatchKind::Fight) {
            // A score is won by what the units spend their time on.
            account.sentences.truncate(1);
            account.sentences.splice(
                ..0,
                [loser.other(), loser]
                    .into_iter()
                    .filter_map(|side| how_time_was_spent(history, side)),
            );
        } else if worst.is_none() {
            let wasted = fights
                .first()
                .filter(|_| loser == Side::Ours)
                .and_then(hits_spent_on_one_kind);
            account
                .sentences
                .extend(wasted.or_else(|| how_time_was_spent(history, loser)));
        }
        account
    }

    fn of_fight(fight: &Fight, loser: Side) -> Self {
        Self {
            sentences: causes(fight, loser).into_iter().take(MAX_CAUSES).collect(),
            turning_point: fight.turning_point(loser),
        }
    }

    pub fn show(&self, ui: &mut Ui, commands: &mut Commands) {
        let (count, size) = if is_compact(ui) {
            (1, 13.0)
        } else {
            (usize::MAX, 14.5)
        };
        for sentence in self.sentences.iter().take(count) {
            ui.label(RichText::new(sentence).size(size));
        }
        if let Some(point) = self.turning_point
            && ui
                .button(format!("Rewind to {}", point.rewind_to()))
                .on_hover_text("Just before it turned")
                .clicked()
        {
            commands.trigger(Rewind {
                point,
                shows_timeline: !is_compact(ui),
            });
        }
    }
}

#[derive(Event)]
struct Rewind {
    point: TurningPoint,
    shows_timeline: bool,
}

fn rewind(
    rewind: On<Rewind>,
    mut selection: ResMut<Selection>,
    mut layers: ResMut<Layers>,
    mut view: ResMut<View>,
    mut commands: Commands,
) {
    commands.trigger(Seek(rewind.point.rewind_to()));
    selection.select([rewind.point.unit]);
    layers.set(TIMELINE, rewind.shows_timeline);
    if !view.shows(rewind.point.at, -3.0) {
        view.look_at(rewind.point.at);
    }
}

/// For a defeat that no fight explains: which goal took most of the time of a side's units.
fn how_time_was_spent(history: &History, side: Side) -> Option<String> {
    let game = history.game();
    let mut until = BTreeMap::new();
    let mut seconds: BTreeMap<&str, f32> = BTreeMap::new();
    let mut switches = 0;
    for record in history
        .records()
        .iter()
        .rev()
        .filter(|record| record.tick <= game.tick())
    {
        match record.what {
            _ if game
                .unit(record.unit)
                .is_none_or(|view| Side::of(game, view.unit.team) != side) => {}
            UnitEvent::Died(_) => drop(until.insert(record.unit, record.tick)),
            UnitEvent::Goal(goal) => {
                let name = history
                    .level_at(record.tick)
                    .rules
                    .mind
                    .goals()
                    .name(goal)?;
                let end = until
                    .insert(record.unit, record.tick)
                    .unwrap_or(game.tick());
                *seconds.entry(name).or_default() += end.since(record.tick);
                switches += 1;
            }
            _ => {}
        }
    }
    let total: f32 = seconds.values().sum();
    let (goal, most) = seconds
        .iter()
        .max_by(|a, b| a.1.total_cmp(b.1))
        .filter(|_| total > 0.0)?;
    let spent = format!(
        "{} spent {:.0}% of their time on the goal {}",
        side.units(game),
        100.0 * most / total,
        goal.replace('_', " ")
    );
    const RESTLESS_SECONDS: f32 = 6.0;
    Some(match total / switches as f32 {
        held @ ..RESTLESS_SECONDS => format!("{spent}, and changed their minds every {held:.0} s."),
        _ => format!("{spent}."),
    })
}

/// The account of the last large fight, until the player dismisses it.
#[derive(Resource, Default)]
pub(super) struct LastFight {
    last_hit: Option<Tick>,
    account: Option<(String, Account)>,
    is_open: bool,
}

fn notice_end_of_fight(session: Res<Session>, mut last: ResMut<LastFight>) {
    let game = session.game();
    if game
        .records()
        .iter()
        .any(|record| Fight::counts(game, record))
    {
        last.last_hit = Some(game.tick());
    } else if last
        .last_hit
        .take_if(|hit| game.tick().since(*hit) >= PAUSE_SECONDS)
        .is_some()
        && let Some(fight) = Fight::latest_first(session.history()).next()
    {
        let [ours, theirs] = [Side::Ours, Side::Theirs].map(|side| fight.deaths(side).count());
        if ours + theirs >= LARGE_FIGHT_DEATHS {
            let result = format!(
                "The fight at {}: {ours} of yours fell, and {theirs} of theirs.",
                fight.start()
            );
            let loser = if ours >= theirs {
                Side::Ours
            } else {
                Side::Theirs
            };
            last.account = Some((result, Account::of_fight(&fight, loser)));
            last.is_open = false;
        }
    }
}

impl LastFight {
    pub fn show(&mut self, ui: &mut Ui, commands: &mut Commands) {
        let Some((result, account)) = &self.account else {
            return;
        };
        if !self.is_open {
            self.is_open = ui
                .button(RichText::new("What decided that fight?").color(theme::ACCENT))
                .clicked();
            return;
        }
        let card = card_frame().show(ui, |ui| {
            ui.label(RichText::new(result).color(theme::ACCENT));
            account.show(ui, commands);
            ui.button("Close").clicked()
        });
        self.account.take_if(|_| card.inner);
    }
}
