//! The state of one client: its settings, its claim, and its pending commands.

use std::time::Instant;

use ironwill_engine::{Command, Game};
use ironwill_level::Outcome;
use ironwill_rules::UnitId;
use serde_json::{Value, json};

use super::claim::Claim;
use super::connection::Connection;
use super::percepts;
use super::protocol::ProtocolError;

/// The most commands that can wait for a tick.
const MAX_QUEUED_COMMANDS: usize = 2000;

/// What a client in lockstep is waiting for. No more of its messages are read until that has
/// happened.
#[derive(Clone, Copy, PartialEq)]
pub enum LockstepWait {
    Ticks(u32),
    Reset(Option<u64>),
}

pub struct Client {
    pub connection: Connection,
    /// `None` until the client has said hello.
    pub name: Option<String>,
    /// Ticks between two percepts in real time. With 0 the client gets none.
    pub percept_interval: u32,
    pub claim: Option<Claim>,
    pub wait: Option<(LockstepWait, Option<Value>)>,
    pub last_heard: Instant,
    /// The commands for the next tick, and those of the last tick, each with the id of its message.
    pub queued: Vec<(Command, Option<Value>)>,
    pub submitted: Vec<(Command, Option<Value>)>,
}

impl Client {
    pub fn new(connection: Connection) -> Self {
        Self {
            connection,
            name: None,
            percept_interval: 1,
            claim: None,
            wait: None,
            last_heard: Instant::now(),
            queued: Vec::new(),
            submitted: Vec::new(),
        }
    }

    pub fn reply(&mut self, mut message: Value, id: Option<Value>) {
        if let Some(id) = id {
            message["id"] = id;
        }
        self.connection.send(&message);
    }

    pub fn command(&mut self, command: Command, id: Option<Value>) -> Result<(), ProtocolError> {
        if self.queued.len() >= MAX_QUEUED_COMMANDS {
            return Err(ProtocolError::new(
                "too_frequent",
                format!("{MAX_QUEUED_COMMANDS} commands are waiting for the next tick"),
            ));
        }
        self.queued.push((command, id));
        Ok(())
    }

    pub fn has_left(&self) -> bool {
        self.connection.is_broken() || self.wait.is_none() && self.connection.is_finished()
    }

    pub fn holds(&self, unit: UnitId) -> bool {
        self.claim
            .as_ref()
            .is_some_and(|claim| claim.units.contains(&unit))
    }

    /// Takes all units from the client, and sends it the reason.
    pub fn release(&mut self, game: &Game, why: &str) {
        if let Some(claim) = self.claim.take() {
            let names: Vec<&str> = claim.living(game).map(|view| &*view.unit.name).collect();
            self.connection
                .send(&json!({"type": "unclaimed", "units": names, "why": why}));
        }
        self.queued.clear();
    }

    /// Sends the client its errors, events and percept for the tick that `game` has just played.
    pub fn report(&mut self, game: &Game, lockstep: bool) {
        let mut submitted = std::mem::take(&mut self.submitted);
        for (command, why) in game.rejections() {
            // Among equal commands, the later ones are those that ran out of gold or room.
            if let Some(at) = submitted.iter().rposition(|(own, _)| own == command) {
                self.reply(
                    ProtocolError::new("rejected", why).to_message(),
                    submitted.remove(at).1,
                );
            }
        }
        let Some(claim) = &mut self.claim else { return };
        let gone = claim.update(game);
        if !gone.is_empty() {
            let names = Vec::from_iter(
                gone.iter()
                    .filter_map(|&id| game.unit(id))
                    .map(|view| &*view.unit.name),
            );
            self.connection
                .send(&json!({"type": "unclaimed", "units": names, "why": "captured"}));
        }
        let own = game
            .records()
            .iter()
            .filter(|record| claim.units.contains(&record.unit));
        for event in own.filter_map(|record| percepts::event(game, record)) {
            self.connection.send(&event);
        }
        let is_due = game.tick().0.checked_rem(self.percept_interval) == Some(0)
            && !self.connection.is_behind();
        if !lockstep && (is_due || game.outcome() != Outcome::Undecided) {
            self.connection.send(&percepts::percept(game, claim));
        }
        if let Some((LockstepWait::Ticks(left), _)) = &mut self.wait {
            *left = left.saturating_sub(1);
        }
        self.reply_to_step(game);
    }

    /// Sends the percept that a finished step ends with. After the outcome a step plays nothing.
    pub fn reply_to_step(&mut self, game: &Game) {
        let is_over = game.outcome() != Outcome::Undecided;
        let done = self.wait.take_if(
            |(wait, _)| matches!(*wait, LockstepWait::Ticks(left) if left == 0 || is_over),
        );
        if let Some(((_, id), claim)) = done.zip(self.claim.as_ref()) {
            self.reply(percepts::percept(game, claim), id);
            self.connection.refill_budget();
            self.last_heard = Instant::now();
        }
    }

    /// Tells the client that the game has jumped to another time or level.
    pub fn restart(&mut self, game: &Game) {
        let id = self.wait.take().and_then(|(_, id)| id);
        let level = game.level();
        self.queued.clear();
        self.claim
            .take_if(|claim| level.team_names.name(claim.team).is_none());
        let mut message =
            json!({"type": "reset", "tick": game.tick(), "level": percepts::level(game)});
        if let Some(claim) = &mut self.claim {
            claim.update(game);
            claim.units.retain(|&id| game.unit(id).is_some());
            // After a jump, a unit of another team may never have been the client's.
            claim.lost.clear();
            message = percepts::merge(message, percepts::claim_summary(game, claim));
        }
        if self.name.is_some() {
            self.reply(message, id);
            if let Some(claim) = &self.claim {
                self.connection.send(&percepts::percept(game, claim));
            }
        }
        self.connection.refill_budget();
        self.last_heard = Instant::now();
    }
}
