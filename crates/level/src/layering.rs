//! Reads a level's rule files and layers them: once for all teams, and once for each team that has
//! its own rules.

use std::collections::BTreeSet;
use std::ops::Range;

use ironwill_mind::{Checker, Key, Mistake};
use ironwill_rules::RuleFile;
use ironwill_text::{Diagnostic, Locator, Severity, Source};

use crate::load::Loader;
use crate::merged_text::{Difference, MergedText};
use crate::names::check_name;
use crate::spec::LevelSpec;
use crate::stack::{LayerList, RuleLayer, RuleStack, share_with_all, with_origins};
use crate::{Override, builtin, teams};

/// The rule stack that all teams share, and the stack of each team that has its own rules, with
/// that team's index.
pub(super) struct RuleStacks {
    pub common: RuleStack,
    pub of_teams: Vec<(usize, RuleStack)>,
    /// For `common` and then each of `of_teams`, the range of entries that come from files marked
    /// `last`.
    last_ranges: Vec<Range<usize>>,
    /// Teams' changes to resources and fields that another team's change overrides.
    conflicts: Vec<Difference>,
}

/// Tracks which paths in the layers' `set` lists exist. A path only has to exist in one team's
/// rules.
#[derive(Default)]
pub(super) struct SetPaths {
    found: BTreeSet<String>,
    missed: Vec<(String, RuleLayer, Mistake)>,
}

impl RuleStacks {
    /// Warns of values in the level's own file that an included file or another team replaces.
    pub fn warnings(&self, level: &Source) -> Vec<Diagnostic> {
        let stacks = [&self.common]
            .into_iter()
            .chain(self.of_teams.iter().map(|(_, stack)| stack));
        let mut replaced = Vec::new();
        for (position, (stack, range)) in stacks
            .zip(&self.last_ranges)
            .enumerate()
            .filter(|(_, (_, range))| !range.is_empty())
        {
            let after = stack.written_up_to(range.end);
            // A value given for all teams still applies to the other teams.
            let for_all = if position == 0 {
                Vec::new()
            } else {
                self.common
                    .written_up_to(self.last_ranges[0].start)
                    .replaced_in(&after)
            };
            let differences = stack
                .written_up_to(range.start)
                .replaced_in(&after)
                .into_iter();
            replaced.extend(
                differences
                    .filter(|one| for_all.iter().all(|other| other.own.span != one.own.span)),
            );
        }
        let overridden = replaced
            .into_iter()
            .filter(|Difference { own, other, .. }| {
                *own.source == *level && *other.source != *level
            });
        let mut warnings = Vec::new();
        let overridden = overridden.map(|overridden| {
            replaced_warning(
                &overridden,
                "comes last and gives it too",
                "take it out here, or change it there",
            )
        });
        let shared = "gives it another value, and deposits are every team's";
        for warning in overridden.chain(
            self.conflicts
                .iter()
                .map(|conflict| replaced_warning(conflict, shared, "keep one of the two")),
        ) {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        warnings
    }
}

fn replaced_warning(
    Difference { path, own, other }: &Difference,
    why: &str,
    fix: &str,
) -> Diagnostic {
    let cause = format!(
        "{path} has no effect here, since {}:{} {why}",
        other.source.name(),
        other.line()
    );
    Diagnostic::at(
        Severity::Warning,
        &own.source,
        own.span.clone(),
        cause,
        fix.to_owned(),
    )
}

impl Loader {
    pub(super) fn stacks(&mut self, spec: &mut LevelSpec, source: &Source) -> RuleStacks {
        let mut common = self.standard_rules();
        let level = self.own_rules(
            std::mem::take(&mut spec.rules),
            source,
            vec![Key::Field("rules")],
        );
        self.push_all(&mut common, level.first.iter().cloned());

        let overrides = self.files.overrides.clone();
        let mut of_teams = Vec::new();
        let mut last_ranges = Vec::new();
        for (index, team) in spec.teams.iter_mut().enumerate().take(teams::MAX_TEAMS) {
            let is_for_team = |over: &Override| {
                over.team
                    .as_ref()
                    .is_some_and(|name| name.to_lowercase() == team.name.to_lowercase())
            };
            if team.rules.is_none() && !overrides.iter().any(is_for_team) {
                continue;
            }
            self.team = Some(index);
            self.included.clear();
            let top = vec![Key::Field("teams"), Key::Index(index), Key::Field("rules")];
            let own = team
                .rules
                .take()
                .map(|rules| self.own_rules(rules, source, top));
            let mut stack = common.clone();
            self.push_all(
                &mut stack,
                own.iter().flat_map(|own| own.first.iter().cloned()),
            );
            last_ranges.push(self.push_last(
                &mut stack,
                &Vec::from_iter([&level].into_iter().chain(&own)),
            ));
            self.push_overrides(
                &mut stack,
                overrides
                    .iter()
                    .filter(|over| over.team.is_none() || is_for_team(over)),
            );
            of_teams.push((index, stack));
        }
        self.team = None;
        last_ranges.insert(0, self.push_last(&mut common, &[&level]));
        self.push_overrides(
            &mut common,
            overrides.iter().filter(|over| over.team.is_none()),
        );

        let unknown = self.unknown_paths(Severity::Error);
        self.errors.extend(unknown);
        let conflicts = share_with_all(&mut common, &mut of_teams);
        RuleStacks {
            common,
            of_teams,
            last_ranges,
            conflicts,
        }
    }

    /// The layers of a `rules` field in the level, for all teams or for one.
    fn own_rules(&mut self, file: RuleFile, source: &Source, top: Vec<Key>) -> LayerList {
        self.resolve_includes(file, "", self.layer(source.clone(), top))
    }

    pub(super) fn layer(&self, source: Source, top: Vec<Key>) -> RuleLayer {
        RuleLayer {
            source,
            top,
            is_standard: false,
            team: self.team,
        }
    }

    /// Applies the files that are marked `last`, and returns the range of stack entries that they
    /// take up.
    fn push_last(&mut self, stack: &mut RuleStack, all: &[&LayerList]) -> Range<usize> {
        let start = stack.len();
        self.push_all(
            stack,
            all.iter().flat_map(|layers| layers.last.iter().cloned()),
        );
        start..stack.len()
    }

    fn push_overrides<'a>(
        &mut self,
        stack: &mut RuleStack,
        overrides: impl Iterator<Item = &'a Override>,
    ) {
        for Override { source, .. } in overrides {
            match source.parse::<RuleFile>() {
                Ok(file) => {
                    let layer = self.layer(source.clone(), Vec::new());
                    let layers = self.resolve_includes(RuleFile::without_includes(file), "", layer);
                    self.push_all(stack, layers.in_order());
                }
                // An override for all teams is parsed once per team, but its errors are reported
                // only once.
                Err(errors) if self.errors.is_empty() => self.errors = errors.0,
                Err(_) => {}
            }
        }
    }

    pub(super) fn push_all(
        &mut self,
        stack: &mut RuleStack,
        files: impl Iterator<Item = (RuleFile, RuleLayer)>,
    ) {
        for (mut file, layer) in files {
            let numbers = std::mem::take(&mut file.set.0);
            // A repeated file sets its values again, but adds its routines, factors, tests and
            // costs only once.
            let is_repeat = layer.top.is_empty() && stack.has(&layer.source);
            let again = is_repeat
                .then(|| MergedText::without_additions(&layer.source))
                .flatten();
            match again
                .and_then(|fields| Some((Source::new("", &fields.text()).parse().ok()?, fields)))
            {
                Some((file, fields)) => stack.push_fields(file, fields),
                None => stack.push_file(file, layer.clone()),
            }
            self.layers.push(layer.clone());
            self.set_numbers(stack, &numbers, &layer);
        }
    }

    /// Applies the `numbers` in the `set` of `layer`, skipping the paths that these rules lack.
    fn set_numbers(&mut self, stack: &mut RuleStack, numbers: &[(String, f64)], layer: &RuleLayer) {
        if numbers.is_empty() {
            return;
        }
        let written = stack.written();
        for (path, _) in numbers {
            let key = format!("{}:{:?}", layer.source.name(), layer.keys_of(path));
            if written.has_number(path) {
                self.paths.found.insert(key);
            } else if self.paths.missed.len() < Checker::MAX_MISTAKES
                && self.paths.missed.iter().all(|missed| missed.0 != key)
            {
                self.paths.missed.push((
                    key,
                    layer.clone(),
                    written.unknown_number(path).word(path).field("set"),
                ));
            }
        }
        let fields = written.setting(&with_origins(numbers, layer));
        let source = Source::new(format!("setting {}", self.settings.len()), &fields.text());
        self.settings.push((source.clone(), fields.clone()));
        match source.parse() {
            Ok(file) => {
                stack.push_fields(file, fields);
                self.layers.push(self.layer(source, Vec::new()));
            }
            Err(errors) if self.errors.is_empty() => {
                self.errors = self.without_private_excerpts(errors).0
            }
            Err(_) => {}
        }
    }

    /// Moves a diagnostic in the text generated for a `set` to where the value is really written.
    pub(super) fn relocate_to_origin(&self, placed: Diagnostic) -> Diagnostic {
        let origin = self
            .settings
            .iter()
            .find_map(|(source, fields)| fields.origin_at(placed.span_in(source)?.start));
        match origin {
            Some(origin) => Diagnostic::at(
                placed.severity,
                &origin.source,
                origin.span.clone(),
                placed.cause,
                placed.fix,
            ),
            None => placed,
        }
    }

    /// Reports the paths that a `set` names but that no team's rules have.
    pub(super) fn unknown_paths(&mut self, severity: Severity) -> Vec<Diagnostic> {
        let SetPaths { found, missed } = std::mem::take(&mut self.paths);
        let unknown = missed
            .into_iter()
            .filter(|(key, ..)| !found.contains(key) && !self.has_missing_layer);
        let place = |(_, layer, mistake): (_, RuleLayer, _)| {
            self.without_private_excerpts(
                Locator::new(vec![(&layer.source, &layer.top)]).place(severity, vec![mistake]),
            )
            .0
        };
        unknown.flat_map(place).collect()
    }

    /// The stack of standard rules. A stored game carries those of the release that made it.
    pub(super) fn standard_rules(&mut self) -> RuleStack {
        let current = builtin::STANDARD.as_ref();
        let mut stack = RuleStack::default();
        if let Some(current) = current.filter(|_| self.files.standard == builtin::standard_rules())
        {
            stack = RuleStack::standard(current);
            self.layers = Vec::from_iter(
                self.files
                    .standard
                    .iter()
                    .map(|source| self.layer(source.clone(), Vec::new())),
            );
        } else {
            for source in self.files.standard.clone() {
                let layers = self.read_first(source);
                self.push_all(&mut stack, layers.in_order());
            }
            current
                .into_iter()
                .for_each(|current| stack.merged.migrate(current));
        }
        for layer in &mut self.layers {
            layer.is_standard = true;
        }
        stack
    }

    /// Reads a file of rules that no other file includes.
    pub(super) fn read_first(&mut self, source: Source) -> LayerList {
        self.read(source, "", false)
    }

    fn read(&mut self, source: Source, path: &str, is_outside: bool) -> LayerList {
        self.private
            .extend(is_outside.then(|| format!("{}:", source.name())));
        let (file, parse_errors) = source.parse_with_recovery::<RuleFile>();
        // A file outside the level's folder that does not parse as rules may be private, so none of
        // it is quoted.
        let file = file.filter(|_| parse_errors.0.is_empty() || !is_outside);
        self.errors.extend(if is_outside {
            Vec::from_iter(parse_errors.0.first().map(redacted))
        } else {
            parse_errors.0
        });
        let Some(file) = file else {
            self.has_missing_layer = true;
            return LayerList::default();
        };
        let layer = self.layer(source, Vec::new());
        if !file.last || self.is_reading_last {
            return self.resolve_includes(file, path, layer);
        }
        // As with `--rules`, a file marked `last` brings all of its includes, even those that the
        // level already has.
        let outer = std::mem::replace(&mut self.included, [path.to_owned()].into());
        self.is_reading_last = true;
        let layers = self.resolve_includes(file, path, layer);
        self.is_reading_last = false;
        self.included = outer;
        layers
    }

    /// The layers that `file` includes, followed by `file` itself. Each file is included only once.
    pub(super) fn resolve_includes(
        &mut self,
        mut file: RuleFile,
        path: &str,
        layer: RuleLayer,
    ) -> LayerList {
        let mut mistakes = invalid_names(&file);
        let is_valid = mistakes.is_empty();
        let mut layers = LayerList::default();
        for name in std::mem::take(&mut file.include) {
            match self.files.fetch(&self.file_source, path, &name, ".ron") {
                Ok((path, _)) if !self.included.insert(path.clone()) => {}
                Ok((path, included)) => {
                    layers.extend(self.read(included, &path, self.file_source.is_outside(&path)))
                }
                Err(mistake) => {
                    mistakes.push(mistake.field("include"));
                    self.has_missing_layer = true;
                }
            }
            if mistakes.len() > Checker::MAX_MISTAKES {
                break;
            }
        }
        let placed =
            Locator::new(vec![(&layer.source, &layer.top)]).place(Severity::Error, mistakes);
        self.errors.extend(self.without_private_excerpts(placed).0);
        self.has_missing_layer |= !is_valid;
        layers.with_top(if is_valid { file } else { RuleFile::default() }, layer)
    }
}

fn redacted(error: &Diagnostic) -> Diagnostic {
    Diagnostic::of_file(
        &error.place,
        "this cannot be read as rules",
        "run ironwill check on this file to see why",
    )
}

fn invalid_names(file: &RuleFile) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for (path, names) in file.lists() {
        let mut taken = BTreeSet::new();
        for (index, name) in names.into_iter().enumerate() {
            let twice = || {
                Mistake::new(
                    format!("{name:?} is defined twice"),
                    "merge the two, or rename one",
                )
            };
            let fit = check_name(name).and_then(|()| {
                taken
                    .insert(name.to_lowercase())
                    .then_some(())
                    .ok_or_else(twice)
            });
            let keys = path
                .iter()
                .map(|field| Key::Field(field))
                .chain([Key::Index(index), Key::Field("name")]);
            mistakes.extend(fit.err().map(|mistake| mistake.within(keys)));
        }
    }
    mistakes
}
