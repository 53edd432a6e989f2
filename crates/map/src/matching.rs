//! Assigning places to units so that the total walk is least.

use bevy_math::Vec2;
use pathfinding::prelude::{Matrix, kuhn_munkres_min};

/// Kuhn-Munkres is cubic, so a larger group is halved until its parts are this small.
const MAX_EXACT_GROUP: usize = 12;
/// In a crowd larger than this, halving alone is accurate enough.
const MAX_EXACT_CROWD: usize = 256;

/// For each of `units`, the index of the one of `places` that it is assigned. The two slices have
/// the same length.
pub fn assign_places(units: &[Vec2], places: &[Vec2]) -> Vec<usize> {
    let mut result = vec![0; units.len()];
    let numbered = |points: &[Vec2]| points.iter().copied().enumerate().collect::<Vec<_>>();
    assign_by_halving(&mut numbered(units), &mut numbered(places), 0, &mut result);
    result
}

fn assign_by_halving(
    units: &mut [(usize, Vec2)],
    places: &mut [(usize, Vec2)],
    axis: usize,
    result: &mut [usize],
) {
    if let ([unit], [place]) = (&*units, &*places) {
        result[unit.0] = place.0;
        return;
    }
    if units.len() <= MAX_EXACT_GROUP && result.len() <= MAX_EXACT_CROWD {
        // Squared distances keep paths from crossing.
        let chosen = min_cost_assignment(units.len(), places.len(), |unit, place| {
            units[unit].1.distance_squared(places[place].1)
        });
        units
            .iter()
            .zip(chosen)
            .for_each(|(unit, place)| result[unit.0] = places[place].0);
        return;
    }
    let half = units.len() / 2;
    for points in [&mut *units, &mut *places] {
        points.select_nth_unstable_by(half, |a, b| {
            a.1[axis].total_cmp(&b.1[axis]).then(a.0.cmp(&b.0))
        });
    }
    assign_by_halving(&mut units[..half], &mut places[..half], 1 - axis, result);
    assign_by_halving(&mut units[half..], &mut places[half..], 1 - axis, result);
}

/// A different column for each row, such that the sum of their costs is least. There are at least
/// as many columns.
pub fn min_cost_assignment(
    rows: usize,
    columns: usize,
    cost: impl Fn(usize, usize) -> f32,
) -> Vec<usize> {
    if rows == 0 {
        return Vec::new();
    }
    kuhn_munkres_min(&Matrix::from_fn(rows, columns, |(row, column)| {
        (cost(row, column) * 100.0) as i64
    }))
    .1
}

/// The median of each axis, which a straggler cannot drag away.
pub fn median_position(positions: impl Iterator<Item = Vec2> + Clone) -> Vec2 {
    let median = |axis: usize| {
        let mut values: smallvec::SmallVec<[f32; 16]> =
            positions.clone().map(|position| position[axis]).collect();
        values.sort_unstable_by(f32::total_cmp);
        // With an even count, taking the upper value alone would bias every median to the
        // south-east.
        let upper = values.get(values.len() / 2).copied().unwrap_or_default();
        values
            .get(values.len().saturating_sub(1) / 2)
            .map_or(upper, |lower| lower.midpoint(upper))
    };
    Vec2::new(median(0), median(1))
}
