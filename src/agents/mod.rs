//! The socket by which other programs take over units: versioned JSON lines over TCP.
//!
//! One thread serves every client without blocking, and never touches the game: it reads it, and hands back commands.

mod claim;
mod client;
mod commands;
mod link;
mod percepts;
mod protocol;
mod requests;

use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use ironwill_sim::{Command, Game, TeamId, UnitId};
use mio::net::TcpListener;
use mio::{Events, Interest, Poll, Token};

use self::client::{Client, Wait};
use self::link::Connection;
use self::protocol::Refusal;
use self::requests::Desk;

const MOST_CLIENTS: usize = 64;
/// How long one exchange goes on reading, however much is sent.
const MOST_READING: Duration = Duration::from_millis(8);
const LISTENER: Token = Token(0);

pub struct Options {
    pub address: SocketAddr,
    pub token: Option<String>,
    /// The teams that can be claimed from. With none, all can.
    pub teams: Vec<String>,
    pub lockstep: bool,
    /// How long a client can be silent, or keep a game in lockstep waiting, before it loses its units.
    pub timeout: Duration,
}

/// What all who hold units in lockstep have asked for.
pub enum Agreed {
    Step,
    Reset(Option<u64>),
}

pub struct Server {
    options: Options,
    listener: TcpListener,
    poll: Poll,
    events: Events,
    /// Oldest first.
    clients: BTreeMap<usize, Client>,
    connections: usize,
    /// Whether a connection may be waiting to be accepted. The listener tells only once.
    has_callers: bool,
    /// The units and teams that the game has been told are agents', each unit with the number of its client.
    entrusted: BTreeMap<UnitId, usize>,
    delegated: BTreeSet<TeamId>,
    /// Since when some client has waited for the others in lockstep.
    held_up_since: Option<Instant>,
}

impl Server {
    pub fn bind(options: Options) -> io::Result<Self> {
        let mut listener = TcpListener::bind(options.address)?;
        let poll = Poll::new()?;
        poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;
        let (clients, entrusted, delegated) = Default::default();
        let events = Events::with_capacity(2 * MOST_CLIENTS);
        Ok(Self {
            options,
            listener,
            poll,
            events,
            clients,
            connections: 0,
            has_callers: false,
            entrusted,
            delegated,
            held_up_since: None,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.local_addr().unwrap_or(self.options.address)
    }

    /// How many clients hold units.
    pub fn players(&self) -> usize {
        self.clients.values().filter(|client| client.claim.is_some()).count()
    }

    /// Whether clients have come, and all have gone.
    pub fn is_deserted(&self) -> bool {
        self.connections > 0 && self.clients.is_empty()
    }

    /// Sends what is waiting, and answers what has come in. If nothing has, it waits for at most `patience`.
    pub fn exchange(&mut self, game: &Game, patience: Duration) {
        for client in self.clients.values_mut() {
            client.link.flush();
        }
        let is_ready = |client: &Client| client.wait.is_none() && client.link.has_input();
        let patience = if self.clients.values().any(is_ready) { Duration::ZERO } else { patience };
        if self.poll.poll(&mut self.events, Some(patience)).is_ok() {
            for event in
                self.events.iter().filter(|event| event.is_readable() || event.is_read_closed() || event.is_error())
            {
                match self.clients.get_mut(&event.token().0) {
                    Some(client) => client.link.note(event),
                    None => self.has_callers = true,
                }
            }
        }
        self.accept();
        // By turns, so that a flood from one holds up none of the others.
        let started = Instant::now();
        while started.elapsed() < MOST_READING && self.clients.values().any(is_ready) {
            let ready: Vec<usize> =
                self.clients.iter().filter(|(_, client)| is_ready(client)).map(|(&number, _)| number).collect();
            for number in ready {
                self.hear(number, game);
            }
        }
        self.check_on_waiters(game);
        self.time_out(game);
        for client in self.clients.values_mut() {
            client.link.flush();
        }
        self.clients.retain(|_, client| !client.has_left());
    }

    fn accept(&mut self) {
        while self.has_callers {
            let mut stream = match self.listener.accept() {
                Ok((stream, _)) => stream,
                // After any other error, such as too many open files, the next exchange tries again.
                Err(error) => {
                    self.has_callers = error.kind() != io::ErrorKind::WouldBlock;
                    return;
                }
            };
            self.connections += 1;
            let registered = self.poll.registry().register(
                &mut stream,
                Token(self.connections),
                Interest::READABLE | Interest::WRITABLE,
            );
            if registered.and(stream.set_nodelay(true)).is_err() {
                continue;
            }
            if self.clients.len() >= MOST_CLIENTS {
                self.drop_an_idler();
            }
            let mut link = Connection::new(stream);
            if self.clients.len() < MOST_CLIENTS {
                self.clients.insert(self.connections, Client::new(link));
            } else {
                link.send(&Refusal::new("full", format!("the server has {MOST_CLIENTS} clients")).to_message());
                link.close();
            }
        }
    }

    /// Those who never say hello, or have gone silent, must not keep others out. One that holds units goes last.
    fn drop_an_idler(&mut self) {
        let is_idle = |client: &Client| {
            client.name.is_none() || client.wait.is_none() && client.heard.elapsed() > self.options.timeout
        };
        let idlers = self.clients.iter().filter(|(_, client)| is_idle(client));
        let idlest = idlers.min_by_key(|(_, client)| (client.name.is_some(), client.claim.is_some(), client.heard));
        if let Some(mut client) = idlest.map(|(&number, _)| number).and_then(|number| self.clients.remove(&number)) {
            client.link.send(&Refusal::new("full", "the server is full, and this client has been silent").to_message());
            client.link.close();
        }
    }

    /// A client that has stopped sending may have left, or may only await its answers. Writing to it tells which.
    fn check_on_waiters(&mut self, game: &Game) {
        if self.clients.values().any(|client| client.claim.is_some() && client.wait.is_none()) {
            for client in self.clients.values_mut().filter(|client| client.wait.is_some()) {
                client.link.probe_if_hung_up(&json!({"type": "pong", "tick": game.tick()}));
            }
        }
    }

    fn hear(&mut self, number: usize, game: &Game) {
        let Some(incoming) = self.clients.get_mut(&number).and_then(|client| client.link.receive()) else { return };
        let Some(mut client) = self.clients.remove(&number) else { return };
        let others = self.clients.values().filter_map(|other| other.claim.as_ref()).collect();
        Desk { game, options: &self.options, others }.answer(&mut client, incoming);
        self.clients.insert(number, client);
    }

    fn time_out(&mut self, game: &Game) {
        let timeout = self.options.timeout;
        let waits = self.clients.values().any(|client| client.wait.is_some() && !client.has_left());
        self.held_up_since = waits.then(|| self.held_up_since.unwrap_or_else(Instant::now));
        let is_held_up = self.held_up_since.is_some_and(|since| since.elapsed() > timeout);
        // In lockstep a client can think for as long as it likes, if nobody is waiting for it.
        for client in self.clients.values_mut().filter(|client| client.wait.is_none()) {
            let is_silent = client.heard.elapsed() > timeout;
            match client.name {
                None if is_silent => client.link.close(),
                Some(_) if is_held_up || is_silent && !self.options.lockstep => client.release(game, "timeout"),
                _ => {}
            }
        }
    }

    /// `None` while some client that holds units has not asked yet.
    pub fn agreed(&mut self) -> Option<Agreed> {
        let players = self.clients.values().filter(|client| client.claim.is_some());
        let waits: Vec<Wait> = players.map(|client| client.wait.as_ref().map(|wait| wait.0)).collect::<Option<_>>()?;
        self.held_up_since = None;
        match *waits.first()? {
            _ if waits.iter().all(|wait| matches!(wait, Wait::Ticks(_))) => Some(Agreed::Step),
            first @ Wait::Reset(seed) if waits.iter().all(|&wait| wait == first) => Some(Agreed::Reset(seed)),
            _ => {
                let refusal = Refusal::new(
                    "not_agreed",
                    "every client that holds units must ask for the reset, with the same seed",
                );
                for client in self.clients.values_mut() {
                    if let Some((_, id)) = client.wait.take_if(|wait| matches!(wait.0, Wait::Reset(_))) {
                        client.reply(refusal.to_message(), id);
                    }
                }
                None
            }
        }
    }

    /// The commands for the next tick. Their order comes from whose they are, never from when they arrived.
    pub fn commands(&mut self) -> Vec<Command> {
        let mut players: Vec<(&usize, &mut Client)> = self.clients.iter_mut().collect();
        players
            .sort_by_key(|(_, client)| client.claim.as_ref().map(|claim| (claim.team, claim.units.first().copied())));
        let claims = || {
            players
                .iter()
                .filter_map(|(number, client)| Some((**number, client.name.as_ref()?, client.claim.as_ref()?)))
        };
        let entrusted: BTreeMap<UnitId, usize> =
            claims().flat_map(|(number, _, claim)| claim.units.iter().map(move |&unit| (unit, number))).collect();
        let delegated: BTreeSet<TeamId> =
            claims().filter(|(.., claim)| claim.whole).map(|(.., claim)| claim.team).collect();

        let mut commands = vec![Command::Entrust {
            units: self.entrusted.keys().copied().filter(|unit| !entrusted.contains_key(unit)).collect(),
            agent: None,
        }];
        commands.extend(claims().map(|(number, name, claim)| Command::Entrust {
            units: claim.units.iter().copied().filter(|unit| self.entrusted.get(unit) != Some(&number)).collect(),
            agent: Some(name.clone()),
        }));
        commands.retain(|command| !matches!(command, Command::Entrust { units, .. } if units.is_empty()));
        commands.extend(
            delegated
                .symmetric_difference(&self.delegated)
                .map(|&team| Command::Delegate { team, on: delegated.contains(&team) }),
        );
        for (_, client) in players {
            let mut given = std::mem::take(&mut client.waiting);
            given.retain_mut(|(command, _)| keep_own(command, client));
            commands.extend(given.iter().map(|(command, _)| command.clone()));
            client.given = given;
        }
        self.entrusted = entrusted;
        self.delegated = delegated;
        commands
    }

    /// Whether a client gave `command` for the tick that has just been played. Ask before [`Server::report`].
    #[cfg(feature = "window")]
    pub fn gave(&self, command: &Command) -> bool {
        self.clients.values().flat_map(|client| &client.given).any(|(given, _)| given == command)
    }

    /// Call this after every tick.
    pub fn report(&mut self, game: &Game) {
        for client in self.clients.values_mut() {
            client.report(game, self.options.lockstep);
        }
    }

    /// Call this when the game has gone to another moment, or another level. Clients keep what they can of their claims.
    pub fn restart(&mut self, game: &Game) {
        // No client has the number 0, so whatever the game thinks is an agent's is handed over afresh, or handed back.
        self.entrusted =
            game.units().filter(|view| view.board.agency().is_some()).map(|view| (view.unit.id, 0)).collect();
        self.delegated = game.teams().iter().filter(|(_, team)| team.delegated).map(|(id, _)| id).collect();
        for client in self.clients.values_mut() {
            client.restart(game);
        }
    }
}

/// Takes out of `command` the units that the client has let go of since it gave it. False if it is no longer the client's to give.
fn keep_own(command: &mut Command, client: &Client) -> bool {
    use Command::*;
    match command {
        Order { units, .. }
        | Queue { units, .. }
        | Route { units, .. }
        | SetGoal { units, .. }
        | Drive { units, .. }
        | Suggest { units, .. }
        | Publish { units, .. } => {
            units.retain(|&unit| client.holds(unit));
            !units.is_empty()
        }
        _ => client.claim.as_ref().is_some_and(|claim| claim.whole),
    }
}
