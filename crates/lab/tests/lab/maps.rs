//! Generated maps are valid levels, connected, and the same for each side.

use std::collections::BTreeSet;

use ironwill_engine::Game;
use ironwill_lab::MapRecipe;
use ironwill_level::Level;
use ironwill_map::{Cell, Terrain};
use ironwill_mind::Id;
use ironwill_rules::TeamId;

const TERRAIN_KINDS: [&str; 4] = ["open", "rivers", "ruins", "islands"];
const SEEDS: u64 = 6;

fn level(sort: &str, seed: u64) -> Level {
    Game::builder()
        .parse(sort.parse::<MapRecipe>().unwrap().source(seed))
        .unwrap_or_else(|errors| panic!("{sort} {seed}: {errors}"))
}

fn map_kinds() -> impl Iterator<Item = (String, usize)> {
    let skirmishes = TERRAIN_KINDS
        .into_iter()
        .flat_map(|land| (2..=4).map(move |teams| (format!("{land}:{teams}"), teams)));
    skirmishes.chain(["meeting", "assault", "rooms"].map(|fight| (fight.to_owned(), 2)))
}

#[test]
fn each_map_is_valid_connected_and_rotationally_symmetric() {
    for ((sort, teams), seed) in
        map_kinds().flat_map(|sort| (1..=SEEDS).map(move |seed| (sort.clone(), seed)))
    {
        let level = level(&sort, seed);
        assert!(
            level.warnings().is_empty() && level.team_names.len() == teams,
            "{sort} {seed}: {:?}",
            level.warnings()
        );
        let map = &level.map;
        let (right, bottom) = (map.width() - 1, map.height() - 1);
        let cells =
            Vec::from_iter((0..=bottom).flat_map(|y| (0..=right).map(move |x| Cell::new(x, y))));
        let rotated = |Cell { x, y }| {
            if teams == 2 {
                Cell::new(right - x, bottom - y)
            } else {
                Cell::new(right - y, x)
            }
        };
        assert!(
            teams == 3
                || cells
                    .iter()
                    .all(|&cell| map.terrain(cell) == map.terrain(rotated(cell))),
            "{sort} {seed}"
        );

        let ground = BTreeSet::from_iter(
            cells
                .into_iter()
                .filter(|&cell| map.terrain(cell) == Terrain::Ground),
        );
        let neighbours = |cell: &Cell| {
            [(1, 0), (-1, 0), (0, 1), (0, -1)]
                .map(|(x, y)| Cell::new(cell.x + x, cell.y + y))
                .into_iter()
                .filter(|next| ground.contains(next))
        };
        assert_eq!(
            pathfinding::prelude::bfs_reach(*ground.first().unwrap(), neighbours).count(),
            ground.len(),
            "{sort} {seed}"
        );

        let game = Game::new(level.into(), seed);
        let deposits = BTreeSet::from_iter(
            game.deposits()
                .iter()
                .map(|(_, deposit)| (deposit.at, deposit.resource, deposit.amount)),
        );
        assert!(
            teams == 3
                || deposits
                    .iter()
                    .all(|&(at, resource, amount)| deposits.contains(&(
                        rotated(at),
                        resource,
                        amount
                    )))
        );
    }
}

/// A grid cannot be rotated exactly by a third of a turn.
#[test]
fn three_teams_have_nearly_the_same_walk_to_their_neighbours() {
    for (land, seed) in TERRAIN_KINDS
        .into_iter()
        .flat_map(|land| (1..=SEEDS).map(move |seed| (land, seed)))
    {
        let game = Game::new(level(&format!("{land}:3"), seed).into(), seed);
        let homes = Vec::from_iter(
            game.pickups()
                .iter()
                .step_by(2)
                .map(|(_, pickup)| pickup.at),
        );
        let walk = |team: usize| {
            let path = [
                vec![homes[team].centre()],
                game.path(TeamId::from_index(team), homes[team], homes[(team + 1) % 3])
                    .unwrap(),
            ]
            .concat();
            path.windows(2)
                .map(|ends| ends[0].distance(ends[1]))
                .sum::<f32>()
        };
        let walks = [0, 1, 2].map(walk);
        assert!(
            walks
                .iter()
                .all(|walk| (walk / walks[0] - 1.0).abs() < 0.12),
            "{land} {seed}: {walks:?}"
        );
    }
}

#[test]
fn a_seed_always_gives_the_same_map_and_another_gives_another() {
    for (sort, _) in map_kinds() {
        assert!(
            level(&sort, 1).files == level(&sort, 1).files
                && !level(&sort, 1).map.same_terrain(&level(&sort, 2).map)
        );
    }
}
