//! What a client can say, and the errors that it can get. `docs/agents.md` describes each message.

use ironwill_mind::Mistake;
use serde::Deserialize;
use serde_json::{Value, json};

pub const VERSION: u32 = 1;

pub type Coordinates = [f32; 2];

/// Names of units. Without any, a message is for all of the client's.
pub type UnitNames = Option<Vec<String>>;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum ClientRequest {
    Hello {
        protocol: u32,
        name: Option<String>,
        token: Option<String>,
        every: Option<u32>,
    },
    Claim {
        team: String,
        units: UnitNames,
        squad: Option<String>,
        count: Option<usize>,
        kind: Option<String>,
    },
    Unclaim {
        units: UnitNames,
    },
    Rate {
        every: u32,
    },
    Ping {},
    Step {
        ticks: Option<u32>,
    },
    Reset {
        seed: Option<u64>,
    },
    Path {
        unit: String,
        to: Coordinates,
    },
    Act {
        units: UnitNames,
        verb: Verb,
        direction: Option<Coordinates>,
        at: Option<Coordinates>,
        target: Option<String>,
    },
    Order {
        units: UnitNames,
        order: OrderName,
        at: Option<Coordinates>,
        target: Option<String>,
        route: Option<Vec<Coordinates>>,
        #[serde(default)]
        force: bool,
        #[serde(default)]
        queue: bool,
    },
    Suggest {
        units: UnitNames,
        goal: Option<String>,
        boost: Option<f32>,
        at: Option<Coordinates>,
    },
    Goal {
        units: UnitNames,
        goal: String,
        on: bool,
    },
    Publish {
        units: UnitNames,
        #[serde(default)]
        ranking: Vec<PublishedGoal>,
        #[serde(default)]
        plan: Vec<String>,
    },
    Train {
        kind: String,
    },
    Place {
        building: String,
        at: Coordinates,
    },
    Task {
        kind: String,
        at: Coordinates,
    },
    CallOff {
        kind: String,
    },
    Upgrade {
        name: String,
    },
    Want {
        resource: String,
        amount: u32,
    },
    Caution {
        caution: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Stop,
    Turn,
    Walk,
    Run,
    Shoot,
    Gather,
    Unload,
    Take,
    Think,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderName {
    Move,
    AttackMove,
    Attack,
    FireAt,
    Harvest,
    TakeCover,
    Flank,
    Build,
    Hold,
    Release,
    Patrol,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PublishedGoal {
    pub goal: String,
    pub score: f32,
}

/// Why a message was rejected.
#[derive(Debug)]
pub struct ProtocolError {
    pub code: &'static str,
    message: String,
}

impl ProtocolError {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new("invalid", message)
    }

    pub fn to_message(&self) -> Value {
        // The message can quote the client's input, which may be long.
        const MAX_LENGTH: usize = 500;
        json!({"type": "error", "code": self.code, "message": self.message.chars().take(MAX_LENGTH).collect::<String>()})
    }
}

impl From<Mistake> for ProtocolError {
    fn from(mistake: Mistake) -> Self {
        Self::invalid(mistake.to_string())
    }
}

/// The message on a line, and its `id` if it has one that is a number.
pub fn parse(line: &[u8]) -> (Option<Value>, Result<ClientRequest, ProtocolError>) {
    let malformed = |why: &dyn std::fmt::Display| {
        ProtocolError::new(
            "malformed",
            format!("{why}; send one JSON object a line, with a \"type\""),
        )
    };
    match serde_json::from_slice(line) {
        Ok(Value::Object(mut fields)) => match fields.remove("id") {
            Some(id) if !id.is_number() => (
                None,
                Err(ProtocolError::new("malformed", "id must be a number")),
            ),
            id => (
                id,
                serde_json::from_value(fields.into())
                    .map_err(|error| ProtocolError::new("malformed", error.to_string())),
            ),
        },
        Ok(_) => (None, Err(malformed(&"this is no object"))),
        Err(error) => (None, Err(malformed(&error))),
    }
}

/// Whether a line starts an HTTP request. A web page can make a browser send one here, with a
/// message in its body.
pub fn is_http(line: &[u8]) -> bool {
    let method = line
        .iter()
        .take_while(|byte| byte.is_ascii_uppercase())
        .count();
    method >= 3 && line.get(method) == Some(&b' ')
}
