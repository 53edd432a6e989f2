//! The arena: the match on screen, its verdict, and the player's progress on the ladder.

mod card;
mod opening;
mod page;

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use ironwill_arena::{Arena, Entry, Ladder, MatchKind, Unlocked, Verdict};
use ironwill_documents::{ArenaProgress, Best, first_line};
use ironwill_engine::GameBuilder;
use ironwill_level::Level;
use ironwill_mind::editing::WrittenRules;
use ironwill_rules::TeamId;

pub use self::card::{ArenaCard, headline};
pub use self::opening::OpenChallenge;
pub use self::page::show as show_page;
use crate::background::{BackgroundJob, JobHandle, JobProgress};
use crate::frame::Advance;
use crate::look::widgets::title;
use crate::notices::Notices;
use crate::session::{Builder, Edits, LevelOpened, Restart};
use crate::settings::Settings;
use crate::storage::Folders;

/// Every verdict plays the same seeds, so two players get the same one.
const FIRST_SEED: u64 = 1;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LoadedArena>()
        .init_resource::<CurrentMatch>();
    app.add_plugins(opening::plugin).add_observer(play_verdict);
    app.add_observer(|_: On<LevelOpened>, mut current: ResMut<CurrentMatch>| current.0 = None);
    app.add_systems(
        Update,
        (follow_edits, take_verdict).chain().in_set(Advance::Follow),
    );
}

/// It is loaded when it is first needed, so that the game starts no later for it.
#[derive(Resource, Default)]
pub struct LoadedArena(OnceLock<Option<Arena>>);

impl LoadedArena {
    /// `None` only if a plugin keeps the built-in matches from loading.
    pub fn get(&self, builder: &GameBuilder) -> Option<&Arena> {
        self.0.get_or_init(|| Arena::new(builder).ok()).as_ref()
    }
}

/// The match that the level on screen is, if it is one.
#[derive(Resource, Default)]
pub struct CurrentMatch(Option<Match>);

struct Match {
    /// The level that all this was read from.
    level: Arc<Level>,
    kind: MatchKind,
    /// The other side, or why it cannot be an entry.
    rival: Result<Entry, String>,
    /// What holds in a match against a boss.
    rung: Option<Rung>,
    verdict: VerdictState,
    /// The wins of each verdict since the match was opened.
    tries: Vec<u32>,
    /// Whether the game on screen is a loss in which the player was red.
    is_swapped: bool,
}

struct Rung {
    boss: usize,
    unlocked: Unlocked,
    starter: WrittenRules,
    size: usize,
    /// Why the player's mind cannot be used yet.
    refusal: Option<String>,
}

enum VerdictState {
    NotYet,
    Playing {
        mind: Entry,
        job: JobHandle,
        games: usize,
    },
    Done(Verdict),
    Failed(String),
}

impl CurrentMatch {
    /// What the player can use, in a match against a boss.
    pub fn unlocked(&self) -> Option<&Unlocked> {
        Some(&self.0.as_ref()?.rung.as_ref()?.unlocked)
    }

    /// Whether the player's mind is playing red.
    pub fn is_swapped(&self) -> bool {
        self.0.as_ref().is_some_and(|current| current.is_swapped)
    }
}

/// How many bosses have been beaten, from the first on.
fn beaten(ladder: &Ladder, progress: &ArenaProgress) -> usize {
    ladder
        .bosses
        .iter()
        .take_while(|boss| progress.best(&boss.name).is_some_and(Best::is_won))
        .count()
}

impl Match {
    fn read(
        arena: &Arena,
        level: &Arc<Level>,
        kind: MatchKind,
        progress: &ArenaProgress,
        earlier: Option<Self>,
    ) -> Self {
        let ([_, red], name) = Arena::sides_of(level);
        // Checking the rival takes a while, and an edit seldom changes it.
        let earlier = earlier.filter(|earlier| Arena::sides_of(&earlier.level).0[1] == red);
        let (rival, starter, tries) = match earlier {
            Some(earlier) => (
                earlier.rival,
                earlier.rung.map(|rung| rung.starter),
                earlier.tries,
            ),
            None => (
                arena.entry(name, &red).map_err(first_line),
                None,
                Vec::new(),
            ),
        };
        let ladder = arena.ladder();
        let rung = |boss| {
            let starter = starter.or_else(|| arena.rules_with(kind, &ladder.starter).ok())?;
            let (mind, unlocked) = (
                level.rule_entries(Some(TeamId::PLAYER)),
                ladder.unlocked(beaten(ladder, progress)),
            );
            Some(Rung {
                boss,
                size: Ladder::size(&mind, &starter),
                refusal: unlocked.refusal(&mind, &starter),
                unlocked,
                starter,
            })
        };
        Self {
            level: level.clone(),
            kind,
            rung: rival
                .as_ref()
                .ok()
                .and_then(|rival| ladder.position(kind, rival))
                .and_then(rung),
            rival,
            verdict: VerdictState::NotYet,
            tries,
            is_swapped: false,
        }
    }

    /// The player's mind, checked as a stranger's would be.
    fn mind(&self, arena: &Arena, name: &str) -> Result<Entry, String> {
        let ([blue, _], _) = Arena::sides_of(&self.level);
        let refusal = |errors: ironwill_text::Diagnostics| {
            errors
                .0
                .first()
                .map(|error| title(&error.summary()))
                .unwrap_or_default()
        };
        arena.entry(name, &blue).map_err(refusal)
    }

    fn start_games(&self, arena: &Arena, builder: &GameBuilder) -> Result<VerdictState, String> {
        if let Some(refusal) = self.rung.as_ref().and_then(|rung| rung.refusal.clone()) {
            return Err(refusal);
        }
        let mind = self.mind(arena, "You")?;
        let trial = arena
            .trial(&[self.kind], &mind, self.rival.as_ref()?, FIRST_SEED)
            .map_err(first_line)?;
        Ok(VerdictState::Playing {
            mind,
            job: JobHandle::start(builder, BackgroundJob::Verdict(trial)),
            games: 0,
        })
    }
}

fn follow_edits(
    edits: Res<Edits>,
    arena: Res<LoadedArena>,
    builder: Res<Builder>,
    settings: Res<Settings>,
    mut current: ResMut<CurrentMatch>,
    mut commands: Commands,
) {
    let level = edits.level();
    if current
        .0
        .as_ref()
        .is_some_and(|current| Arc::ptr_eq(&current.level, level))
    {
        return;
    }
    // The edit is for blue, so a game with the sides swapped cannot go on with it.
    if current.is_swapped() {
        commands.trigger(Restart);
    }
    let earlier = current.0.take();
    current.0 = MatchKind::of(level).and_then(|kind| {
        Some(Match::read(
            arena.get(&builder)?,
            level,
            kind,
            &settings.arena,
            earlier,
        ))
    });
}

/// Plays the twenty games of a verdict in the background.
#[derive(Event)]
pub struct PlayVerdict;

fn play_verdict(
    _: On<PlayVerdict>,
    arena: Res<LoadedArena>,
    builder: Res<Builder>,
    mut current: ResMut<CurrentMatch>,
) {
    if let Some((current, arena)) = current.0.as_mut().zip(arena.get(&builder)) {
        current.verdict = current
            .start_games(arena, &builder)
            .unwrap_or_else(VerdictState::Failed);
    }
}

fn take_verdict(
    arena: Res<LoadedArena>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    mut current: ResMut<CurrentMatch>,
    mut settings: ResMut<Settings>,
    mut notices: ResMut<Notices>,
) {
    let Some(current) = &mut current.0 else {
        return;
    };
    let VerdictState::Playing { mind, job, games } = &mut current.verdict else {
        return;
    };
    let progress = job.take_progress();
    *games += 2 * progress.len();
    let verdict = match progress.into_iter().next_back() {
        Some(JobProgress::Judged(verdict)) => verdict,
        Some(JobProgress::Failed(why)) => return current.verdict = VerdictState::Failed(why),
        _ => return,
    };
    let progress = &mut settings.arena;
    progress.set_last_mind(current.kind.name(), &mind.compact());
    match (&current.rung, &current.rival, arena.get(&builder)) {
        (Some(rung), _, Some(arena)) if rung.boss <= beaten(arena.ladder(), progress) => {
            let boss = &arena.ladder().bosses[rung.boss].name;
            let best = Best::new(
                verdict.won,
                verdict.is_won().then_some((verdict.seconds, rung.size)),
            );
            if progress.record(boss, best)
                && best.is_won()
                && let Err(why) = folders.save_mind(&format!("beat {boss}"), mind.rules())
            {
                notices.notify(format!("The mind is not kept under My minds: {why}"));
            }
        }
        (None, Ok(rival), _) => progress.meet(&rival.name, current.kind.name(), &rival.compact()),
        _ => {}
    }
    current.tries.push(verdict.won);
    current.verdict = VerdictState::Done(verdict);
}
