//! Measures: the numbers on a blackboard that rules can name. `docs/rules.md` describes each.

use ironwill_mind::{GoalId, Names, TargetId};

use crate::ResourceId;

/// Declares an enum whose variants have names in rule files.
macro_rules! words {
    ($(#[$doc:meta])* $visibility:vis $name:ident { $($variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        $visibility enum $name { $(#[doc = concat!("`", $word, "`")] $variant,)* }

        impl $name {
            pub(crate) const ALL: &[(Self, &str)] = &[$((Self::$variant, $word),)*];
        }
    };
}
pub(crate) use words;

words! {
    /// A number that a unit senses of itself and its surroundings.
    pub(crate) Gauge {
        Health = "health",
        FeltHealth = "felt_health",
        Load = "load",
        LoadNeeded = "load_needed",
        Security = "security",
        Caution = "caution",
        Need = "need",
        Ammo = "ammo",
        SpareClips = "spare_clips",
        OtherAmmo = "other_ammo",
        Sidearm = "sidearm",
        Reserve = "reserve",
        Grenades = "grenades",
        InCover = "in_cover",
        Suppression = "suppression",
        SinceHit = "since_hit",
        Enemies = "enemies",
        Allies = "allies",
        Cornered = "cornered",
        Route = "route",
        Ordered = "ordered",
        Forced = "forced",
        MustStay = "must_stay",
        Time = "time",
    }
}

words! {
    /// A number about a target, written `target.property`.
    pub(crate) Property {
        Known = "known",
        Distance = "distance",
        FeltDistance = "felt_distance",
        Age = "age",
        Visible = "visible",
        InRange = "in_range",
        Health = "health",
        Sheltered = "sheltered",
        Still = "still",
        Wait = "wait",
        Need = "need",
    }
}

words! {
    /// What a unit has been told to do, written `order.name`.
    #[non_exhaustive]
    pub OrderKind {
        Move = "move",
        AttackMove = "attack_move",
        Attack = "attack",
        FireAt = "fire_at",
        Harvest = "harvest",
        TakeCover = "take_cover",
        Hold = "hold",
        Flank = "flank",
        Build = "build",
    }
}

impl OrderKind {
    /// Its name in rule files.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Measure {
    Gauge(Gauge),
    Of(TargetId, Property),
    Order(OrderKind),
    Carrying(ResourceId),
    Need(ResourceId),
    Stock(ResourceId),
    Has(GoalId),
}

impl Measure {
    pub fn target(self) -> Option<TargetId> {
        if let Self::Of(target, _) = self { Some(target) } else { None }
    }

    /// Every measure, with its name.
    pub fn all(targets: &Names<TargetId>, resources: &Names<ResourceId>, goals: &Names<GoalId>) -> Vec<(String, Self)> {
        let mut all: Vec<_> = Gauge::ALL.iter().map(|&(gauge, word)| (word.to_owned(), Self::Gauge(gauge))).collect();
        all.extend(OrderKind::ALL.iter().map(|&(kind, word)| (format!("order.{word}"), Self::Order(kind))));
        for (target, name) in targets.iter() {
            all.extend(
                Property::ALL.iter().map(|&(property, word)| (format!("{name}.{word}"), Self::Of(target, property))),
            );
        }
        for (id, name) in resources.iter() {
            let measures = [("carrying", Self::Carrying(id)), ("need", Self::Need(id)), ("stock", Self::Stock(id))];
            all.extend(measures.map(|(word, measure)| (format!("{word}.{name}"), measure)));
        }
        all.extend(goals.iter().map(|(goal, name)| (format!("has.{name}"), Self::Has(goal))));
        // A designer's names can spell a measure twice; the first keeps it.
        let mut taken = std::collections::BTreeSet::new();
        all.retain(|(name, _)| taken.insert(name.to_lowercase()));
        all
    }
}
