//! The flags by which `serve` and `play` open a socket.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use ironwill_agents::{Options, Server};
use ironwill_level::Level;
use ironwill_text::print::print_line;

use super::Failure;

const TOKEN_VARIABLE: &str = "IRONWILL_TOKEN";
const MIN_TOKEN_LENGTH: usize = 8;

#[derive(clap::Args, Default)]
#[group(skip)]
pub(super) struct Arguments {
    /// Let programs connect at this address, or at this port of 127.0.0.1; port 0 takes a free one
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    pub(super) listen: Option<SocketAddr>,
    /// What clients must send to be let in; needed off loopback [default: the variable
    /// IRONWILL_TOKEN]
    #[arg(long)]
    token: Option<String>,
    /// Let clients claim only from these teams
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    teams: Vec<String>,
    /// Give a client's units back to their own minds after this long without a word from it
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = super::parse_seconds)]
    timeout: f64,
}

/// What makes the game play its next tick.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pacing {
    RealTime,
    Lockstep,
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let port = text
        .strip_prefix("localhost:")
        .or(text.strip_prefix(':'))
        .unwrap_or(text);
    let loopback = port
        .parse()
        .map(|port: u16| (Ipv4Addr::LOCALHOST, port).into());
    loopback
        .or(text.parse())
        .map_err(|_| "give a port such as 7878, or an address such as 127.0.0.1:7878".to_owned())
}

impl Arguments {
    pub(super) fn bind(
        &self,
        address: SocketAddr,
        level: &Level,
        pacing: Pacing,
    ) -> Result<Server, Failure> {
        let token = self
            .token
            .clone()
            .or(std::env::var(TOKEN_VARIABLE).ok())
            .filter(|token| !token.is_empty());
        let is_loopback = address.ip().to_canonical().is_loopback();
        if !is_loopback
            && token
                .as_ref()
                .is_none_or(|token| token.len() < MIN_TOKEN_LENGTH)
        {
            return Err(Failure::Usage(format!(
                "other machines can reach {address}, so it needs a token of {MIN_TOKEN_LENGTH} letters or more; set {TOKEN_VARIABLE}, or listen on 127.0.0.1"
            )));
        }
        for name in &self.teams {
            level
                .team_names
                .find(name)
                .map_err(|mistake| Failure::Usage(mistake.to_string()))?;
        }
        let options = Options {
            address,
            token,
            teams: self.teams.clone(),
            lockstep: pacing == Pacing::Lockstep,
            timeout: Duration::from_secs_f64(self.timeout),
        };
        let server = Server::bind(options).map_err(|error| {
            Failure::Other(format!(
                "cannot listen on {address}: {}; try another port, or 0",
                error.kind()
            ))
        })?;
        // Whoever started the program may be waiting for this line.
        print_line(
            &mut std::io::stdout(),
            &format!("listening on {}", server.address()),
        )?;
        Ok(server)
    }
}
