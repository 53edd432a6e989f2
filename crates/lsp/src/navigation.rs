//! Going to where a name is defined, and finding where it is used.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ironwill_language::{File, Name, Occurrence};
use lsp_types::{GotoDefinitionParams, GotoDefinitionResponse, Location, Range, ReferenceParams};

use crate::workspace::{Context, Workspace, included};

/// Each file that has a name, with the places.
pub(crate) type Uses = BTreeMap<PathBuf, (Rc<File>, Vec<Occurrence>)>;

impl Workspace<'_> {
    /// Every layer that writes the entry, the lowest first.
    pub(crate) fn definition(
        &mut self,
        request: GotoDefinitionParams,
    ) -> Option<GotoDefinitionResponse> {
        let (context, offset) = self.at(&request.text_document_position_params)?;
        let mut includes = included(&context.path, &context.file).zip(&context.file.includes);
        if let Some((path, _)) =
            includes.find(|(_, own)| (own.span.start - 1..=own.span.end).contains(&offset))
        {
            return path
                .is_file()
                .then_some(Location::new(self.uri(&path)?, Range::default()).into());
        }
        let asked = context.scope().occurrence_at(&context.file, offset)?;
        let mut locations = Vec::new();
        let mut here = Vec::new();
        for (path, file) in &context.files {
            let own = file.definitions.iter().filter(|own| own.name == asked.name);
            let (same, others): (Vec<_>, Vec<_>) =
                own.partition(|own| *path == context.path && **own == asked);
            here.extend(self.locations(path, file, same));
            locations.extend(self.locations(path, file, others));
        }
        Some(
            if locations.is_empty() {
                here
            } else {
                locations
            }
            .into(),
        )
    }

    pub(crate) fn references(&mut self, request: ReferenceParams) -> Option<Vec<Location>> {
        let (context, offset) = self.at(&request.text_document_position)?;
        let name = context.scope().occurrence_at(&context.file, offset)?.name;
        let outermost = self.sharing(&context, &name);
        let uses = self.uses(&outermost, &name);
        let of_file = |(path, (file, found)): (&PathBuf, &(Rc<File>, Vec<Occurrence>))| {
            let wanted = found
                .iter()
                .filter(|one| request.context.include_declaration || !one.is_definition);
            self.locations(path, file, wanted.collect())
        };
        Some(uses.iter().flat_map(of_file).collect())
    }

    /// The files, each of which stands for itself and its includes, in which `name` is the same
    /// entry as in `context`. Two levels that each have a goal "guard" do not share it.
    pub(crate) fn sharing(&mut self, context: &Context, name: &Name) -> BTreeSet<PathBuf> {
        let defines = |file: &File| file.definitions.iter().any(|own| own.name == *name);
        if context
            .files
            .iter()
            .any(|(path, file)| self.standard.get(path).is_some() && defines(file))
        {
            return self.all_files();
        }
        let mut files = BTreeSet::new();
        let mut waiting = vec![self.outermost(&context.path)];
        // Another level may layer the entry in a further file, which yet others include.
        while let Some(outer) = waiting.pop() {
            if files.insert(outer.clone()) {
                for (path, _) in self
                    .with_includes(&outer)
                    .iter()
                    .filter(|(_, file)| defines(file))
                {
                    waiting.extend(self.with_includers(path));
                }
            }
        }
        files
    }

    pub(crate) fn uses(&mut self, outermost: &BTreeSet<PathBuf>, name: &Name) -> Uses {
        let mut uses = Uses::new();
        let mut has_read_standard = false;
        for outer in outermost {
            let Some(file) = self.file(outer) else {
                continue;
            };
            let context = self.context_within(outer, outer, file);
            let scope = context.scope();
            for (path, file) in &context.files {
                let is_done = has_read_standard && self.standard.get(path).is_some();
                if is_done
                    || !file.source.text().to_lowercase().contains(&name.key)
                        && !file.source.text().contains('\\')
                {
                    continue;
                }
                let (_, known) = uses
                    .entry(path.clone())
                    .or_insert((file.clone(), Vec::new()));
                let mut found = scope.occurrences(file);
                found.retain(|one| one.name == *name && !known.contains(one));
                known.extend(found);
            }
            has_read_standard = true;
        }
        uses.retain(|_, (_, found)| !found.is_empty());
        uses
    }

    fn locations(&self, path: &Path, file: &File, found: Vec<&Occurrence>) -> Vec<Location> {
        let can_be_opened =
            || self.standard.get(path).is_none() || self.standard.write_copies().is_ok();
        let Some(uri) = self
            .uri(path)
            .filter(|_| !found.is_empty() && can_be_opened())
        else {
            return Vec::new();
        };
        let positions = self.positions(path, &file.source);
        found
            .into_iter()
            .map(|one| Location::new(uri.clone(), positions.range(one.span.clone())))
            .collect()
    }
}
