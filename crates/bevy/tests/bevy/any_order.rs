//! All that can befall an entity, in any order.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_ironwill::prelude::*;
use proptest::collection::vec;
use proptest::prelude::{Just, ProptestConfig, Strategy, any, prop_oneof, proptest};
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::farm::{Farm, Farmer, Mood, Paused, Sleep, Verb, Walk, rules_with_vars};
use crate::several_brains::{Hum, Speech, TALK};

#[derive(Clone, Copy, Debug)]
enum Incident {
    Frame,
    Finish,
    Fail,
    PauseOrResume,
    DisableOrEnable,
    Spawn,
    SpawnDisabled,
    CloneEntity,
    MoveEntity,
    Despawn,
    DespawnAtNextEnd,
    ReplaceAtNextEnd,
    Take,
    Copy,
    Save,
    InsertKept,
    AssignKept,
    InsertNew,
    RemoveVerb,
    TakeOrGiveBeliefs,
    Frighten,
    MoveBed,
    Reload,
}

fn incidents() -> impl Strategy<Value = Incident> {
    use Incident::*;
    let others = [
        [
            Fail,
            PauseOrResume,
            DisableOrEnable,
            Spawn,
            SpawnDisabled,
            CloneEntity,
            MoveEntity,
        ],
        [
            Despawn,
            DespawnAtNextEnd,
            ReplaceAtNextEnd,
            Take,
            Copy,
            Save,
            InsertKept,
        ],
        [
            AssignKept,
            InsertNew,
            RemoveVerb,
            TakeOrGiveBeliefs,
            Frighten,
            MoveBed,
            Reload,
        ],
    ];
    prop_oneof![6 => Just(Frame), 3 => Just(Finish), 1 => Just(InsertKept), 14 => select(others.concat())]
}

/// The steps that have started and not ended, by entity and type of verbs, and whether the game has
/// finished each.
#[derive(Resource, Default)]
struct Open(BTreeMap<(Entity, TypeId), bool>);

/// Rules, and brains that have been taken, copied or saved.
#[derive(Resource)]
struct Shelf<V: Verbs> {
    rules: Handle<MindRules<V>>,
    kept: Vec<Brain<V>>,
}

/// What an observer is to do when the entity's next step ends.
#[derive(Component, Clone, Copy)]
enum Fate {
    Despawn,
    Replace,
}

fn key<V: Verbs>(entity: Entity) -> (Entity, TypeId) {
    (entity, TypeId::of::<V>())
}

// Bevy 0.19's event `Add` is `AddEvent` in 0.20. Where the glob has that name, it hides the alias.
#[allow(unused_imports, reason = "each Bevy uses one of the two")]
fn start_observer<V: Verbs>() -> Observer {
    use bevy::ecs::lifecycle::Add as AddEvent;
    {
        use bevy::ecs::lifecycle::*;
        Observer::new(|added: On<AddEvent>, mut open: ResMut<Open>| {
            assert!(
                open.0.insert(key::<V>(added.entity), false).is_none(),
                "a step starts before the last has ended"
            );
        })
    }
}

fn watch<V: Verbs>(world: &mut World, rules: &str) {
    let rules = world
        .resource_mut::<Assets<_>>()
        .add(MindRules::<V>::from_ron(rules).unwrap());
    world.insert_resource(Shelf {
        rules,
        kept: Vec::new(),
    });
    let verbs = V::components(world);
    world.spawn(start_observer::<V>().with_components(verbs));
    world.add_observer(
        |ended: On<StepEnded<V>>, mut open: ResMut<Open>, mut commands: Commands| {
            let entity = ended.entity;
            let is_finished = open.0.remove(&key::<V>(entity)).expect("a step ends twice");
            assert!(
                !is_finished || ended.ending == Ending::Done,
                "a finish is lost"
            );
            commands.queue(move |world: &mut World| meet_fate::<V>(world, entity));
        },
    );
}

fn meet_fate<V: Verbs>(world: &mut World, entity: Entity) {
    let Ok(mut body) = world.get_entity_mut(entity) else {
        return;
    };
    match (body.take::<Fate>(), body.get::<Brain<V>>().cloned()) {
        (Some(Fate::Despawn), _) => body.despawn(),
        (Some(Fate::Replace), Some(brain)) => _ = body.insert(brain),
        _ => {}
    }
}

fn new_brain<V: Verbs>(world: &World) -> Brain<V> {
    Brain::new(world.resource::<Shelf<V>>().rules.clone())
}

/// Has `incident` befall the brain of `entity` that has the verbs `V`.
fn befall_brain<V: Verbs>(
    farm: &mut Farm,
    entity: Entity,
    incident: Incident,
    pick: Index,
) -> Option<()> {
    let world = farm.app.world_mut();
    let kept = match incident {
        Incident::Take => world.entity_mut(entity).take::<Brain<V>>()?,
        Incident::Copy => world.get::<Brain<V>>(entity)?.clone(),
        Incident::Save => {
            let bytes = postcard::to_stdvec(world.get::<Brain<V>>(entity)?).unwrap();
            postcard::from_bytes::<Brain<V>>(&bytes)
                .unwrap()
                .with_rules(world.resource::<Shelf<V>>().rules.clone())
        }
        Incident::Finish | Incident::Fail => {
            let is_finish = matches!(incident, Incident::Finish);
            let step = world.get_mut::<Step>(entity)?.into_inner().of_mut::<V>()?;
            if is_finish {
                step.finish()
            } else {
                step.fail()
            };
            world
                .resource_mut::<Open>()
                .0
                .insert(key::<V>(entity), is_finish);
            return Some(());
        }
        Incident::InsertNew => {
            let brain = new_brain::<V>(world);
            world.entity_mut(entity).insert(brain);
            return Some(());
        }
        _ => return put_back::<V>(farm, entity, incident, pick),
    };
    world.resource_mut::<Shelf<V>>().kept.push(kept);
    Some(())
}

fn put_back<V: Verbs>(
    farm: &mut Farm,
    entity: Entity,
    incident: Incident,
    pick: Index,
) -> Option<()> {
    let world = farm.app.world_mut();
    let kept = &mut world.resource_mut::<Shelf<V>>().into_inner().kept;
    let at = (!kept.is_empty()).then(|| pick.index(kept.len()))?;
    let brain = kept.remove(at);
    // A copy that is put back has the last word on how its step went.
    world
        .resource_mut::<Open>()
        .0
        .entry(key::<V>(entity))
        .and_modify(|is_finished| *is_finished = false);
    let body = world.entity(entity);
    let thinks = body.contains::<Farmer>()
        && !body.contains::<Disabled>()
        && !world.contains_resource::<Paused>();
    if matches!(incident, Incident::AssignKept) && thinks {
        // Nothing can notice an assignment before the next frame.
        *world.get_mut::<Brain<V>>(entity)? = brain;
        farm.pass(1);
    } else {
        world.entity_mut(entity).insert(brain);
    }
    Some(())
}

fn beliefs(farm: &Farm) -> Farmer {
    Farmer {
        fatigue: 0.8,
        bed: Some(farm.bed.into()),
        ..default()
    }
}

fn spawn(farm: &mut Farm, with: impl Bundle) -> Entity {
    let beliefs = beliefs(farm);
    let world = farm.app.world_mut();
    world
        .spawn((
            beliefs,
            new_brain::<Verb>(world),
            new_brain::<Speech>(world),
            with,
        ))
        .id()
}

fn reload(farm: &mut Farm, pick: Index) {
    let changes = [
        ("facts", "/* a comment */ facts"),
        ("speed: 2", "speed: 3"),
        ("Walk(speed: 2)", "Drop"),
        ("go to bed", "turn in"),
        (r#", Not("hands_full")"#, ""),
    ];
    let (old, new) = pick.get(&changes);
    farm.rewrite(&rules_with_vars().replace(old, new));
}

/// Returns an entity that has come of it.
fn befall(
    farm: &mut Farm,
    entity: Entity,
    incident: Incident,
    is_speech: bool,
    pick: Index,
) -> Option<Entity> {
    let beliefs = beliefs(farm);
    let world = farm.app.world_mut();
    match incident {
        Incident::Frame => farm.pass(1),
        Incident::PauseOrResume if world.contains_resource::<Paused>() => {
            _ = world.remove_resource::<Paused>()
        }
        Incident::PauseOrResume => world.insert_resource(Paused),
        Incident::DisableOrEnable => toggle(world.entity_mut(entity), Disabled),
        Incident::TakeOrGiveBeliefs => toggle(world.entity_mut(entity), beliefs),
        Incident::Spawn => return Some(spawn(farm, ())),
        Incident::SpawnDisabled => return Some(spawn(farm, Disabled)),
        Incident::CloneEntity => return Some(world.entity_mut(entity).clone_and_spawn()),
        Incident::MoveEntity => {
            // Bevy cannot move the components of an entity that is despawned halfway.
            let mut body = world.entity_mut(entity);
            return Some(
                body.remove::<Fate>()
                    .clone_and_spawn_with_opt_out(|cloner| _ = cloner.move_components(true)),
            );
        }
        Incident::Despawn => _ = world.despawn(entity),
        Incident::DespawnAtNextEnd => _ = world.entity_mut(entity).insert(Fate::Despawn),
        Incident::ReplaceAtNextEnd => _ = world.entity_mut(entity).insert(Fate::Replace),
        Incident::RemoveVerb => _ = world.entity_mut(entity).remove::<(Walk, Sleep, Hum)>(),
        Incident::Frighten => world.get_mut::<Farmer>(entity)?.mood = Mood::VeryAfraid,
        Incident::MoveBed => {
            let bed = world.spawn(Transform::default()).id();
            *world.get_mut::<Farmer>(entity)? = Farmer {
                bed: Some(bed.into()),
                ..beliefs
            };
        }
        Incident::Reload => reload(farm, pick),
        _ if is_speech => befall_brain::<Speech>(farm, entity, incident, pick)?,
        _ => befall_brain::<Verb>(farm, entity, incident, pick)?,
    }
    None
}

fn toggle<C: Component>(mut body: EntityWorldMut, component: C) {
    if body.take::<C>().is_none() {
        body.insert(component);
    }
}

/// Returns whether `entity` has a running step with the verbs `V`.
fn check<V: Verbs>(world: &mut World, entity: Entity) -> bool {
    let components = V::components(world);
    let is_open = world.resource::<Open>().0.contains_key(&key::<V>(entity));
    let Ok(body) = world.get_entity(entity) else {
        assert!(!is_open, "a step outlives its entity");
        return false;
    };
    assert_eq!(
        components
            .iter()
            .filter(|&&id| body.contains_id(id))
            .count(),
        usize::from(is_open)
    );
    assert_eq!(
        body.get::<Step>().and_then(Step::of::<V>).is_some(),
        is_open
    );
    let brain = body.get::<Brain<V>>();
    assert!(brain.is_some() || !is_open, "a step outlives its brain");
    if let Some(brain) = brain.filter(|brain| brain.rules().is_some()) {
        let verb = brain
            .action()
            .and_then(|_| brain.mind().verb(brain.rules()?));
        assert_eq!(
            verb.map(|verb| verb.is_on(body)),
            is_open.then_some(true),
            "{}",
            type_name::<V>()
        );
    }
    is_open
}

fn live(story: &[(Incident, Index, bool, Index)]) {
    let mut farm = Farm::with_assets("assets".as_ref());
    farm.app
        .add_plugins(MindPlugin::<Farmer, Speech>::default())
        .init_resource::<Open>();
    watch::<Verb>(farm.app.world_mut(), &rules_with_vars());
    watch::<Speech>(farm.app.world_mut(), TALK);
    let mut everybody = vec![spawn(&mut farm, ())];
    farm.pass(2);
    for &(incident, who, is_speech, pick) in story {
        everybody.retain(|&entity| farm.app.world().get_entity(entity).is_ok());
        if everybody.is_empty() {
            everybody.push(spawn(&mut farm, ()));
        }
        everybody.extend(befall(
            &mut farm,
            *who.get(&everybody),
            incident,
            is_speech,
            pick,
        ));
        for &entity in &everybody {
            check::<Verb>(farm.app.world_mut(), entity);
            check::<Speech>(farm.app.world_mut(), entity);
        }
    }

    // Left in peace, every brain gets on with something.
    everybody.retain(|&entity| farm.app.world().get_entity(entity).is_ok());
    farm.app.world_mut().remove_resource::<Paused>();
    for &entity in &everybody {
        let beliefs = beliefs(&farm);
        farm.app
            .world_mut()
            .entity_mut(entity)
            .remove::<(Disabled, Fate)>()
            .insert(beliefs);
    }
    farm.pass(45);
    let world = farm.app.world_mut();
    for &entity in &everybody {
        assert_eq!(
            check::<Verb>(world, entity),
            world.entity(entity).contains::<Brain<Verb>>()
        );
        assert_eq!(
            check::<Speech>(world, entity),
            world.entity(entity).contains::<Brain<Speech>>()
        );
        world.despawn(entity);
    }
    assert!(world.resource::<Open>().0.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..default() })]

    #[test]
    fn a_running_step_always_has_its_verb_and_ends_exactly_once(
        story in vec((incidents(), any::<Index>(), any::<bool>(), any::<Index>()), 0..80),
    ) {
        live(&story);
    }
}
