//! Warnings about weapons: fields that no use of a weapon reads, and grenades or smokes that are
//! only partly defined.

use ironwill_mind::{Id, Mistake};
use ironwill_rules::{KindId, KindSpec, Rulebook, WeaponId, WeaponSpec};

use crate::builtin;

#[derive(Clone, Copy, PartialEq)]
enum WeaponUse {
    Gun,
    Melee,
    Grenade,
    Smoke,
    Building,
}

fn uses(weapon: WeaponId, rules: &Rulebook) -> Vec<WeaponUse> {
    let mut uses = Vec::new();
    for kind in rules.names.kinds.iter().map(|(kind, _)| rules.kind(kind)) {
        uses.extend(kind.weapons.contains(&weapon).then_some(WeaponUse::Gun));
        let slots = [
            (kind.melee, WeaponUse::Melee),
            (kind.grenade, WeaponUse::Grenade),
            (kind.smoke, WeaponUse::Smoke),
        ];
        uses.extend(
            slots
                .into_iter()
                .filter(|(own, _)| *own == Some(weapon))
                .map(|(_, slot)| slot),
        );
    }
    let is_mounted = rules
        .names
        .buildings
        .iter()
        .any(|(kind, _)| rules.building(kind).weapon == Some(weapon));
    uses.extend(is_mounted.then_some(WeaponUse::Building));
    uses
}

pub(super) fn warnings(rules: &Rulebook) -> Vec<Mistake> {
    let weapons = rules.names.weapons.iter().flat_map(|(id, name)| {
        of_weapon(id, rules)
            .into_iter()
            .map(move |warning| warning.named("weapons", name))
    });
    let kinds = rules.names.kinds.iter().flat_map(|(id, name)| {
        of_kind(id, rules)
            .into_iter()
            .map(move |warning| warning.named("kinds", name))
    });
    weapons.chain(kinds).collect()
}

fn of_weapon(id: WeaponId, rules: &Rulebook) -> Vec<Mistake> {
    let (spec, weapon, uses) = (
        &rules.spec.weapons[id.index()],
        rules.weapon(id),
        uses(id, rules),
    );
    let name = &spec.name;
    let standard = builtin::STANDARD
        .iter()
        .flat_map(|rules| &rules.weapons)
        .find(|other| other.name == *name);
    let is_changed = |read: fn(&WeaponSpec) -> Option<u16>| read(spec) != standard.and_then(read);
    let is_used_as = |wanted: &[WeaponUse]| uses.iter().any(|own| wanted.contains(own));
    let has_no_clip = !uses.is_empty() && !is_used_as(&[WeaponUse::Gun, WeaponUse::Building]);
    let is_thrown = is_used_as(&[WeaponUse::Grenade, WeaponUse::Smoke]);
    let makes_smoke = weapon.smoke > 0.0 && weapon.blast > 0.0;
    let is_against_buildings = spec
        .against
        .iter()
        .flatten()
        .any(|(kind, _)| rules.names.buildings.get(kind).is_some());

    const NO_CLIP: &str = "only what is fired has a clip";
    const NO_BLAST: &str = "it has no blast";
    const ONLY_SMOKE: &str = "it makes smoke in place of bursting";
    let ignored = [
        ("clip", has_no_clip && is_changed(|spec| spec.clip), NO_CLIP),
        (
            "reload",
            has_no_clip && spec.reload != standard.and_then(|spec| spec.reload),
            NO_CLIP,
        ),
        (
            "spare_clips",
            !uses.is_empty()
                && !is_used_as(&[WeaponUse::Gun])
                && is_changed(|spec| spec.spare_clips),
            "only a unit's gun runs out",
        ),
        ("fuse", weapon.fuse > 0.0 && weapon.blast == 0.0, NO_BLAST),
        ("smoke", weapon.smoke > 0.0 && weapon.blast == 0.0, NO_BLAST),
        (
            "on_land",
            spec.on_land.is_some() && weapon.blast == 0.0,
            NO_BLAST,
        ),
        ("on_land", spec.on_land.is_some() && makes_smoke, ONLY_SMOKE),
        ("on_hit", spec.on_hit.is_some() && makes_smoke, ONLY_SMOKE),
        (
            "shot_speed",
            weapon.shot_speed.is_some() && makes_smoke,
            ONLY_SMOKE,
        ),
        ("fuse", weapon.fuse > 0.0 && makes_smoke, ONLY_SMOKE),
        ("damage", weapon.damage > 0.0 && makes_smoke, ONLY_SMOKE),
        ("against", spec.against.is_some() && makes_smoke, ONLY_SMOKE),
        (
            "against",
            is_against_buildings && uses == [WeaponUse::Building] && weapon.blast == 0.0,
            "a building fires only at units",
        ),
    ];
    let mut warnings = super::ignored_fields(name, &ignored);
    if weapon.cooldown > 0.0 && weapon.cooldown < 0.03 {
        let cause = format!(
            "{name:?} is used at most once in a tick, which lasts 0.033 s, whatever its cooldown"
        );
        warnings.push(Mistake::new(cause, "raise its damage instead").field("cooldown"));
    }
    if is_thrown && weapon.blast == 0.0 && weapon.smoke == 0.0 {
        warnings.push(Mistake::new(
            format!("{name:?} is thrown and has no blast, so it hurts only what it lands right on"),
            "add blast: 1",
        ));
    }
    if is_used_as(&[WeaponUse::Smoke]) && weapon.smoke == 0.0 {
        let cause = format!(
            "{name:?} is thrown as smoke and makes none, so it bursts, even beside a friend"
        );
        warnings.push(Mistake::new(
            cause,
            "add smoke: 7, for a cloud that lasts so many seconds",
        ));
    }
    warnings
}

fn of_kind(id: KindId, rules: &Rulebook) -> Vec<Mistake> {
    let (spec, kind) = (&rules.spec.kinds[id.index()], rules.kind(id));
    let parent = |spec: &&KindSpec| {
        Some(&rules.spec.kinds[rules.names.kinds.get(spec.like.as_ref()?)?.index()])
    };
    let inherits = |read: fn(&KindSpec) -> Option<u8>| {
        std::iter::successors(Some(spec), parent).any(|spec| read(spec).is_some())
    };
    super::ignored_fields(
        &spec.name,
        &[
            (
                "grenades",
                spec.grenades > Some(0) && kind.grenade.is_none(),
                "it has no grenade to throw",
            ),
            (
                "smokes",
                spec.smokes > Some(0) && kind.smoke.is_none(),
                "it has no smoke to throw",
            ),
            (
                "grenade",
                spec.grenade.is_some() && !inherits(|spec| spec.grenades),
                "it does not say how many grenades it has",
            ),
            (
                "smoke",
                spec.smoke.is_some() && !inherits(|spec| spec.smokes),
                "it does not say how many smokes it has",
            ),
        ],
    )
}
