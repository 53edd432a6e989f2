//! Answering one message of one client.

use std::time::Instant;

use ironwill_sim::{Cell, Game, TICKS_PER_SECOND};
use serde_json::{Value, json};

use super::claim::{Claim, Wish};
use super::client::{Client, Wait};
use super::commands::{self, LONGEST_NAME};
use super::link::{Incoming, LONGEST_LINE, MOST_MESSAGES};
use super::protocol::{self, Refusal, Request, VERSION};
use super::{Options, percepts};

/// How many messages a request for a path counts as.
const PATH_COST: f32 = 20.0;
const LONGEST_STEP: u32 = 60 * TICKS_PER_SECOND;

/// All that an answer can depend on, apart from the client itself.
pub struct Desk<'a> {
    pub game: &'a Game,
    pub options: &'a Options,
    pub others: Vec<&'a Claim>,
}

fn too_frequent() -> Refusal {
    Refusal::new("too_frequent", format!("more than {MOST_MESSAGES} messages a second; this one is dropped"))
}

impl Desk<'_> {
    pub fn answer(&self, client: &mut Client, incoming: Incoming) {
        let is_stranger = client.name.is_none();
        client.heard = if is_stranger { client.heard } else { Instant::now() };
        let (id, request) = match incoming {
            Incoming::Line(line) if is_stranger && protocol::is_http(&line) => return client.link.close(),
            Incoming::Line(line) if line.trim_ascii().is_empty() => return,
            Incoming::Line(line) => protocol::parse(&line),
            Incoming::TooLong => {
                (None, Err(Refusal::new("too_long", format!("a line holds at most {LONGEST_LINE} bytes"))))
            }
            Incoming::TooFrequent => (None, Err(too_frequent())),
        };
        let was_too_long = request.as_ref().is_err_and(|refusal| refusal.code == "too_long");
        if let Err(refusal) = request.and_then(|request| self.serve(client, request, id.clone())) {
            client.reply(refusal.to_message(), id);
            // An oversized first line may be the start of an HTTP request too.
            if is_stranger && (was_too_long || ["token", "protocol"].contains(&refusal.code)) {
                client.link.close();
            }
        }
    }

    fn serve(&self, client: &mut Client, request: Request, id: Option<Value>) -> Result<(), Refusal> {
        let game = self.game;
        let reply = match (request, &mut client.claim) {
            (Request::Hello { protocol, name, token, every }, _) if client.name.is_none() => {
                self.admit(protocol, token.as_deref())?;
                let name = name.unwrap_or_else(|| "agent".to_owned());
                client.name = Some(name.chars().take(LONGEST_NAME).collect());
                client.every = every.unwrap_or(1);
                let lockstep = self.options.lockstep;
                let timeout = self.options.timeout.as_secs_f64();
                json!({
                    "type": "welcome", "protocol": VERSION, "lockstep": lockstep, "timeout": timeout,
                    "ticks_per_second": TICKS_PER_SECOND, "tick": game.tick(), "level": percepts::level(game),
                })
            }
            _ if client.name.is_none() => {
                return Err(Refusal::new("hello_first", r#"start with {"type": "hello", "protocol": 1}"#));
            }
            (Request::Hello { .. }, _) => return Err(Refusal::invalid("this client has said hello already")),
            (Request::Ping {}, _) => json!({"type": "pong", "tick": game.tick()}),
            (Request::Rate { every }, _) => {
                client.every = every;
                return Ok(());
            }
            (Request::Claim { team, units, squad, count, kind }, held) => {
                let claim = self.claim(&team, &Wish { units, squad, count, kind }, held.as_ref())?;
                percepts::merged(json!({"type": "claimed"}), percepts::holdings(game, held.insert(claim)))
            }
            (_, None) => {
                return Err(Refusal::new("no_units", r#"claim some first, as in {"type": "claim", "team": "blue"}"#));
            }
            (Request::Unclaim { units }, Some(claim)) => {
                let views = claim.find(game, &units)?;
                for view in &views {
                    claim.units.remove(&view.unit.id);
                }
                claim.whole = false;
                client.claim.take_if(|claim| units.is_none() || claim.units.is_empty());
                json!({"type": "unclaimed", "units": views.iter().map(|view| &*view.unit.name).collect::<Vec<_>>(), "why": "asked"})
            }
            (Request::Step { .. } | Request::Reset { .. }, _) if !self.options.lockstep => {
                return Err(Refusal::new("real_time", "this game runs in real time; serve it with --lockstep"));
            }
            (Request::Step { ticks: Some(ticks) }, _) if ticks > LONGEST_STEP => {
                return Err(Refusal::invalid(format!("a step is at most {LONGEST_STEP} ticks")));
            }
            (Request::Step { ticks }, _) => {
                client.wait = Some((Wait::Ticks(ticks.unwrap_or(1)), id));
                client.answer_step(game);
                return Ok(());
            }
            (Request::Reset { seed }, _) => {
                client.wait = Some((Wait::Reset(seed), id));
                return Ok(());
            }
            (Request::Path { unit, to }, Some(claim)) => {
                let view = claim.find(game, &Some(vec![unit]))?[0];
                let to = commands::place(game, Some(to))?;
                client.link.spend(PATH_COST - 1.0).then_some(()).ok_or_else(too_frequent)?;
                let path = game
                    .path_for(claim.team, Cell::of(view.body.at), Cell::of(to))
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

    fn admit(&self, protocol: u32, token: Option<&str>) -> Result<(), Refusal> {
        // Every byte is compared, so that the time taken does not tell how much of a guess was right.
        let matches = |wanted: &str, given: &str| {
            wanted.bytes().zip(given.bytes()).fold(wanted.len() ^ given.len(), |odd, (a, b)| odd | usize::from(a ^ b))
                == 0
        };
        if self.options.token.as_ref().is_some_and(|wanted| !matches(wanted, token.unwrap_or_default())) {
            return Err(Refusal::new("token", "this server needs its \"token\" in the hello"));
        }
        if protocol != VERSION {
            return Err(Refusal::new("protocol", format!("this server speaks protocol {VERSION}, not {protocol}")));
        }
        Ok(())
    }

    /// What the client holds once `wish` is added to `held`.
    fn claim(&self, name: &str, wish: &Wish, held: Option<&Claim>) -> Result<Claim, Refusal> {
        let teams = &self.game.level().team_names;
        let team = teams.find(name)?;
        let open = &self.options.teams;
        if !open.is_empty() && open.iter().all(|name| teams.get(name) != Some(team)) {
            return Err(Refusal::new("not_yours", format!("clients can claim only from {}", open.join(", "))));
        }
        if held.is_some_and(|held| held.team != team) {
            return Err(Refusal::new("not_yours", "a client's units are all of one team; open another connection"));
        }
        // Its own are not free either, when it asks for so many more.
        let own = held.filter(|held| wish.count.is_some() && !held.whole);
        let mut claim = Claim::new(self.game, team, wish, self.others.iter().copied().chain(own))?;
        if let Some(held) = held {
            claim.whole |= held.whole;
            claim.units.extend(&held.units);
            claim.lost.extend(&held.lost);
        }
        Ok(claim)
    }
}
