//! Renames an entry in every file that shares it. The edit is tried first, and refused if it would
//! change what any of them means.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ironwill_language::{List, Name, Occurrence, check};
use ironwill_text::{Diagnostic, Source};
use lsp_types::{
    PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};

use crate::navigation::Uses;
use crate::unsaved;
use crate::workspace::{Context, Workspace};

impl Workspace<'_> {
    pub(crate) fn prepare_rename(
        &mut self,
        cursor: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>, String> {
        let (context, found) = self.renamable(&cursor)?;
        Ok(Some(PrepareRenameResponse::Range(
            self.positions(&context.path, &context.file.source)
                .range(found.span),
        )))
    }

    pub(crate) fn rename(
        &mut self,
        request: RenameParams,
    ) -> Result<Option<WorkspaceEdit>, String> {
        let (context, Occurrence { name, .. }) = self.renamable(&request.text_document_position)?;
        let new = request.new_name.trim();
        if !new.starts_with(|first: char| first.is_alphabetic() || first == '_')
            || new.contains(|letter: char| "\"\\".contains(letter) || letter.is_control())
        {
            return Err(
                "Give a name that starts with a letter, without quotes or backslashes.".to_owned(),
            );
        }
        // A file that another program has just changed must not be missed.
        self.forget_scan();
        let sharing = self.sharing(&context, &name);
        let uses = self.uses(&sharing, &name);
        if uses.keys().any(|path| self.standard.get(path).is_some()) {
            return Err("The standard rules use this name, so it cannot be changed.".to_owned());
        }
        let mut affected = sharing.clone();
        for path in uses.keys() {
            affected.extend(self.with_includers(path));
        }
        self.refuse_if_unreadable(&name)?;
        for path in &affected {
            if let Some(file) = self.file(path) {
                refuse_if_unsure(&self.context_within(path, path, file), &name, new)?;
            }
        }
        self.try_out(&sharing, &affected, &uses, &Name::new(name.list, new), new)?;
        // An editor would apply the edits of two links to one file twice.
        let mut files = BTreeSet::new();
        let distinct = uses
            .iter()
            .filter(|(path, _)| files.insert(path.canonicalize().unwrap_or(path.to_path_buf())));
        let edits = distinct.filter_map(|(path, (file, found))| {
            let positions = self.positions(path, &file.source);
            let edit =
                |one: &Occurrence| TextEdit::new(positions.range(one.span.clone()), new.to_owned());
            Some((self.uri(path)?, found.iter().map(edit).collect()))
        });
        Ok(Some(WorkspaceEdit::new(edits.collect())))
    }

    fn renamable(
        &mut self,
        cursor: &TextDocumentPositionParams,
    ) -> Result<(Context, Occurrence), String> {
        let nothing = || "There is no name of an entry here.".to_owned();
        let (context, offset) = self.at(cursor).ok_or_else(nothing)?;
        let found = context
            .scope()
            .occurrence_at(&context.file, offset)
            .ok_or_else(nothing)?;
        let defining = context
            .files
            .iter()
            .find(|(_, file)| file.definitions.iter().any(|own| own.name == found.name));
        let noun = found.name.list.noun();
        match defining {
            _ if context.language.gives(&found.name) => {
                Err(format!("The game gives this {noun} its name."))
            }
            Some((path, _)) if self.standard.get(path).is_some() => Err(format!(
                "This {noun} is a standard one, whose name cannot be changed. Make another that is `like` it."
            )),
            _ => Ok((context, found)),
        }
    }

    fn refuse_if_unreadable(&self, name: &Name) -> Result<(), String> {
        let has_name = |bytes: Vec<u8>| {
            String::from_utf8_lossy(&bytes)
                .to_lowercase()
                .contains(&name.key)
        };
        match self
            .unreadable
            .iter()
            .find(|path| std::fs::read(path).is_ok_and(has_name))
        {
            Some(path) => Err(format!(
                "{} may use this name, but cannot be read. Save it as UTF-8 first.",
                file_name(path)
            )),
            None => Ok(()),
        }
    }

    fn try_out(
        &mut self,
        sharing: &BTreeSet<PathBuf>,
        affected: &BTreeSet<PathBuf>,
        uses: &Uses,
        renamed: &Name,
        new: &str,
    ) -> Result<(), String> {
        let before = Vec::from_iter(affected.iter().map(|path| self.all_findings(path)));
        let originals = Vec::from_iter(uses.iter().map(|(path, (file, found))| {
            (
                path,
                unsaved::set(path, Some(with_name(&file.source, found, new))),
            )
        }));
        let after = Vec::from_iter(affected.iter().map(|path| self.all_findings(path)));
        let count = |uses: &Uses| uses.values().map(|(_, found)| found.len()).sum::<usize>();
        let is_read_back = count(&self.uses(sharing, renamed)) == count(uses);
        for (path, text) in originals {
            unsaved::set(path, text);
        }
        self.forget_scan();
        for (before, after) in before.iter().zip(&after) {
            let is_new = |one: &&Diagnostic| {
                let is_like = |old: &Diagnostic| {
                    (old.severity, old.file()) == (one.severity, one.file())
                        && old.line_and_column().map(|at| at.0)
                            == one.line_and_column().map(|at| at.0)
                };
                !before.iter().any(is_like)
            };
            if let Some(one) = after.iter().find(is_new) {
                return Err(format!(
                    "That would make a mistake at {}: {}",
                    one.place,
                    one.summary()
                ));
            }
        }
        is_read_back.then_some(()).ok_or_else(|| {
            format!("{new:?} would mean something else in some places. Use letters, digits and underscores, and no other entry's name.")
        })
    }

    fn all_findings(&self, path: &Path) -> Vec<Diagnostic> {
        check(self.builder, path, None).map_or_else(|errors| errors.0, |checked| checked.warnings.0)
    }
}

/// Refuses where a use could be missed or mistaken, or two entries would be merged without a word.
fn refuse_if_unsure(context: &Context, name: &Name, new: &str) -> Result<(), String> {
    for (path, file) in &context.files {
        let path = file_name(path);
        if !file.source.tree().is_intact() {
            return Err(format!(
                "Mend the brackets, quotes and commas of {path} first, or some uses could be missed."
            ));
        }
        if file.has_in_an_order(name) {
            return Err(format!(
                "An order Rules in {path} has this name in its text, so rename it by hand."
            ));
        }
    }
    let (scope, path) = (context.scope(), file_name(&context.path));
    // The names that a level gives its units always come first, so those are never in doubt.
    let is_rival = |other: &List| {
        *other != name.list
            && name.list.clashes_with(*other)
            && ![other.field, name.list.field].contains(&"units")
    };
    if let Some(rival) = scope.lists_with(&name.key).find(is_rival) {
        return Err(format!(
            "In {path}, a {} has the same name, and some uses could mean either. Rename it by hand.",
            rival.noun()
        ));
    }
    let is_measure =
        ["vars", "measures"].contains(&name.list.field) && scope.is_standard_measure(new);
    let clash = scope
        .lists_with(new)
        .find(|&other| name.list.clashes_with(other))
        .map(List::noun);
    match clash
        .or(is_measure.then(|| "measure".to_owned()))
        .filter(|_| new.to_lowercase() != name.key)
    {
        Some(noun) => Err(format!("In {path}, {new:?} is taken by another {noun}.")),
        None => Ok(()),
    }
}

fn with_name(source: &Source, found: &[Occurrence], new: &str) -> String {
    let mut spans = Vec::from_iter(found.iter().map(|one| one.span.clone()));
    spans.sort_by_key(|span| std::cmp::Reverse(span.start));
    let mut text = source.text().to_owned();
    spans
        .into_iter()
        .for_each(|span| text.replace_range(span, new));
    text
}

fn file_name(path: &Path) -> std::ffi::os_str::Display<'_> {
    path.file_name().unwrap_or_default().display()
}
