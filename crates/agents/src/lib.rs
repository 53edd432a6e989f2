//! The socket by which other programs take over units: versioned JSON lines over TCP.
//!
//! One thread serves every client without blocking. The server never changes the game: it reads the
//! game, and returns commands.

mod claim;
mod client;
mod commands;
mod connection;
mod percepts;
mod protocol;
mod requests;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use ironwill_engine::{Command, Game};
use ironwill_rules::{TeamId, UnitId};
use mio::net::TcpListener;
use mio::{Events, Interest, Poll, Token};
use serde_json::json;

use self::client::{Client, LockstepWait};
use self::connection::Connection;
use self::protocol::ProtocolError;
use self::requests::RequestHandler;

const MAX_CLIENTS: usize = 64;
/// The longest time that one exchange spends reading, however much is sent.
const MAX_READ_TIME: Duration = Duration::from_millis(8);
const LISTENER: Token = Token(0);

/// How a server listens, and what it allows.
pub struct Options {
    /// Where it listens.
    pub address: SocketAddr,
    /// The secret that a client must give, if any.
    pub token: Option<String>,
    /// The teams whose units can be claimed. An empty list allows all teams.
    pub teams: Vec<String>,
    /// Whether the game waits for its clients before each step.
    pub lockstep: bool,
    /// How long a client can be silent, or keep a game in lockstep waiting, before it loses its
    /// units.
    pub timeout: Duration,
}

/// What all clients with units have asked for in lockstep.
pub enum LockstepAction {
    /// Play the next tick.
    Step,
    /// Start the game again, with this seed if one is given.
    Reset(Option<u64>),
}

/// The socket and its clients. It never blocks the game unless asked to wait.
pub struct Server {
    options: Options,
    listener: TcpListener,
    poll: Poll,
    events: Events,
    /// Oldest first.
    clients: BTreeMap<usize, Client>,
    connection_count: usize,
    /// Whether a connection may be waiting to be accepted. Polling is edge-triggered, so this must
    /// be remembered.
    has_pending_connections: bool,
    /// The units and teams that the game has been told belong to agents. Each unit has the id of
    /// its client.
    entrusted: BTreeMap<UnitId, usize>,
    delegated: BTreeSet<TeamId>,
    /// Since when some client has waited for the others in lockstep.
    blocked_since: Option<Instant>,
}

impl Server {
    /// Starts to listen.
    pub fn bind(options: Options) -> io::Result<Self> {
        let mut listener = TcpListener::bind(options.address)?;
        let poll = Poll::new()?;
        poll.registry()
            .register(&mut listener, LISTENER, Interest::READABLE)?;
        let (clients, entrusted, delegated) = Default::default();
        let events = Events::with_capacity(2 * MAX_CLIENTS);
        Ok(Self {
            options,
            listener,
            poll,
            events,
            clients,
            connection_count: 0,
            has_pending_connections: false,
            entrusted,
            delegated,
            blocked_since: None,
        })
    }

    /// Where it listens, with the port that the system chose.
    pub fn address(&self) -> SocketAddr {
        self.listener.local_addr().unwrap_or(self.options.address)
    }

    /// How many clients hold units.
    pub fn players(&self) -> usize {
        self.clients
            .values()
            .filter(|client| client.claim.is_some())
            .count()
    }

    /// Whether some client has connected, and none is left.
    pub fn all_clients_left(&self) -> bool {
        self.connection_count > 0 && self.clients.is_empty()
    }

    /// Sends pending output, and answers incoming messages. If there are none, it waits for at most
    /// `max_wait`.
    pub fn exchange(&mut self, game: &Game, max_wait: Duration) {
        for client in self.clients.values_mut() {
            client.connection.flush();
        }
        let is_ready = |client: &Client| client.wait.is_none() && client.connection.has_input();
        let max_wait = if self.clients.values().any(is_ready) {
            Duration::ZERO
        } else {
            max_wait
        };
        if self.poll.poll(&mut self.events, Some(max_wait)).is_ok() {
            for event in self
                .events
                .iter()
                .filter(|event| event.is_readable() || event.is_read_closed() || event.is_error())
            {
                match self.clients.get_mut(&event.token().0) {
                    Some(client) => client.connection.handle_event(event),
                    None => self.has_pending_connections = true,
                }
            }
        }
        self.accept();
        // Round robin, so that a flood from one client does not hold up the others.
        let started = Instant::now();
        while started.elapsed() < MAX_READ_TIME && self.clients.values().any(is_ready) {
            let ready: Vec<usize> = self
                .clients
                .iter()
                .filter(|(_, client)| is_ready(client))
                .map(|(&client_id, _)| client_id)
                .collect();
            for client_id in ready {
                self.receive_from(client_id, game);
            }
        }
        self.probe_waiting_clients(game);
        self.apply_timeouts(game);
        for client in self.clients.values_mut() {
            client.connection.flush();
        }
        self.clients.retain(|_, client| !client.has_left());
    }

    fn accept(&mut self) {
        while self.has_pending_connections {
            let mut stream = match self.listener.accept() {
                Ok((stream, _)) => stream,
                // After any other error, such as too many open files, the next exchange tries
                // again.
                Err(error) => {
                    self.has_pending_connections = error.kind() != io::ErrorKind::WouldBlock;
                    return;
                }
            };
            self.connection_count += 1;
            let registered = self.poll.registry().register(
                &mut stream,
                Token(self.connection_count),
                Interest::READABLE | Interest::WRITABLE,
            );
            if registered.and(stream.set_nodelay(true)).is_err() {
                continue;
            }
            if self.clients.len() >= MAX_CLIENTS {
                self.evict_idle_client();
            }
            let mut connection = Connection::new(stream);
            if self.clients.len() < MAX_CLIENTS {
                self.clients
                    .insert(self.connection_count, Client::new(connection));
            } else {
                connection.send(
                    &ProtocolError::new("full", format!("the server has {MAX_CLIENTS} clients"))
                        .to_message(),
                );
                connection.close();
            }
        }
    }

    /// Makes room by dropping a client that has not said hello or has gone silent. Clients with
    /// units are dropped last.
    fn evict_idle_client(&mut self) {
        let is_idle = |client: &Client| {
            client.name.is_none()
                || client.wait.is_none() && client.last_heard.elapsed() > self.options.timeout
        };
        let idle_clients = self.clients.iter().filter(|(_, client)| is_idle(client));
        let evicted = idle_clients.min_by_key(|(_, client)| {
            (
                client.name.is_some(),
                client.claim.is_some(),
                client.last_heard,
            )
        });
        if let Some(mut client) = evicted
            .map(|(&client_id, _)| client_id)
            .and_then(|client_id| self.clients.remove(&client_id))
        {
            client.connection.send(
                &ProtocolError::new(
                    "full",
                    "the server is full, and this client has been silent",
                )
                .to_message(),
            );
            client.connection.close();
        }
    }

    /// A client that has stopped sending may have left, or may only be waiting for its replies. A
    /// write to it shows which.
    fn probe_waiting_clients(&mut self, game: &Game) {
        if self
            .clients
            .values()
            .any(|client| client.claim.is_some() && client.wait.is_none())
        {
            for client in self
                .clients
                .values_mut()
                .filter(|client| client.wait.is_some())
            {
                client
                    .connection
                    .probe_if_hung_up(&json!({"type": "pong", "tick": game.tick()}));
            }
        }
    }

    fn receive_from(&mut self, client_id: usize, game: &Game) {
        let Some(incoming) = self
            .clients
            .get_mut(&client_id)
            .and_then(|client| client.connection.receive())
        else {
            return;
        };
        let Some(mut client) = self.clients.remove(&client_id) else {
            return;
        };
        let others = self
            .clients
            .values()
            .filter_map(|other| other.claim.as_ref())
            .collect();
        RequestHandler {
            game,
            options: &self.options,
            others,
        }
        .handle(&mut client, incoming);
        self.clients.insert(client_id, client);
    }

    fn apply_timeouts(&mut self, game: &Game) {
        let timeout = self.options.timeout;
        let waits = self
            .clients
            .values()
            .any(|client| client.wait.is_some() && !client.has_left());
        self.blocked_since = waits.then(|| self.blocked_since.unwrap_or_else(Instant::now));
        let is_blocked = self
            .blocked_since
            .is_some_and(|since| since.elapsed() > timeout);
        // In lockstep a client can think for as long as it likes, if nobody is waiting for it.
        for client in self
            .clients
            .values_mut()
            .filter(|client| client.wait.is_none())
        {
            let is_silent = client.last_heard.elapsed() > timeout;
            match client.name {
                None if is_silent => client.connection.close(),
                Some(_) if is_blocked || is_silent && !self.options.lockstep => {
                    client.release(game, "timeout")
                }
                _ => {}
            }
        }
    }

    /// What to do next in lockstep. `None` while some client that holds units has not asked yet.
    pub fn agreed_action(&mut self) -> Option<LockstepAction> {
        let players = self
            .clients
            .values()
            .filter(|client| client.claim.is_some());
        let waits: Vec<LockstepWait> = players
            .map(|client| client.wait.as_ref().map(|wait| wait.0))
            .collect::<Option<_>>()?;
        self.blocked_since = None;
        match *waits.first()? {
            _ if waits
                .iter()
                .all(|wait| matches!(wait, LockstepWait::Ticks(_))) =>
            {
                Some(LockstepAction::Step)
            }
            first @ LockstepWait::Reset(seed) if waits.iter().all(|&wait| wait == first) => {
                Some(LockstepAction::Reset(seed))
            }
            _ => {
                let error = ProtocolError::new(
                    "not_agreed",
                    "every client that holds units must ask for the reset, with the same seed",
                );
                for client in self.clients.values_mut() {
                    if let Some((_, id)) = client
                        .wait
                        .take_if(|wait| matches!(wait.0, LockstepWait::Reset(_)))
                    {
                        client.reply(error.to_message(), id);
                    }
                }
                None
            }
        }
    }

    /// The commands for the next tick. They are ordered by their owners, never by their time of
    /// arrival.
    pub fn commands(&mut self) -> Vec<Command> {
        let mut players: Vec<(&usize, &mut Client)> = self.clients.iter_mut().collect();
        players.sort_by_key(|(_, client)| {
            client
                .claim
                .as_ref()
                .map(|claim| (claim.team, claim.units.first().copied()))
        });
        let claims = || {
            players.iter().filter_map(|(client_id, client)| {
                Some((**client_id, client.name.as_ref()?, client.claim.as_ref()?))
            })
        };
        let entrusted: BTreeMap<UnitId, usize> = claims()
            .flat_map(|(client_id, _, claim)| {
                claim.units.iter().map(move |&unit| (unit, client_id))
            })
            .collect();
        let delegated: BTreeSet<TeamId> = claims()
            .filter(|(.., claim)| claim.is_whole_team)
            .map(|(.., claim)| claim.team)
            .collect();

        let mut commands = vec![Command::Entrust {
            units: self
                .entrusted
                .keys()
                .copied()
                .filter(|unit| !entrusted.contains_key(unit))
                .collect(),
            agent: None,
        }];
        commands.extend(claims().map(|(client_id, name, claim)| {
            Command::Entrust {
                units: claim
                    .units
                    .iter()
                    .copied()
                    .filter(|unit| self.entrusted.get(unit) != Some(&client_id))
                    .collect(),
                agent: Some(name.clone()),
            }
        }));
        commands.retain(
            |command| !matches!(command, Command::Entrust { units, .. } if units.is_empty()),
        );
        commands.extend(
            delegated
                .symmetric_difference(&self.delegated)
                .map(|&team| Command::Delegate {
                    team,
                    on: delegated.contains(&team),
                }),
        );
        for (_, client) in players {
            let mut submitted = std::mem::take(&mut client.queued);
            submitted.retain_mut(|(command, _)| retain_owned_units(command, client));
            commands.extend(submitted.iter().map(|(command, _)| command.clone()));
            client.submitted = submitted;
        }
        self.entrusted = entrusted;
        self.delegated = delegated;
        commands
    }

    /// Whether a client gave `command` for the tick that has just been played. Ask before
    /// [`Server::report`].
    pub fn gave(&self, command: &Command) -> bool {
        self.clients
            .values()
            .flat_map(|client| &client.submitted)
            .any(|(submitted, _)| submitted == command)
    }

    /// Call this after every tick.
    pub fn report(&mut self, game: &Game) {
        for client in self.clients.values_mut() {
            client.report(game, self.options.lockstep);
        }
    }

    /// Call this when the game has jumped to another time or level. Clients keep what they can of
    /// their claims.
    pub fn restart(&mut self, game: &Game) {
        // No client has the id 0, so every unit that the game counts as an agent's is handed over
        // again, or released.
        self.entrusted = game
            .units()
            .filter(|view| view.board.agent_control().is_some())
            .map(|view| (view.unit.id, 0))
            .collect();
        self.delegated = game
            .teams()
            .iter()
            .filter(|(_, team)| team.delegated)
            .map(|(id, _)| id)
            .collect();
        for client in self.clients.values_mut() {
            client.restart(game);
        }
    }
}

/// Removes from `command` the units that the client has released since sending it. Returns false if
/// the client may no longer give the command.
fn retain_owned_units(command: &mut Command, client: &Client) -> bool {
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
        _ => client
            .claim
            .as_ref()
            .is_some_and(|claim| claim.is_whole_team),
    }
}
