//! What a client can say, and the errors that it can get. `docs/agents.md` describes each message.

use ironwill_mind::Mistake;
use serde::Deserialize;
use serde_json::{Value, json};

pub const VERSION: u32 = 1;

pub type Point = [f32; 2];

/// Names of units. Without any, a message is for all of the client's.
pub type Units = Option<Vec<String>>;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Hello {
        protocol: u32,
        name: Option<String>,
        token: Option<String>,
        every: Option<u32>,
    },
    Claim {
        team: String,
        units: Units,
        squad: Option<String>,
        count: Option<usize>,
        kind: Option<String>,
    },
    Unclaim {
        units: Units,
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
        to: Point,
    },
    Act {
        units: Units,
        verb: Verb,
        direction: Option<Point>,
        at: Option<Point>,
        target: Option<String>,
    },
    Order {
        units: Units,
        order: OrderName,
        at: Option<Point>,
        target: Option<String>,
        route: Option<Vec<Point>>,
        #[serde(default)]
        force: bool,
        #[serde(default)]
        queue: bool,
    },
    Suggest {
        units: Units,
        goal: Option<String>,
        boost: Option<f32>,
        at: Option<Point>,
    },
    Goal {
        units: Units,
        goal: String,
        on: bool,
    },
    Publish {
        units: Units,
        #[serde(default)]
        ranking: Vec<Score>,
        #[serde(default)]
        plan: Vec<String>,
    },
    Train {
        kind: String,
    },
    Place {
        building: String,
        at: Point,
    },
    Task {
        kind: String,
        at: Point,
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
pub struct Score {
    pub goal: String,
    pub score: f32,
}

/// Why a message was turned down.
#[derive(Debug)]
pub struct Refusal {
    pub code: &'static str,
    message: String,
}

impl Refusal {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new("invalid", message)
    }

    pub fn to_message(&self) -> Value {
        // It can quote the client, whose words may be long.
        const LONGEST: usize = 500;
        json!({"type": "error", "code": self.code, "message": self.message.chars().take(LONGEST).collect::<String>()})
    }
}

impl From<Mistake> for Refusal {
    fn from(mistake: Mistake) -> Self {
        Self::invalid(mistake.to_string())
    }
}

/// The message on a line, and its `id` if it has one that is a number.
pub fn parse(line: &[u8]) -> (Option<Value>, Result<Request, Refusal>) {
    let malformed = |why: &dyn std::fmt::Display| {
        Refusal::new("malformed", format!("{why}; send one JSON object a line, with a \"type\""))
    };
    match serde_json::from_slice(line) {
        Ok(Value::Object(mut fields)) => match fields.remove("id") {
            Some(id) if !id.is_number() => (None, Err(Refusal::new("malformed", "id must be a number"))),
            id => (
                id,
                serde_json::from_value(fields.into()).map_err(|error| Refusal::new("malformed", error.to_string())),
            ),
        },
        Ok(_) => (None, Err(malformed(&"this is no object"))),
        Err(error) => (None, Err(malformed(&error))),
    }
}

/// Whether a line is a web browser's. A page can make one send a request here, with a message in its body.
pub fn is_http(line: &[u8]) -> bool {
    let method = line.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
    method >= 3 && line.get(method) == Some(&b' ')
}
