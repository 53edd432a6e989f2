//! What the world holds. All of it can be cloned, stored and hashed, apart from the [`Census`].

mod agency;
mod aim;
mod blackboard;
mod census;
mod fixtures;
mod gunfire;
mod knowledge;
mod mindset;
mod setting;
mod surroundings;
mod table;
mod team;
mod threads;
mod unit;

pub use self::agency::{Agency, Drive, Thoughts};
pub use self::aim::Aim;
pub(crate) use self::aim::Slot;
pub use self::blackboard::{Blackboard, StandingOrder, Suggestion};
pub(crate) use self::blackboard::{FAR, Lead, Queue, StepEnd};
pub(crate) use self::census::{Census, take_census};
pub use self::fixtures::{Building, Deposit, Pickup};
pub(crate) use self::fixtures::{Buildings, Deposits, Fixtures, Pickups, survey};
pub use self::gunfire::{Blast, Grenade, Gunfire, Shot};
pub use self::knowledge::{Contact, Knowledge};
pub use self::mindset::Mindset;
pub(crate) use self::setting::Setting;
pub(crate) use self::surroundings::Surroundings;
pub use self::table::Table;
pub use self::team::Team;
pub(crate) use self::team::Teams;
pub use self::unit::{Arms, Body, Gun, Unit};
pub(crate) use self::unit::{Brain, Dead, Roster, UnitParts, living_units};
