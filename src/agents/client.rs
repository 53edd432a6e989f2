//! One client: what it has said, what it holds, and what it waits for.

use std::time::Instant;

use ironwill_sim::{Command, Game, Outcome, UnitId};
use serde_json::{Value, json};

use super::claim::Claim;
use super::link::Connection;
use super::percepts;
use super::protocol::Refusal;

/// The most commands that can wait for a tick.
const MOST_WAITING: usize = 2000;

/// What a client in lockstep has asked for. Nothing more is read from it until that is done.
#[derive(Clone, Copy, PartialEq)]
pub enum Wait {
    Ticks(u32),
    Reset(Option<u64>),
}

pub struct Client {
    pub link: Connection,
    /// `None` until it has said hello.
    pub name: Option<String>,
    /// Ticks between two percepts in real time. With 0 it gets none.
    pub every: u32,
    pub claim: Option<Claim>,
    pub wait: Option<(Wait, Option<Value>)>,
    pub heard: Instant,
    /// Commands for the next tick, and those of the last, each with the id of its message.
    pub waiting: Vec<(Command, Option<Value>)>,
    pub given: Vec<(Command, Option<Value>)>,
}

impl Client {
    pub fn new(link: Connection) -> Self {
        Self {
            link,
            name: None,
            every: 1,
            claim: None,
            wait: None,
            heard: Instant::now(),
            waiting: Vec::new(),
            given: Vec::new(),
        }
    }

    pub fn reply(&mut self, mut message: Value, id: Option<Value>) {
        if let Some(id) = id {
            message["id"] = id;
        }
        self.link.send(&message);
    }

    pub fn command(&mut self, command: Command, id: Option<Value>) -> Result<(), Refusal> {
        if self.waiting.len() >= MOST_WAITING {
            return Err(Refusal::new("too_frequent", format!("{MOST_WAITING} commands are waiting for the next tick")));
        }
        self.waiting.push((command, id));
        Ok(())
    }

    pub fn has_left(&self) -> bool {
        self.link.is_broken() || self.wait.is_none() && self.link.is_over()
    }

    pub fn holds(&self, unit: UnitId) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.units.contains(&unit))
    }

    /// Takes all its units from it, and tells it why.
    pub fn release(&mut self, game: &Game, why: &str) {
        if let Some(claim) = self.claim.take() {
            let names: Vec<&str> = claim.living(game).map(|view| &*view.unit.name).collect();
            self.link.send(&json!({"type": "unclaimed", "units": names, "why": why}));
        }
        self.waiting.clear();
    }

    /// Tells it of the tick that `game` has just played.
    pub fn report(&mut self, game: &Game, lockstep: bool) {
        let mut given = std::mem::take(&mut self.given);
        for (command, why) in game.rejections() {
            // Of several that are alike, it is the later ones that there was no gold or room for.
            if let Some(at) = given.iter().rposition(|(own, _)| own == command) {
                self.reply(Refusal::new("rejected", why).to_message(), given.remove(at).1);
            }
        }
        let Some(claim) = &mut self.claim else { return };
        let gone = claim.follow(game);
        if !gone.is_empty() {
            let names = Vec::from_iter(gone.iter().filter_map(|&id| game.unit(id)).map(|view| &*view.unit.name));
            self.link.send(&json!({"type": "unclaimed", "units": names, "why": "captured"}));
        }
        let own = game.records().iter().filter(|record| claim.units.contains(&record.unit));
        for event in own.filter_map(|record| percepts::event(game, record)) {
            self.link.send(&event);
        }
        let is_due = game.tick().0.checked_rem(self.every) == Some(0) && !self.link.is_behind();
        if !lockstep && (is_due || game.outcome() != Outcome::Undecided) {
            self.link.send(&percepts::percept(game, claim));
        }
        if let Some((Wait::Ticks(left), _)) = &mut self.wait {
            *left = left.saturating_sub(1);
        }
        self.answer_step(game);
    }

    /// Sends the percept that a finished step ends with. After the outcome a step plays nothing.
    pub fn answer_step(&mut self, game: &Game) {
        let is_over = game.outcome() != Outcome::Undecided;
        let done = self.wait.take_if(|(wait, _)| matches!(*wait, Wait::Ticks(left) if left == 0 || is_over));
        if let Some(((_, id), claim)) = done.zip(self.claim.as_ref()) {
            self.reply(percepts::percept(game, claim), id);
            self.link.renew_allowance();
            self.heard = Instant::now();
        }
    }

    /// Tells it that the game has gone to another moment, or another level.
    pub fn restart(&mut self, game: &Game) {
        let id = self.wait.take().and_then(|(_, id)| id);
        let level = game.level();
        self.waiting.clear();
        self.claim.take_if(|claim| level.team_names.name(claim.team).is_none());
        let mut message = json!({"type": "reset", "tick": game.tick(), "level": percepts::level(game)});
        if let Some(claim) = &mut self.claim {
            claim.follow(game);
            claim.units.retain(|&id| game.unit(id).is_some());
            // At another moment, a unit that is of another team need never have been the client's.
            claim.lost.clear();
            message = percepts::merged(message, percepts::holdings(game, claim));
        }
        if self.name.is_some() {
            self.reply(message, id);
            if let Some(claim) = &self.claim {
                self.link.send(&percepts::percept(game, claim));
            }
        }
        self.link.renew_allowance();
        self.heard = Instant::now();
    }
}
