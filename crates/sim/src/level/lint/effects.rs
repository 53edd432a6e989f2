//! Warnings about lists of effects that can never happen, whatever the state of the game.

use ironwill_mind::{ActionId, Id, Key, Mistake, TargetId};

use crate::ids::{ResourceId, VarId};
use crate::level::Whom;
use crate::rules::{Effect, Finds, Formula, Generator, Gives, KindRef, Life, Rulebook, VarScope, Verb};

/// All that the doer or the target of a list can be.
#[derive(Clone)]
struct PossibleParticipants {
    finds: Finds,
    is_team: bool,
    /// The kinds that it can be of, and the resources if it is a deposit. With none, it can be of any.
    sorts: Vec<KindRef>,
    resources: Vec<ResourceId>,
    is_ally: bool,
    is_dead: bool,
}

impl PossibleParticipants {
    fn any(finds: Finds) -> Self {
        Self { finds, is_team: false, sorts: Vec::new(), resources: Vec::new(), is_ally: false, is_dead: false }
    }

    fn team() -> Self {
        Self { is_team: true, ..Self::any(Finds::NOTHING) }
    }

    fn of_sort(sort: KindRef) -> Self {
        let finds = if matches!(sort, KindRef::Unit(_)) { Finds::UNITS } else { Finds::BUILDINGS };
        Self { sorts: vec![sort], ..Self::any(finds) }
    }

    fn of_target(target: TargetId, rules: &Rulebook) -> Self {
        let mut party = Self::any(rules.sensors[target.index()].traits.finds);
        if let Some(query) = rules.queries[target.index()].as_ref().filter(|query| query.gives != Gives::Middle) {
            let sorts = query
                .kinds
                .iter()
                .flat_map(|kind| [kind.unit.map(KindRef::Unit), kind.building.map(KindRef::Building)]);
            party.sorts = sorts.flatten().collect();
            party.resources = query.kinds.iter().filter_map(|kind| kind.resource).collect();
            party.is_ally = query.of == Generator::Allies;
        }
        party
    }

    fn lives(&self) -> bool {
        self.finds.any_of(Finds::ENEMIES)
    }

    fn can_hold(&self, resource: ResourceId) -> bool {
        let is_its_deposit =
            self.finds.any_of(Finds::DEPOSITS) && (self.resources.is_empty() || self.resources.contains(&resource));
        self.lives() || self.is_team || is_its_deposit
    }

    fn can_keep(&self, var: VarId, rules: &Rulebook) -> bool {
        let variable = rules.variable(var);
        let finds = match variable.of {
            VarScope::Unit => Finds::UNITS,
            VarScope::Building => Finds::BUILDINGS,
            VarScope::Squad | VarScope::Team => return true,
        };
        let is_kept = |&sort: &KindRef| variable.is_kept_by(variable.of, Some(sort));
        self.finds.any_of(finds) && (self.sorts.is_empty() || self.sorts.iter().any(is_kept))
    }

    /// The most that any kind that it can be of carries, if all have a limit.
    fn carries(&self, rules: &Rulebook) -> Option<u32> {
        let limit = |&sort: &KindRef| if let KindRef::Unit(kind) = sort { rules.kind(kind).carries } else { None };
        self.sorts.iter().map(limit).collect::<Option<Vec<_>>>()?.into_iter().max()
    }
}

/// One list of effects, with who has a part in it.
struct List<'a> {
    rules: &'a Rulebook,
    source: PossibleParticipants,
    other: Option<PossibleParticipants>,
}

impl List<'_> {
    /// A warning that `what` can never happen, if it cannot.
    fn check(&self, what: &str, effects: &[Effect]) -> Option<Mistake> {
        let why = self.first_obstacle(effects, &self.source, self.other.as_ref())?;
        Some(Mistake::new(format!("{what} can never happen whole, since {why}"), "mend that effect, or take it out"))
    }

    fn first_obstacle(
        &self,
        effects: &[Effect],
        subject: &PossibleParticipants,
        partner: Option<&PossibleParticipants>,
    ) -> Option<String> {
        effects.iter().find_map(|effect| {
            let about = |effects, party: &PossibleParticipants| self.first_obstacle(effects, party, Some(party));
            match effect {
                Effect::To(inner) => about(inner, self.other.as_ref()?),
                Effect::On(target, inner) if self.source.lives() => {
                    about(inner, &PossibleParticipants::of_target(*target, self.rules))
                }
                Effect::On(_, inner) | Effect::At(_, inner) => about(inner, &PossibleParticipants::any(Finds::PLACES)),
                Effect::If(_, inner) | Effect::Chance(_, inner) => self.first_obstacle(inner, subject, partner),
                _ => self.obstacle(effect, subject, partner),
            }
        })
    }

    fn obstacle(
        &self,
        effect: &Effect,
        subject: &PossibleParticipants,
        partner: Option<&PossibleParticipants>,
    ) -> Option<String> {
        let names = &self.rules.names;
        let there = |word: &str, party: &PossibleParticipants| {
            party.is_dead.then(|| format!("{word} needs a target that is dead once Melee has ended"))
        };
        let living = |word: &str, party: &PossibleParticipants| {
            there(word, party)
                .or((!party.lives()).then(|| format!("{word} needs a unit or a building, and never has one here")))
        };
        let holding = |word: &str, party: &PossibleParticipants, resource: ResourceId| {
            let cause = || {
                format!("{word} needs something that can hold {:?}, and never has it here", &names.resources[resource])
            };
            there(word, party).or((!party.can_hold(resource)).then(cause))
        };
        let fitting = |party: &PossibleParticipants, amount: &Formula<_>| match (amount, party.carries(self.rules)?) {
            (&Formula::Number(amount), most) if amount > most as f32 => {
                Some(format!("{amount} is more than the {most} that it carries"))
            }
            _ => None,
        };
        match *effect {
            Effect::Harm(_) => living("Harm", subject),
            Effect::Heal(_) => living("Heal", subject),
            Effect::Release => living("Release", subject),
            Effect::Capture if partner?.is_ally => {
                Some("Capture needs another side's, and its target is always an ally".to_owned())
            }
            Effect::Capture => living("Capture", partner?),
            Effect::Join => living("Join", partner?).or(living("Join", &self.source)),
            Effect::Remove if subject.finds.any_of(Finds::THINGS) => there("Remove", subject),
            Effect::Remove => Some("Remove needs something on the map, and never has it here".to_owned()),
            Effect::Carry(resource, ref amount) => holding("Carry", subject, resource).or(fitting(subject, amount)),
            Effect::Take(resource, ref amount) => holding("Take", partner?, resource).or(fitting(&self.source, amount)),
            Effect::Give(resource, ref amount) => holding("Give", partner?, resource).or(fitting(partner?, amount)),
            Effect::Change(var, _) | Effect::SetTo(var, _) | Effect::Spend(var, _)
                if [subject].into_iter().chain(partner).all(|party| !party.can_keep(var, self.rules)) =>
            {
                Some(format!(
                    "nobody that it is about has the variable {:?}, by its `of` and `kinds`",
                    &names.vars[var]
                ))
            }
            Effect::Spend(var, Formula::Number(amount)) => {
                let most = self.rules.variable(var).max.filter(|&most| amount > most)?;
                Some(format!("it spends {amount} of {:?}, which is at most {most}", &names.vars[var]))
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
        for warning in of_life(&rules.kind(kind).life, KindRef::Unit(kind), written, rules) {
            // What a kind has from the one that it is like has been told of there.
            if spec.like.is_none() || warnings.iter().all(|earlier| earlier.cause != warning.cause) {
                warnings.push(warning.named("kinds", name));
            }
        }
    }
    for (kind, name) in rules.names.buildings.iter() {
        let written = rules.spec.buildings[kind.index()].routines.as_ref().map_or(0, Vec::len);
        let own = of_life(&rules.building(kind).life, KindRef::Building(kind), written, rules);
        warnings.extend(own.into_iter().map(|warning| warning.named("buildings", name)));
    }
    for (kind, name) in rules.names.pickups.iter() {
        let list = List {
            rules,
            source: PossibleParticipants::any(Finds::UNITS),
            other: Some(PossibleParticipants::any(Finds::PICKUPS)),
        };
        let warning = list.check(&format!("what {name:?} does"), &rules.pickup(kind).does);
        warnings.extend(warning.map(|warning| warning.field("does").named("pickups", name)));
    }
    let of_action = |list: &List, name: &str, does: &[Effect]| {
        Some(list.check(&format!("what {name:?} does"), does)?.field("does").named("actions", name))
    };
    for (action, name) in
        rules.mind.actions().iter().filter(|(action, _)| !rules.extras.does[action.index()].is_empty())
    {
        warnings.extend(of_action(&parties_of(action, rules), name, &rules.extras.does[action.index()]));
    }
    let leaders = [
        ("squads", PossibleParticipants::any(Finds::NOTHING), rules.squads.actions(), &rules.squad_extras),
        ("command", PossibleParticipants::team(), rules.command.actions(), &rules.commander_extras),
    ];
    for (section, source, actions, extras) in leaders {
        let list = List { rules, source, other: Some(PossibleParticipants::any(Finds::PLACES)) };
        let own = actions.iter().filter_map(|(action, name)| of_action(&list, name, &extras.does[action.index()]));
        warnings.extend(own.map(|warning| warning.field(section)));
    }
    warnings
}

/// `written` is how many of its routines stand in `routines`, and not in `add_routines`.
fn of_life(life: &Life, sort: KindRef, written: usize, rules: &Rulebook) -> Vec<Mistake> {
    let list = |other| List { rules, source: PossibleParticipants::of_sort(sort), other };
    let mut warnings = Vec::new();
    warnings.extend(list(None).check("on_start", &life.on_start).map(|warning| warning.field("on_start")));
    let killer = Some(PossibleParticipants::any(Finds::ENEMIES));
    warnings.extend(list(killer).check("on_death", &life.on_death).map(|warning| warning.field("on_death")));
    for (index, routine) in life.routines.iter().enumerate() {
        let target = routine.target.map(|target| PossibleParticipants::of_target(target, rules));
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

/// Its doers are the kinds that have it and a goal that it serves.
fn parties_of(id: ActionId, rules: &Rulebook) -> List<'_> {
    let action = rules.mind.action(id);
    let does_it = |&kind: &_| {
        let repertoire = &rules.kind(kind).repertoire;
        repertoire.actions.contains(id)
            && repertoire.goals.iter().any(|goal| rules.mind.actions_for(goal).contains(&id))
    };
    let sorts = rules.names.kinds.iter().map(|(kind, _)| kind).filter(does_it).map(KindRef::Unit).collect();
    let target = |target| PossibleParticipants {
        is_dead: action.verb == Verb::Melee,
        ..PossibleParticipants::of_target(target, rules)
    };
    List {
        rules,
        source: PossibleParticipants { sorts, ..PossibleParticipants::any(Finds::UNITS) },
        other: action.target.map(target),
    }
}

pub(super) fn of_trigger(who: &Whom, does: &[Effect], rules: &Rulebook) -> Option<Mistake> {
    let source = match who {
        Whom::Units(who) => who
            .kind()
            .map_or(PossibleParticipants::any(Finds::UNITS), |kind| PossibleParticipants::of_sort(KindRef::Unit(kind))),
        Whom::Buildings(_) => PossibleParticipants::any(Finds::BUILDINGS),
        Whom::BuildingsOf(kind) => PossibleParticipants::of_sort(KindRef::Building(*kind)),
        Whom::Team(_) => PossibleParticipants::team(),
    };
    let mut warning = List { rules, source, other: None }.check("what the trigger does", does)?;
    if matches!(who, Whom::Team(_)) {
        warning.fix = "its doer is a team, so name units or buildings in who".to_owned();
    }
    Some(warning.field("does"))
}
