//! Reading a level's rule files, and laying them over each other for all teams and for each that has its own.

use std::collections::BTreeSet;
use std::ops::Range;

use ironwill_mind::{Key, Mistake};

use super::load::Loader;
use super::spec::LevelSpec;
use super::stack::{Layer, Pile, Stack, share_resources, with_origins};
use super::{Override, builtin, teams};
use crate::rules::RuleFile;
use crate::text::{Diagnostic, Difference, Locator, MOST_MISTAKES, Severity, Source, Written, fit_name};

/// A level's rules, and those of each team that has its own, with its position.
pub(super) struct Stacks {
    pub common: Stack,
    pub of_teams: Vec<(usize, Stack)>,
    /// For each of those in turn, the heights between which lie the files that come `last`.
    lasts: Vec<Range<usize>>,
    /// What teams say of resources in vain.
    outvoted: Vec<Difference>,
}

/// Which paths of the layers' `set` lists have been found. One need only be in some team's rules.
#[derive(Default)]
pub(super) struct Paths {
    found: BTreeSet<String>,
    missed: Vec<(String, Layer, Mistake)>,
}

impl Stacks {
    /// Warnings of what the level itself says, and something that it includes or another team then replaces.
    pub fn warnings(&self, level: &Source) -> Vec<Diagnostic> {
        let stacks = [&self.common].into_iter().chain(self.of_teams.iter().map(|(_, stack)| stack));
        let mut replaced = Vec::new();
        for (position, (stack, heights)) in
            stacks.zip(&self.lasts).enumerate().filter(|(_, (_, heights))| !heights.is_empty())
        {
            let after = stack.written_up_to(heights.end);
            // What is for all teams still holds for the others.
            let for_all = if position == 0 {
                Vec::new()
            } else {
                self.common.written_up_to(self.lasts[0].start).replaced_in(&after)
            };
            let differences = stack.written_up_to(heights.start).replaced_in(&after).into_iter();
            replaced.extend(differences.filter(|one| for_all.iter().all(|other| other.own.span != one.own.span)));
        }
        let covered = replaced
            .into_iter()
            .filter(|Difference { own, other, .. }| *own.source == *level && *other.source != *level);
        let warn = |Difference { path, own, other }: &Difference, why: &str, fix: &str| {
            let cause = format!("{path} has no effect here, since {}:{} {why}", other.source.name(), other.line());
            Diagnostic::at(Severity::Warning, &own.source, own.span.clone(), cause, fix.to_owned())
        };
        let mut warnings = Vec::new();
        let covered = covered
            .map(|covered| warn(&covered, "comes last and gives it too", "take it out here, or change it there"));
        let shared = "gives it another value, and deposits are every team's";
        for warning in covered.chain(self.outvoted.iter().map(|outvoted| warn(outvoted, shared, "keep one of the two")))
        {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        warnings
    }
}

impl Loader {
    pub(super) fn stacks(&mut self, spec: &mut LevelSpec, source: &Source) -> Stacks {
        let mut common = self.standard_rules();
        let level = self.own_rules(std::mem::take(&mut spec.rules), source, vec![Key::Field("rules")]);
        self.lay_all(&mut common, level.first.iter().cloned());

        let overrides = self.files.overrides.clone();
        let mut of_teams = Vec::new();
        let mut lasts = Vec::new();
        for (index, team) in spec.teams.iter_mut().enumerate().take(teams::MOST_TEAMS) {
            let is_for_it = |over: &Override| {
                over.team.as_ref().is_some_and(|name| name.to_lowercase() == team.name.to_lowercase())
            };
            if team.rules.is_none() && !overrides.iter().any(is_for_it) {
                continue;
            }
            self.team = Some(index);
            self.included.clear();
            let top = vec![Key::Field("teams"), Key::Index(index), Key::Field("rules")];
            let own = team.rules.take().map(|rules| self.own_rules(rules, source, top));
            let mut stack = common.clone();
            self.lay_all(&mut stack, own.iter().flat_map(|own| own.first.iter().cloned()));
            lasts.push(self.lay_last(&mut stack, &Vec::from_iter([&level].into_iter().chain(&own))));
            self.lay_overrides(&mut stack, overrides.iter().filter(|over| over.team.is_none() || is_for_it(over)));
            of_teams.push((index, stack));
        }
        self.team = None;
        lasts.insert(0, self.lay_last(&mut common, &[&level]));
        self.lay_overrides(&mut common, overrides.iter().filter(|over| over.team.is_none()));

        let unknown = self.unknown_paths(Severity::Error);
        self.errors.extend(unknown);
        let outvoted = share_resources(&mut common, &mut of_teams);
        Stacks { common, of_teams, lasts, outvoted }
    }

    /// The rules that a level gives itself, for all teams or for one.
    fn own_rules(&mut self, file: RuleFile, source: &Source, top: Vec<Key>) -> Pile {
        self.pile(file, "", self.layer(source.clone(), top))
    }

    pub(super) fn layer(&self, source: Source, top: Vec<Key>) -> Layer {
        Layer { source, top, is_standard: false, team: self.team }
    }

    /// Returns the heights between which it has laid them.
    fn lay_last(&mut self, stack: &mut Stack, all: &[&Pile]) -> Range<usize> {
        let start = stack.height();
        self.lay_all(stack, all.iter().flat_map(|pile| pile.last.iter().cloned()));
        start..stack.height()
    }

    fn lay_overrides<'a>(&mut self, stack: &mut Stack, overrides: impl Iterator<Item = &'a Override>) {
        for Override { source, .. } in overrides {
            match source.parse::<RuleFile>() {
                Ok(file) => {
                    let layer = self.layer(source.clone(), Vec::new());
                    let pile = self.pile(RuleFile::without_includes(file), "", layer);
                    self.lay_all(stack, pile.in_order());
                }
                // One for all teams is read for each.
                Err(errors) if self.errors.is_empty() => self.errors = errors.0,
                Err(_) => {}
            }
        }
    }

    pub(super) fn lay_all(&mut self, stack: &mut Stack, files: impl Iterator<Item = (RuleFile, Layer)>) {
        for (mut file, layer) in files {
            let numbers = std::mem::take(&mut file.set.0);
            // A file that comes again gives its values again, but adds its routines, factors, tests and costs once.
            let is_again = layer.top.is_empty() && stack.has(&layer.source);
            let again = is_again.then(|| Written::without_additions(&layer.source)).flatten();
            match again.and_then(|fields| Some((Source::new("", &fields.text()).parse().ok()?, fields))) {
                Some((file, fields)) => stack.lay_fields(file, fields),
                None => stack.lay(file, layer.clone()),
            }
            self.layers.push(layer.clone());
            self.set_numbers(stack, &numbers, &layer);
        }
    }

    /// Changes the `numbers` that `layer` sets, each where these rules have it.
    fn set_numbers(&mut self, stack: &mut Stack, numbers: &[(String, f64)], layer: &Layer) {
        if numbers.is_empty() {
            return;
        }
        let written = stack.written();
        for (path, _) in numbers {
            let key = format!("{}:{:?}", layer.source.name(), layer.keys_of(path));
            if written.has_number(path) {
                self.paths.found.insert(key);
            } else if self.paths.missed.len() < MOST_MISTAKES && self.paths.missed.iter().all(|missed| missed.0 != key)
            {
                self.paths.missed.push((key, layer.clone(), written.unknown_number(path).word(path).field("set")));
            }
        }
        let fields = written.setting(&with_origins(numbers, layer));
        let source = Source::new(format!("setting {}", self.settings.len()), &fields.text());
        self.settings.push((source.clone(), fields.clone()));
        match source.parse() {
            Ok(file) => {
                stack.lay_fields(file, fields);
                self.layers.push(self.layer(source, Vec::new()));
            }
            Err(errors) if self.errors.is_empty() => self.errors = self.unquoted(errors).0,
            Err(_) => {}
        }
    }

    /// A mistake in the text that a `set` comes to is moved to where its value is written.
    pub(super) fn at_its_origin(&self, placed: Diagnostic) -> Diagnostic {
        let origin = self.settings.iter().find_map(|(source, fields)| fields.origin_at(placed.span_in(source)?.start));
        match origin {
            Some(origin) => {
                Diagnostic::at(placed.severity, &origin.source, origin.span.clone(), placed.cause, placed.fix)
            }
            None => placed,
        }
    }

    /// The paths that some `set` names and no rules have.
    pub(super) fn unknown_paths(&mut self, severity: Severity) -> Vec<Diagnostic> {
        let Paths { found, missed } = std::mem::take(&mut self.paths);
        let unknown = missed.into_iter().filter(|(key, ..)| !found.contains(key) && !self.lacks_a_layer);
        let place = |(_, layer, mistake): (_, Layer, _)| {
            self.unquoted(Locator::new(vec![(&layer.source, &layer.top)]).place(severity, vec![mistake])).0
        };
        unknown.flat_map(place).collect()
    }

    /// A stored game carries the standard rules of the release that made it.
    pub(super) fn standard_rules(&mut self) -> Stack {
        let current = builtin::STANDARD.as_ref();
        let mut stack = Stack::default();
        if let Some(current) = current.filter(|_| self.files.standard == builtin::standard_rules()) {
            stack = Stack::standard(current);
            self.layers =
                Vec::from_iter(self.files.standard.iter().map(|source| self.layer(source.clone(), Vec::new())));
        } else {
            for source in self.files.standard.clone() {
                let pile = self.read(source, "", false);
                self.lay_all(&mut stack, pile.in_order());
            }
            current.into_iter().for_each(|current| stack.merged.catch_up(current));
        }
        for layer in &mut self.layers {
            layer.is_standard = true;
        }
        stack
    }

    pub(super) fn read(&mut self, source: Source, path: &str, is_outside: bool) -> Pile {
        self.private.extend(is_outside.then(|| format!("{}:", source.name())));
        let (file, slips) = source.parse_past_slips::<RuleFile>();
        // A file outside the level's folder that is not rules at all may be private, so nothing of it is repeated.
        let file = file.filter(|_| slips.0.is_empty() || !is_outside);
        self.errors.extend(if is_outside { Vec::from_iter(slips.0.first().map(discreet)) } else { slips.0 });
        let Some(file) = file else {
            self.lacks_a_layer = true;
            return Pile::default();
        };
        let layer = self.layer(source, Vec::new());
        if !file.last || self.is_reading_last {
            return self.pile(file, path, layer);
        }
        // It brings all that it includes, as it does after `--rules`, whatever the level has included already.
        let outer = std::mem::replace(&mut self.included, [path.to_owned()].into());
        self.is_reading_last = true;
        let pile = self.pile(file, path, layer);
        self.is_reading_last = false;
        self.included = outer;
        pile
    }

    /// What `file` includes, and then `file` itself. A file is included only once.
    pub(super) fn pile(&mut self, mut file: RuleFile, path: &str, layer: Layer) -> Pile {
        let mut mistakes = unfit_names(&file);
        let is_fit = mistakes.is_empty();
        let mut pile = Pile::default();
        for name in std::mem::take(&mut file.include) {
            match self.files.fetch(&self.shelf, path, &name, ".ron") {
                Ok((path, _)) if !self.included.insert(path.clone()) => {}
                Ok((path, included)) => pile.extend(self.read(included, &path, self.shelf.is_outside(&path))),
                Err(mistake) => {
                    mistakes.push(mistake.field("include"));
                    self.lacks_a_layer = true;
                }
            }
            if mistakes.len() > MOST_MISTAKES {
                break;
            }
        }
        let placed = Locator::new(vec![(&layer.source, &layer.top)]).place(Severity::Error, mistakes);
        self.errors.extend(self.unquoted(placed).0);
        self.lacks_a_layer |= !is_fit;
        pile.under(if is_fit { file } else { RuleFile::default() }, layer)
    }
}

fn discreet(error: &Diagnostic) -> Diagnostic {
    Diagnostic::of_file(&error.place, "this cannot be read as rules", "run ironwill check on this file to see why")
}

fn unfit_names(file: &RuleFile) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for (path, names) in file.lists() {
        let mut taken = BTreeSet::new();
        for (index, name) in names.into_iter().enumerate() {
            let twice = || Mistake::new(format!("{name:?} is defined twice"), "merge the two, or rename one");
            let fit = fit_name(name).and_then(|()| taken.insert(name.to_lowercase()).then_some(()).ok_or_else(twice));
            let keys = path.iter().map(|field| Key::Field(field)).chain([Key::Index(index), Key::Field("name")]);
            mistakes.extend(fit.err().map(|mistake| mistake.within(keys)));
        }
    }
    mistakes
}
