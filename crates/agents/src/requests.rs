//! Handles one message from one client.

use std::time::Instant;

use ironwill_engine::Game;
use ironwill_map::Cell;
use ironwill_rules::TICKS_PER_SECOND;
use serde_json::{Value, json};

use super::claim::{Claim, ClaimFilter};
use super::client::{Client, LockstepWait};
use super::commands::{self, MAX_NAME_LENGTH};
use super::connection::{Incoming, MAX_LINE_BYTES, MAX_MESSAGES_PER_SECOND};
use super::protocol::{self, ClientRequest, ProtocolError, VERSION};
use super::{Options, percepts};

/// How many messages a request for a path counts as.
const PATH_COST: f32 = 20.0;
const MAX_STEP_TICKS: u32 = 60 * TICKS_PER_SECOND;

/// Everything that a reply can depend on, apart from the client itself.
pub struct RequestHandler<'a> {
    pub game: &'a Game,
    pub options: &'a Options,
    pub others: Vec<&'a Claim>,
}

fn too_frequent() -> ProtocolError {
    ProtocolError::new(
        "too_frequent",
        format!("more than {MAX_MESSAGES_PER_SECOND} messages a second; this one is dropped"),
    )
}

/// Compares every byte, so that the time taken does not reveal how much of a guess was right.
fn constant_time_eq(a: &str, b: &str) -> bool {
    a.bytes()
        .zip(b.bytes())
        .fold(a.len() ^ b.len(), |difference, (a, b)| {
            difference | usize::from(a ^ b)
        })
        == 0
}

impl RequestHandler<'_> {
    pub fn handle(&self, client: &mut Client, incoming: Incoming) {
        let awaits_hello = client.name.is_none();
        client.last_heard = if awaits_hello {
            client.last_heard
        } else {
            Instant::now()
        };
        let (id, request) = match incoming {
            Incoming::Line(line) if awaits_hello && protocol::is_http(&line) => {
                return client.connection.close();
            }
            Incoming::Line(line) if line.trim_ascii().is_empty() => return,
            Incoming::Line(line) => protocol::parse(&line),
            Incoming::TooLong => (
                None,
                Err(ProtocolError::new(
                    "too_long",
                    format!("a line holds at most {MAX_LINE_BYTES} bytes"),
                )),
            ),
            Incoming::TooFrequent => (None, Err(too_frequent())),
        };
        let was_too_long = request
            .as_ref()
            .is_err_and(|error| error.code == "too_long");
        if let Err(error) = request.and_then(|request| self.dispatch(client, request, id.clone())) {
            client.reply(error.to_message(), id);
            // An oversized first line may be the start of an HTTP request too.
            if awaits_hello && (was_too_long || ["token", "protocol"].contains(&error.code)) {
                client.connection.close();
            }
        }
    }

    fn dispatch(
        &self,
        client: &mut Client,
        request: ClientRequest,
        id: Option<Value>,
    ) -> Result<(), ProtocolError> {
        let game = self.game;
        let reply = match (request, &mut client.claim) {
            (
                ClientRequest::Hello {
                    protocol,
                    name,
                    token,
                    every,
                },
                _,
            ) if client.name.is_none() => {
                self.authenticate(protocol, token.as_deref())?;
                let name = name.unwrap_or_else(|| "agent".to_owned());
                client.name = Some(name.chars().take(MAX_NAME_LENGTH).collect());
                client.percept_interval = every.unwrap_or(1);
                let lockstep = self.options.lockstep;
                let timeout = self.options.timeout.as_secs_f64();
                json!({
                    "type": "welcome", "protocol": VERSION, "lockstep": lockstep, "timeout": timeout,
                    "ticks_per_second": TICKS_PER_SECOND, "tick": game.tick(), "level": percepts::level(game),
                })
            }
            _ if client.name.is_none() => {
                return Err(ProtocolError::new(
                    "hello_first",
                    r#"start with {"type": "hello", "protocol": 1}"#,
                ));
            }
            (ClientRequest::Hello { .. }, _) => {
                return Err(ProtocolError::invalid("this client has said hello already"));
            }
            (ClientRequest::Ping {}, _) => json!({"type": "pong", "tick": game.tick()}),
            (ClientRequest::Rate { every }, _) => {
                client.percept_interval = every;
                return Ok(());
            }
            (
                ClientRequest::Claim {
                    team,
                    units,
                    squad,
                    count,
                    kind,
                },
                held,
            ) => {
                let claim = self.claim(
                    &team,
                    &ClaimFilter {
                        units,
                        squad,
                        count,
                        kind,
                    },
                    held.as_ref(),
                )?;
                percepts::merge(
                    json!({"type": "claimed"}),
                    percepts::claim_summary(game, held.insert(claim)),
                )
            }
            (_, None) => {
                return Err(ProtocolError::new(
                    "no_units",
                    r#"claim some first, as in {"type": "claim", "team": "blue"}"#,
                ));
            }
            (ClientRequest::Unclaim { units }, Some(claim)) => {
                let views = claim.find(game, &units)?;
                for view in &views {
                    claim.units.remove(&view.unit.id);
                }
                claim.is_whole_team = false;
                client
                    .claim
                    .take_if(|claim| units.is_none() || claim.units.is_empty());
                json!({"type": "unclaimed", "units": views.iter().map(|view| &*view.unit.name).collect::<Vec<_>>(), "why": "asked"})
            }
            (ClientRequest::Step { .. } | ClientRequest::Reset { .. }, _)
                if !self.options.lockstep =>
            {
                return Err(ProtocolError::new(
                    "real_time",
                    "this game runs in real time; serve it with --lockstep",
                ));
            }
            (ClientRequest::Step { ticks: Some(ticks) }, _) if ticks > MAX_STEP_TICKS => {
                return Err(ProtocolError::invalid(format!(
                    "a step is at most {MAX_STEP_TICKS} ticks"
                )));
            }
            (ClientRequest::Step { ticks }, _) => {
                client.wait = Some((LockstepWait::Ticks(ticks.unwrap_or(1)), id));
                client.reply_to_step(game);
                return Ok(());
            }
            (ClientRequest::Reset { seed }, _) => {
                client.wait = Some((LockstepWait::Reset(seed), id));
                return Ok(());
            }
            (ClientRequest::Path { unit, to }, Some(claim)) => {
                let view = claim.find(game, &Some(vec![unit]))?[0];
                let to = commands::position_on_map(game, Some(to))?;
                client
                    .connection
                    .try_spend(PATH_COST - 1.0)
                    .then_some(())
                    .ok_or_else(too_frequent)?;
                let path = game
                    .path(claim.team, Cell::of(view.body.at), Cell::of(to))
                    .map(|corners| corners.into_iter().map(percepts::point).collect::<Vec<_>>());
                json!({"type": "event", "event": "path", "tick": game.tick(), "unit": view.unit.name, "at": percepts::point(view.body.at), "path": path})
            }
            (request, Some(claim)) => {
                let command = commands::command(game, claim, request)?;
                return client.command(command, id);
            }
        };
        client.reply(reply, id);
        Ok(())
    }

    fn authenticate(&self, protocol: u32, token: Option<&str>) -> Result<(), ProtocolError> {
        if self
            .options
            .token
            .as_ref()
            .is_some_and(|expected| !constant_time_eq(expected, token.unwrap_or_default()))
        {
            return Err(ProtocolError::new(
                "token",
                "this server needs its \"token\" in the hello",
            ));
        }
        if protocol != VERSION {
            return Err(ProtocolError::new(
                "protocol",
                format!("this server speaks protocol {VERSION}, not {protocol}"),
            ));
        }
        Ok(())
    }

    /// The client's claim after the units that match `filter` are added to `held`.
    fn claim(
        &self,
        name: &str,
        filter: &ClaimFilter,
        held: Option<&Claim>,
    ) -> Result<Claim, ProtocolError> {
        let teams = &self.game.level().team_names;
        let team = teams.find(name)?;
        let allowed = &self.options.teams;
        if !allowed.is_empty() && allowed.iter().all(|name| teams.get(name) != Some(team)) {
            return Err(ProtocolError::new(
                "not_yours",
                format!("clients can claim only from {}", allowed.join(", ")),
            ));
        }
        if held.is_some_and(|held| held.team != team) {
            return Err(ProtocolError::new(
                "not_yours",
                "a client's units are all of one team; open another connection",
            ));
        }
        // When a client asks for a count of further units, its own units are not free either.
        let own = held.filter(|held| filter.count.is_some() && !held.is_whole_team);
        let mut claim = Claim::new(
            self.game,
            team,
            filter,
            self.others.iter().copied().chain(own),
        )?;
        if let Some(held) = held {
            claim.is_whole_team |= held.is_whole_team;
            claim.units.extend(&held.units);
            claim.lost.extend(&held.lost);
        }
        Ok(claim)
    }
}
