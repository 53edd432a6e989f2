//! Turns what minds have decided into components and events.

use bevy_ecs::prelude::*;
use ironwill_mind::Ending;

use crate::pace::Turn;
use crate::{Brain, Step, StepEnded, Verbs};

/// What a thought has changed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct News {
    pub ending: Option<Ending>,
    pub has_begun: bool,
    pub has_new_rules: bool,
}

/// The action and the verb whose component the entity has.
#[derive(Component)]
pub(crate) struct Running<V: Verbs>(Option<(String, V)>);

impl<V: Verbs> Default for Running<V> {
    fn default() -> Self {
        Self(None)
    }
}

/// It has the world to itself, so that no system of the game's sees one step's verb beside the next one's [`Step`].
pub(crate) fn change_verbs<B: Component, V: Verbs>(
    world: &mut World,
    turns: &mut QueryState<(Entity, &mut Turn), (With<B>, With<Brain<V>>)>,
    mut changed: Local<Vec<(Entity, News)>>,
) {
    let with_news = turns.iter_mut(world).filter(|(_, turn)| turn.news.is_some());
    changed.extend(with_news.filter_map(|(entity, mut turn)| Some((entity, turn.news.take()?))));
    for (entity, news) in changed.drain(..) {
        let has_step = || world.get::<Brain<V>>(entity).is_some_and(|brain| brain.mind.step().is_some());
        if news.ending.is_some() || news.has_begun || !has_step() {
            end_step::<V>(world, entity, news.ending.unwrap_or(Ending::Dropped));
        }
        start_step::<V>(world, entity);
    }
}

/// An observer may do anything to the entity, so it is looked up afresh at each stage.
fn end_step<V: Verbs>(world: &mut World, entity: Entity, ending: Ending) -> Option<()> {
    let (action, verb) = world.get_mut::<Running<V>>(entity)?.0.take()?;
    let target = world.get::<Step>(entity)?.entity();
    world.trigger(StepEnded { entity, action, verb: verb.clone(), target, ending });
    let mut entity = world.get_entity_mut(entity).ok()?;
    *entity.get_mut::<Step>()? = Step::default();
    verb.remove(&mut entity);
    Some(())
}

/// Also brings a step that goes on up to date with rules that have changed.
fn start_step<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    let mut entity = world.get_entity_mut(entity).ok()?;
    let brain = entity.get::<Brain<V>>()?;
    let rules = brain.rules()?;
    let verb = brain.mind.verb(rules)?.clone();
    let action = brain.action()?.to_owned();
    let aim = brain.board.aim(&brain.mind, rules);
    entity.get_mut::<Step>()?.aim = aim;
    let before = entity.get_mut::<Running<V>>()?.0.replace((action, verb.clone()));
    if let Some((_, before)) =
        before.filter(|(_, before)| std::mem::discriminant(before) != std::mem::discriminant(&verb))
    {
        *entity.get_mut::<Step>()? = Step::aimed_at(aim);
        before.remove(&mut entity);
    }
    verb.insert(&mut entity);
    Some(())
}

/// A brain that goes leaves no verb behind, and nothing that its step held.
pub(crate) fn end_with_the_brain<V: Verbs>(
    removed: On<Remove, Brain<V>>,
    mut steps: Query<(&mut Running<V>, &mut Step)>,
    mut commands: Commands,
) {
    let entity = removed.entity;
    let Ok((mut running, mut step)) = steps.get_mut(entity) else { return };
    let target = std::mem::take(&mut *step).entity();
    let Some((action, verb)) = running.0.take() else { return };
    commands.trigger(StepEnded { entity, action, verb: verb.clone(), target, ending: Ending::Dropped });
    commands.entity(entity).queue_silenced(move |mut entity: EntityWorldMut| verb.remove(&mut entity));
}
