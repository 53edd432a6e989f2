//! Terrain from rows of letters, or from a Moving AI grid map.

use ironwill_map::{Grid, MAX_MAP_SIDE, Terrain};
use ironwill_mind::{Checker, Key, Mistake};
use ironwill_text::{Diagnostic, Source};

/// The largest possible map, all open ground. It lets the rest of a level be checked when its map
/// cannot be read.
pub(super) fn placeholder() -> Grid<Terrain> {
    let side = MAX_MAP_SIDE as i32;
    Grid {
        width: side,
        height: side,
        values: vec![Terrain::Ground; MAX_MAP_SIDE * MAX_MAP_SIDE],
    }
}

pub(super) fn from_rows(rows: &[String], checker: &mut Checker) -> Option<Grid<Terrain>> {
    // The median length is taken as the width, so that a single wrong row is blamed wherever it is.
    let mut lengths: Vec<usize> = rows.iter().map(|row| row.chars().count()).collect();
    lengths.sort_unstable();
    let width = lengths.get(lengths.len() / 2).copied().unwrap_or(0);
    if width == 0 || width > MAX_MAP_SIDE || rows.len() > MAX_MAP_SIDE {
        checker.add(
            "map",
            format!("the map is {width} by {} cells", rows.len()),
            format!("make each side 1 to {MAX_MAP_SIDE}"),
        );
        return None;
    }
    let mut values = Vec::with_capacity(width * rows.len());
    for (y, row) in rows.iter().enumerate() {
        let mut report = |mistake: Mistake| {
            checker.report(mistake.within([Key::Field("map"), Key::Index(0), Key::Index(y)]))
        };
        let length = row.chars().count();
        if length != width {
            report(Mistake::new(
                format!("this row has {length} cells, but others have {width}"),
                "make all rows equally long",
            ));
        }
        if let Some((x, letter)) = row
            .chars()
            .enumerate()
            .find(|(_, letter)| Terrain::of(*letter).is_none())
        {
            let fix = "use . for ground, # for wall, ~ for water or = for low cover";
            report(
                Mistake::new(format!("unknown map letter {letter:?}"), fix).within([Key::Index(x)]),
            );
        }
        values.extend(
            row.chars()
                .chain(std::iter::repeat('.'))
                .take(width)
                .map(|letter| Terrain::of(letter).unwrap_or(Terrain::Ground)),
        );
    }
    Some(Grid {
        width: width as i32,
        height: rows.len() as i32,
        values,
    })
}

/// Errors quote nothing from the file, since any file can be given as a map.
pub(super) fn from_moving_ai(source: &Source) -> Result<Grid<Terrain>, Diagnostic> {
    let text = source.text();
    let error = |line: &str, column: usize, cause: String, fix: &str| {
        let at = line.as_ptr().addr() - text.as_ptr().addr() + column;
        source.error(at..at, cause, fix).without_excerpt()
    };
    let mut lines = text
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let header =
        "start the file with the lines \"type octile\", \"height N\", \"width N\" and \"map\"";
    let mut width = None;
    let mut height = None;
    for line in lines
        .by_ref()
        .take_while(|line| !line.eq_ignore_ascii_case("map"))
    {
        let (word, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let side = || {
            let side = value
                .trim()
                .parse()
                .ok()
                .filter(|side| (1..=MAX_MAP_SIDE).contains(side));
            side.ok_or_else(|| {
                error(
                    line,
                    0,
                    "this is not a size that a map can have".to_owned(),
                    &format!("use 1 to {MAX_MAP_SIDE}"),
                )
            })
        };
        match word.to_lowercase().as_str() {
            "type" => {}
            "width" => width = Some(side()?),
            "height" => height = Some(side()?),
            _ => {
                return Err(error(
                    line,
                    0,
                    "this is not the header of a Moving AI map".to_owned(),
                    header,
                ));
            }
        }
    }
    let (width, height): (usize, usize) = width
        .zip(height)
        .ok_or_else(|| error(text, 0, "the map's size is missing".to_owned(), header))?;
    let mut values = Vec::new();
    for line in lines {
        for (x, letter) in line.char_indices() {
            values.push(match letter {
                '.' | 'G' | 'S' => Terrain::Ground,
                '@' | 'O' | 'T' => Terrain::Wall,
                'W' => Terrain::Water,
                _ => {
                    return Err(error(
                        line,
                        x,
                        "unknown map letter".to_owned(),
                        "use . G S for ground, @ O T for wall or W for water",
                    ));
                }
            });
        }
        if line.len() != width {
            return Err(error(
                line,
                0,
                format!(
                    "this row has {} cells, but the width is {width}",
                    line.len()
                ),
                "make them agree",
            ));
        }
    }
    if values.len() != width * height {
        return Err(error(
            text,
            text.len(),
            format!(
                "there are {} rows, but the height is {height}",
                values.len() / width
            ),
            "make them agree",
        ));
    }
    Ok(Grid {
        width: width as i32,
        height: height as i32,
        values,
    })
}
