//! Warnings about lists of effects that can never be applied, whatever the state of the game.

use ironwill_mind::{ActionId, Id, Key, MeasureId, Mistake, TargetId};
use ironwill_rules::{
    Effect, Event, Formula, Gives, KindRef, Lifecycle, MindRules, ResourceId, Rulebook,
    TargetTypes, VarId, VarScope, WorldEffect,
};

use crate::HolderSelector;

/// Everything that the source or the target of a list of effects could be.
#[derive(Clone)]
struct PossibleParticipants {
    finds: TargetTypes,
    is_team: bool,
    /// The possible kinds, and the possible resources of a deposit. An empty list allows any.
    kind_refs: Vec<KindRef>,
    resources: Vec<ResourceId>,
    is_ally: bool,
    is_dead: bool,
    /// Whether it is the doer of its own `on_death`.
    is_dying: bool,
}

impl PossibleParticipants {
    fn any(finds: TargetTypes) -> Self {
        Self {
            finds,
            is_team: false,
            kind_refs: Vec::new(),
            resources: Vec::new(),
            is_ally: false,
            is_dead: false,
            is_dying: false,
        }
    }

    fn team() -> Self {
        Self {
            is_team: true,
            ..Self::any(TargetTypes::NOTHING)
        }
    }

    fn of_kind_ref(kind_ref: KindRef) -> Self {
        let finds = if matches!(kind_ref, KindRef::Unit(_)) {
            TargetTypes::UNITS
        } else {
            TargetTypes::BUILDINGS
        };
        Self {
            kind_refs: vec![kind_ref],
            ..Self::any(finds)
        }
    }

    /// The rules that the targets of a unit or a building are in.
    fn mind<'a>(&self, rules: &'a Rulebook) -> &'a MindRules {
        if self.finds == TargetTypes::BUILDINGS {
            &rules.structures
        } else {
            &rules.mind
        }
    }

    fn of_target(target: TargetId, rules: &MindRules) -> Self {
        let mut participant = Self::any(rules.sensors[target.index()].traits.targets);
        if let Some(query) = rules.queries[target.index()]
            .as_ref()
            .filter(|query| query.gives != Gives::Middle)
        {
            let kind_refs = query.kinds.iter().flat_map(|kind| {
                [
                    kind.unit.map(KindRef::Unit),
                    kind.building.map(KindRef::Building),
                ]
            });
            participant.kind_refs = kind_refs.flatten().collect();
            participant.resources = query
                .kinds
                .iter()
                .filter_map(|kind| kind.resource)
                .collect();
            participant.is_ally = query.generator.name == "Allies";
        }
        participant
    }

    fn has_health(&self) -> bool {
        self.finds.intersects(TargetTypes::ENEMIES)
    }

    fn can_hold(&self, resource: ResourceId) -> bool {
        let is_its_deposit = self.finds.intersects(TargetTypes::DEPOSITS)
            && (self.resources.is_empty() || self.resources.contains(&resource));
        self.has_health() || self.is_team || is_its_deposit
    }

    fn can_have_var(&self, var: VarId, rules: &Rulebook) -> bool {
        let variable = rules.variable(var);
        let finds = match variable.of {
            VarScope::Unit => TargetTypes::UNITS,
            VarScope::Building => TargetTypes::BUILDINGS,
            VarScope::Squad | VarScope::Team => return true,
        };
        let is_kept = |&kind_ref: &KindRef| variable.is_kept_by(variable.of, Some(kind_ref));
        self.finds.intersects(finds)
            && (self.kind_refs.is_empty() || self.kind_refs.iter().any(is_kept))
    }

    /// The largest carrying limit among the possible kinds, if every one of them has a limit.
    fn carries(&self, rules: &Rulebook) -> Option<u32> {
        let limit = |&kind_ref: &KindRef| {
            if let KindRef::Unit(kind) = kind_ref {
                rules.kind(kind).carries
            } else {
                None
            }
        };
        self.kind_refs
            .iter()
            .map(limit)
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .max()
    }

    /// Why the effect called `word` can never find this participant still there.
    fn presence_error(&self, word: &str) -> Option<String> {
        self.is_dead
            .then(|| format!("{word} needs a living target, and this one is dead by then"))
    }

    /// Why the effect called `word` can never find a living unit or building here.
    fn health_error(&self, word: &str) -> Option<String> {
        self.presence_error(word).or((!self.has_health())
            .then(|| format!("{word} needs a unit or a building, and never has one here")))
    }

    /// Why the effect called `word` can never find a holder of `resource` here.
    fn holding_error(&self, word: &str, resource: ResourceId, rules: &Rulebook) -> Option<String> {
        let cause = || {
            format!(
                "{word} needs something that can hold {:?}, and never has it here",
                &rules.names.resources[resource]
            )
        };
        self.presence_error(word)
            .or((!self.can_hold(resource)).then(cause))
    }

    fn unit_error(&self, word: &str) -> Option<String> {
        (!self.finds.intersects(TargetTypes::UNITS))
            .then(|| format!("{word} needs a unit, and never has one here"))
    }

    fn seats_error(&self, word: &str, rules: &Rulebook) -> Option<String> {
        let has_seats = |&kind_ref: &KindRef| rules.seats(kind_ref).count > 0;
        let may_have = rules.dependencies.optional_systems.seats
            && (self.kind_refs.is_empty() || self.kind_refs.iter().any(has_seats));
        (!self.has_health() || !may_have).then(|| {
            format!("{word} needs a unit or a building with seats, and never has one here")
        })
    }

    /// Why `amount` can never be carried.
    fn capacity_error(&self, amount: &Formula<MeasureId>, rules: &Rulebook) -> Option<String> {
        match (amount, self.carries(rules)?) {
            (&Formula::Number(amount), most) if amount > most as f32 => {
                Some(format!("{amount} is more than the {most} that it carries"))
            }
            _ => None,
        }
    }
}

/// The context of one list of effects: the rules, and its possible participants.
struct EffectList<'a> {
    rules: &'a Rulebook,
    source: PossibleParticipants,
    other: Option<PossibleParticipants>,
}

impl EffectList<'_> {
    /// Warns that `what` can never happen, if one of `effects` is impossible.
    fn check(&self, what: &str, effects: &[Effect]) -> Option<Mistake> {
        let why = self.first_obstacle(effects, &self.source, self.other.as_ref())?;
        Some(Mistake::new(
            format!("{what} can never happen whole, since {why}"),
            "mend that effect, or take it out",
        ))
    }

    fn first_obstacle(
        &self,
        effects: &[Effect],
        subject: &PossibleParticipants,
        partner: Option<&PossibleParticipants>,
    ) -> Option<String> {
        effects
            .iter()
            .find_map(|effect| self.obstacle(effect, subject, partner))
    }

    /// Checks a nested list whose effects all apply to `participant`.
    fn first_obstacle_for(
        &self,
        effects: &[Effect],
        participant: &PossibleParticipants,
    ) -> Option<String> {
        self.first_obstacle(effects, participant, Some(participant))
    }

    fn obstacle(
        &self,
        effect: &Effect,
        subject: &PossibleParticipants,
        partner: Option<&PossibleParticipants>,
    ) -> Option<String> {
        let rules = self.rules;
        let names = &rules.names;
        match *effect {
            Effect::Own(WorldEffect::To(ref inner)) => {
                self.first_obstacle_for(inner, self.other.as_ref()?)
            }
            Effect::Own(WorldEffect::On(target, ref inner)) if self.source.has_health() => {
                let mind = self.source.mind(rules);
                self.first_obstacle_for(inner, &PossibleParticipants::of_target(target, mind))
            }
            Effect::Own(WorldEffect::On(_, ref inner))
            | Effect::Own(WorldEffect::At(_, ref inner)) => {
                self.first_obstacle_for(inner, &PossibleParticipants::any(TargetTypes::PLACES))
            }
            Effect::If(_, ref inner) | Effect::Chance(_, ref inner) | Effect::Else(ref inner) => {
                self.first_obstacle(inner, subject, partner)
            }
            Effect::OneOf(ref choices) => choices
                .iter()
                .find_map(|(_, inner)| self.first_obstacle(inner, subject, partner)),
            Effect::Own(WorldEffect::Each(target, ref inner)) if self.source.has_health() => self
                .first_obstacle_for(
                    inner,
                    &PossibleParticipants::of_target(target, self.source.mind(rules)),
                ),
            Effect::Own(WorldEffect::Enter) => self
                .source
                .unit_error("Enter")
                .or(partner?.seats_error("Enter", rules)),
            Effect::Own(WorldEffect::Admit) => partner?
                .unit_error("Admit")
                .or(self.source.seats_error("Admit", rules)),
            Effect::Own(WorldEffect::Exit) => subject.unit_error("Exit"),
            Effect::Own(WorldEffect::SpawnCopy) => subject.unit_error("SpawnCopy"),
            Effect::Own(WorldEffect::Become(_)) if subject.is_dead || subject.is_dying => {
                Some("the dead cannot Become anything; use Spawn".to_owned())
            }
            Effect::Own(WorldEffect::Become(KindRef::Unit(_))) => subject.unit_error("Become"),
            Effect::Own(WorldEffect::Become(KindRef::Building(new))) => {
                let fits = |&old: &KindRef| matches!(old, KindRef::Building(old) if rules.building(old).size == rules.building(new).size);
                let may_fit = subject.kind_refs.is_empty() || subject.kind_refs.iter().any(fits);
                (!subject.finds.intersects(TargetTypes::BUILDINGS) || !may_fit)
                    .then(|| "only a building of the same size can Become that building".to_owned())
            }
            Effect::Own(WorldEffect::Harm(_)) => subject.health_error("Harm"),
            Effect::Own(WorldEffect::Heal(_)) => subject.health_error("Heal"),
            Effect::Own(WorldEffect::Release) => subject.health_error("Release"),
            Effect::Own(WorldEffect::Capture) if partner?.is_ally => {
                Some("Capture needs another side's, and its target is always an ally".to_owned())
            }
            Effect::Own(WorldEffect::Capture) => partner?.health_error("Capture"),
            Effect::Own(WorldEffect::Join) => partner?
                .health_error("Join")
                .or(self.source.health_error("Join")),
            Effect::Own(WorldEffect::Remove) if subject.finds.intersects(TargetTypes::THINGS) => {
                subject.presence_error("Remove")
            }
            Effect::Own(WorldEffect::Remove) => {
                Some("Remove needs something on the map, and never has it here".to_owned())
            }
            Effect::Own(WorldEffect::Carry(resource, ref amount)) => subject
                .holding_error("Carry", resource, rules)
                .or(subject.capacity_error(amount, rules)),
            Effect::Own(WorldEffect::Take(resource, ref amount)) => partner?
                .holding_error("Take", resource, rules)
                .or(self.source.capacity_error(amount, rules)),
            Effect::Own(WorldEffect::Give(resource, ref amount)) => partner?
                .holding_error("Give", resource, rules)
                .or(partner?.capacity_error(amount, rules)),
            Effect::Change(var, _)
            | Effect::SetTo(var, _)
            | Effect::Spend(var, _)
            | Effect::Own(WorldEffect::SetFor(var, ..))
                if [subject]
                    .into_iter()
                    .chain(partner)
                    .all(|participant| !participant.can_have_var(var, self.rules)) =>
            {
                Some(format!(
                    "nobody that it is about has the variable {:?}, by its `of` and `kinds`",
                    &names.vars[var]
                ))
            }
            Effect::Spend(var, Formula::Number(amount)) => {
                let most = self.rules.variable(var).max.filter(|&most| amount > most)?;
                Some(format!(
                    "it spends {amount} of {:?}, which is at most {most}",
                    &names.vars[var]
                ))
            }
            _ => None,
        }
    }
}

pub(super) fn warnings(rules: &Rulebook) -> Vec<Mistake> {
    let mut warnings: Vec<Mistake> = Vec::new();
    for (kind, name) in rules.names.kinds.iter() {
        let spec = &rules.spec.kinds[kind.index()];
        let written = spec.routines.as_ref().map_or(0, Vec::len);
        for warning in of_lifecycle(
            &rules.kind(kind).lifecycle,
            KindRef::Unit(kind),
            written,
            rules,
        ) {
            // A warning that a kind inherits through `like` has already been reported for its
            // parent.
            if spec.like.is_none()
                || warnings
                    .iter()
                    .all(|earlier| earlier.cause != warning.cause)
            {
                warnings.push(warning.named("kinds", name));
            }
        }
    }
    for (kind, name) in rules.names.buildings.iter() {
        let written = rules.spec.buildings[kind.index()]
            .routines
            .as_ref()
            .map_or(0, Vec::len);
        let own = of_lifecycle(
            &rules.building(kind).lifecycle,
            KindRef::Building(kind),
            written,
            rules,
        );
        warnings.extend(
            own.into_iter()
                .map(|warning| warning.named("buildings", name)),
        );
    }
    for (kind, name) in rules.names.pickups.iter() {
        let list = EffectList {
            rules,
            source: PossibleParticipants::any(TargetTypes::UNITS),
            other: Some(PossibleParticipants::any(TargetTypes::PICKUPS)),
        };
        let warning = list.check(&format!("what {name:?} does"), &rules.pickup(kind).does);
        warnings.extend(warning.map(|warning| warning.field("does").named("pickups", name)));
    }
    let of_action = |list: &EffectList, name: &str, does: &[Effect]| {
        Some(
            list.check(&format!("what {name:?} does"), does)?
                .field("does")
                .named("actions", name),
        )
    };
    for (action, name) in rules
        .mind
        .actions()
        .iter()
        .filter(|(action, _)| !rules.mind.does[action.index()].is_empty())
    {
        warnings.extend(of_action(
            &participants_of(action, rules),
            name,
            &rules.mind.does[action.index()],
        ));
    }
    let groups = [
        (
            &rules.squads,
            PossibleParticipants::any(TargetTypes::NOTHING),
            TargetTypes::PLACES,
        ),
        (
            &rules.command,
            PossibleParticipants::team(),
            TargetTypes::PLACES,
        ),
        (
            &rules.structures,
            PossibleParticipants::any(TargetTypes::BUILDINGS),
            TargetTypes::default(),
        ),
    ];
    for (mind, source, targets) in groups {
        let list = EffectList {
            rules,
            source,
            other: Some(PossibleParticipants::any(targets)),
        };
        let own = mind
            .actions()
            .iter()
            .filter_map(|(action, name)| of_action(&list, name, &mind.does[action.index()]));
        warnings.extend(own.map(|warning| warning.within(mind.kind.key())));
    }
    warnings
}

/// `written` is the number of routines that are listed in `routines` rather than in `add_routines`.
fn of_lifecycle(
    lifecycle: &Lifecycle,
    kind_ref: KindRef,
    written: usize,
    rules: &Rulebook,
) -> Vec<Mistake> {
    let list = |other| EffectList {
        rules,
        source: PossibleParticipants::of_kind_ref(kind_ref),
        other,
    };
    let mut warnings = Vec::new();
    warnings.extend(
        list(None)
            .check("on_start", &lifecycle.on_start)
            .map(|warning| warning.field("on_start")),
    );
    let killer = Some(PossibleParticipants::any(TargetTypes::ENEMIES));
    let mut at_death = list(killer);
    at_death.source.is_dying = true;
    warnings.extend(
        at_death
            .check("on_death", &lifecycle.on_death)
            .map(|warning| warning.field("on_death")),
    );
    for handler in &lifecycle.handlers {
        let field = handler.event.field();
        let (other, keys) = match handler.event {
            Event::Enter(index) | Event::Leave(index) => {
                let mind = PossibleParticipants::of_kind_ref(kind_ref).mind(rules);
                let zone = lifecycle.zones.get(usize::from(index));
                (
                    zone.map(|&target| PossibleParticipants::of_target(target, mind)),
                    vec![Key::Field("zones"), Key::Index(index.into())],
                )
            }
            Event::Land => (
                Some(PossibleParticipants::any(TargetTypes::PLACES)),
                Vec::new(),
            ),
            event => (
                Some(PossibleParticipants {
                    is_dead: event == Event::Kill,
                    ..PossibleParticipants::any(TargetTypes::ENEMIES)
                }),
                Vec::new(),
            ),
        };
        let what = handler.weapon.map_or(field.to_owned(), |weapon| {
            format!("the {field} of {:?}", &rules.names.weapons[weapon])
        });
        let warning = list(other).check(&what, &handler.does);
        warnings.extend(warning.map(|warning| warning.field(field).within(keys)));
    }
    for (index, routine) in lifecycle.routines.iter().enumerate() {
        let target = routine.target.map(|target| {
            PossibleParticipants::of_target(
                target,
                PossibleParticipants::of_kind_ref(kind_ref).mind(rules),
            )
        });
        let warning = list(target).check(&format!("routine {}", index + 1), &routine.does);
        warnings.extend(warning.map(|warning| warning.within(routine_keys(index, written))));
    }
    warnings
}

pub(super) fn routine_keys(index: usize, written: usize) -> [Key; 2] {
    match index.checked_sub(written) {
        None => [Key::Field("routines"), Key::Index(index)],
        Some(added) => [Key::Field("add_routines"), Key::Index(added)],
    }
}

/// The participants in an action's effects. The source is any kind that has the action and a goal
/// that it serves.
fn participants_of(id: ActionId, rules: &Rulebook) -> EffectList<'_> {
    let action = rules.mind.action(id);
    let does_it = |&kind: &_| {
        let repertoire = &rules.kind(kind).repertoire;
        repertoire.actions.contains(id)
            && repertoire
                .goals
                .iter()
                .any(|goal| rules.mind.actions_for(goal).contains(&id))
    };
    let kind_refs = rules
        .names
        .kinds
        .iter()
        .map(|(kind, _)| kind)
        .filter(does_it)
        .map(KindRef::Unit)
        .collect();
    let target = |target| PossibleParticipants {
        is_dead: rules.mind.verbs[id.index()].traits.ends_on_kill,
        ..PossibleParticipants::of_target(target, &rules.mind)
    };
    EffectList {
        rules,
        source: PossibleParticipants {
            kind_refs,
            ..PossibleParticipants::any(TargetTypes::UNITS)
        },
        other: action.target.map(target),
    }
}

pub(super) fn of_trigger(
    who: &HolderSelector,
    does: &[Effect],
    rules: &Rulebook,
) -> Option<Mistake> {
    let source = match who {
        HolderSelector::Units(who) => who
            .kind()
            .map_or(PossibleParticipants::any(TargetTypes::UNITS), |kind| {
                PossibleParticipants::of_kind_ref(KindRef::Unit(kind))
            }),
        HolderSelector::Buildings(_) => PossibleParticipants::any(TargetTypes::BUILDINGS),
        HolderSelector::BuildingsOf(kind) => {
            PossibleParticipants::of_kind_ref(KindRef::Building(*kind))
        }
        HolderSelector::Team(_) => PossibleParticipants::team(),
    };
    let is_team = matches!(who, HolderSelector::Team(_));
    let named = Effect::flatten(does)
        .into_iter()
        .find_map(|effect| match effect {
            Effect::Own(WorldEffect::On(target, _) | WorldEffect::Each(target, _)) => Some(*target),
            _ => None,
        });
    let mut warning = match named.filter(|_| is_team) {
        Some(target) => {
            let target = &rules.structures.vocabulary().targets[target];
            Mistake::new(
                format!("the trigger never finds {target:?}, since a team has no targets"),
                "",
            )
        }
        None => EffectList {
            rules,
            source,
            other: None,
        }
        .check("what the trigger does", does)?,
    };
    if is_team {
        warning.fix = "its doer is a team, so name units or buildings in who".to_owned();
    }
    Some(warning.field("does"))
}
