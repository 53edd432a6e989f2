//! The card of a match: the rival, the size of the player's mind, and the verdict.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{RichText, TextEdit, Ui};
use ironwill_arena::{Arena, Boss, Challenge, MatchKind, Verdict};
use ironwill_engine::Game;
use ironwill_level::Outcome;

use super::opening::{OpenMatch, WatchLoss};
use super::{CurrentMatch, LoadedArena, Match, PlayVerdict, Rung, VerdictState};
use crate::clipboard::CopyText;
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::{faint, title};
use crate::notices::Notices;
use crate::session::Builder;
use crate::settings::Settings;

/// Lost verdicts after which one more hint is offered.
const TRIES_PER_HINT: usize = 2;

#[derive(SystemParam)]
pub struct ArenaCard<'w, 's> {
    current: Res<'w, CurrentMatch>,
    arena: Res<'w, LoadedArena>,
    builder: Res<'w, Builder>,
    settings: ResMut<'w, Settings>,
    notices: ResMut<'w, Notices>,
    commands: Commands<'w, 's>,
    /// The player's name, while it is being asked for.
    name: Local<'s, Option<String>>,
    /// Which of the verdict's losses is watched next.
    next_loss: Local<'s, usize>,
    /// The boss whose hints have been asked for, and how many of them.
    hints: Local<'s, (usize, usize)>,
}

/// How a match has ended for the player, if `game` is one.
pub fn headline(game: &Game, current: &CurrentMatch) -> Option<(&'static str, Outcome)> {
    MatchKind::of(game.level())?;
    Some(
        match (game.outcome() == Outcome::Won) != current.is_swapped() {
            _ if Arena::is_draw(game) => ("A draw", Outcome::Undecided),
            true => ("This game is yours", Outcome::Won),
            false => ("This game is theirs", Outcome::Lost),
        },
    )
}

impl ArenaCard<'_, '_> {
    pub fn is_shown(&self) -> bool {
        self.current.0.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let Self {
            current,
            arena,
            builder,
            settings,
            notices,
            commands,
            name,
            next_loss,
            hints,
        } = self;
        let Some((current, arena)) = current.0.as_ref().zip(arena.get(builder)) else {
            return;
        };
        let boss = current
            .rung
            .as_ref()
            .map(|rung| (&arena.ladder().bosses[rung.boss], rung));
        if let Some(typed) = &mut **name {
            let Some(is_sent) = ask_for_name(ui, typed) else {
                return;
            };
            if is_sent {
                typed.trim().clone_into(&mut settings.arena.name);
                match link(arena, current, typed) {
                    Ok(copy) => commands.trigger(copy),
                    Err(why) => notices.notify(why),
                }
            }
            **name = None;
            return;
        }
        heading(ui, arena, current, boss);
        let shown = boss
            .filter(|(_, rung)| rung.boss == hints.0)
            .map_or(0, |_| hints.1);
        let is_beaten = current.tries.last() >= Some(&Verdict::TO_WIN);
        let unbeaten = boss.filter(|_| !is_beaten);
        for hint in unbeaten
            .iter()
            .flat_map(|(boss, _)| &boss.hints)
            .take(shown)
        {
            ui.label(RichText::new(hint).color(theme::ACCENT));
        }
        match &current.verdict {
            VerdictState::Done(verdict) => result(ui, verdict, &current.tries, boss),
            VerdictState::Failed(why) => drop(ui.label(RichText::new(why).color(theme::BAD))),
            _ => {}
        }
        ui.horizontal_wrapped(|ui| {
            match &current.verdict {
                VerdictState::Playing { games, .. } => {
                    ui.spinner();
                    ui.label(format!("{games} of {} games played", Verdict::GAMES));
                }
                VerdictState::Done(verdict) => {
                    let next = boss.and_then(|(_, rung)| arena.ladder().bosses.get(rung.boss + 1));
                    if let Some(next) = next.filter(|_| verdict.is_won())
                        && ui
                            .button(
                                RichText::new(format!("On to {}", title(&next.name)))
                                    .color(theme::ACCENT),
                            )
                            .clicked()
                    {
                        commands.trigger(OpenMatch(next.kind, next.entry.clone()));
                    }
                    // The player's own side is easier to follow.
                    let count = verdict
                        .losses
                        .iter()
                        .filter(|loss| loss.is_red == verdict.losses[0].is_red)
                        .count();
                    if count > 0 && ui.button("Watch a loss").clicked() {
                        commands.trigger(WatchLoss(verdict.losses[**next_loss % count]));
                        **next_loss += 1;
                    }
                }
                VerdictState::NotYet | VerdictState::Failed(_) => {
                    let words = RichText::new(format!("Play {} games", Verdict::GAMES))
                        .color(theme::ACCENT);
                    if ui
                        .button(words)
                        .on_hover_text("Ten from each side, in a few seconds")
                        .clicked()
                    {
                        commands.trigger(PlayVerdict);
                    }
                }
            }
            if ui
                .button(if boss.is_some() {
                    "Challenge a friend"
                } else {
                    "Send a challenge"
                })
                .clicked()
            {
                **name = Some(settings.arena.name.clone());
            }
            if let Some((boss, rung)) = boss
                && !is_beaten
                && shown < boss.hints.len().min(current.tries.len() / TRIES_PER_HINT)
                && ui
                    .button(if shown == 0 { "Hint" } else { "Another hint" })
                    .clicked()
            {
                **hints = (rung.boss, shown + 1);
            }
        });
    }
}

fn heading(ui: &mut Ui, arena: &Arena, current: &Match, boss: Option<(&Boss, &Rung)>) {
    ui.horizontal_wrapped(|ui| {
        let name = match boss {
            Some((boss, _)) => title(&boss.name),
            None if current.level.name == arena.empty_level(current.kind).name => {
                "the standard mind".to_owned()
            }
            None => current.level.name.clone(),
        };
        ui.label(RichText::new(format!("Against {name}")).strong());
        if let Some((_, rung)) = boss {
            let colour = if rung.size > rung.unlocked.budget {
                theme::BAD
            } else {
                theme::FAINT
            };
            let size = RichText::new(format!(
                "Size: {} of {} changes",
                rung.size, rung.unlocked.budget
            ));
            ui.label(size.color(colour))
                .on_hover_text("Each change counts one, and so does each factor of a new goal");
        }
    });
    if let Some((boss, _)) = boss.filter(|_| {
        !is_compact(ui)
            && !matches!(&current.verdict, VerdictState::Done(verdict) if verdict.is_won())
    }) {
        ui.label(faint(&boss.about));
        if let Some(news) = super::page::news(boss) {
            ui.label(faint(news).small());
        }
    }
}

fn result(ui: &mut Ui, verdict: &Verdict, tries: &[u32], boss: Option<(&Boss, &Rung)>) {
    let is_ahead = if boss.is_some() {
        verdict.is_won()
    } else {
        verdict.won as usize > verdict.losses.len()
    };
    ui.horizontal_wrapped(|ui| {
        let score = RichText::new(format!("You won {} of {}", verdict.won, Verdict::GAMES));
        ui.label(
            score
                .size(if is_compact(ui) { 16.0 } else { 20.0 })
                .color(if is_ahead { theme::GOOD } else { theme::BAD }),
        );
        if verdict.drawn() > 0 {
            ui.label(format!("and drew {}.", verdict.drawn()));
        }
        if boss.is_some() && !is_ahead {
            ui.label(faint(format!("It takes {}.", Verdict::TO_WIN)));
        }
        if let [.., before, _] = tries {
            ui.label(faint(format!("The try before won {before}.")));
        }
    });
    if let Some((boss, rung)) = boss.filter(|_| is_ahead) {
        ui.horizontal_wrapped(|ui| {
            super::page::medals(ui, boss, verdict.won, verdict.seconds, rung.size)
        });
    }
}

/// `Some(true)` when the link is wanted, and `Some(false)` when it no longer is.
fn ask_for_name(ui: &mut Ui, name: &mut String) -> Option<bool> {
    ui.label("Whoever opens the link fights this mind, can read it, and can send one back.");
    let row = ui.horizontal_wrapped(|ui| {
        ui.add(
            TextEdit::singleline(name)
                .hint_text("Your name")
                .char_limit(Challenge::MAX_NAME_LENGTH)
                .desired_width(130.0),
        );
        let is_sent = ui
            .button(RichText::new("Copy the link").color(theme::ACCENT))
            .clicked();
        (ui.button("Cancel").clicked() || is_sent).then_some(is_sent)
    });
    row.inner
}

fn link(arena: &Arena, current: &Match, name: &str) -> Result<CopyText, String> {
    let challenge = Challenge {
        kind: current.kind,
        entry: current.mind(arena, name)?,
    };
    let (address, advice) = crate::links::address_and_advice();
    Ok(CopyText {
        text: challenge.link(&address).ok_or(
            "This mind is too large for a link. Keep it under My minds, and pass the file on.",
        )?,
        notice: format!("The challenge is copied.{advice}"),
    })
}
