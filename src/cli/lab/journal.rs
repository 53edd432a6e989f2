//! The journal beside a tuned rule file, from which an interrupted search resumes.

use std::path::{Path, PathBuf};

use ironwill_lab::{Error, Journal, Lab, Setup, TuningPlan};
use ironwill_text::{Diagnostic, Source, WholeFile};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::cli::Failure;

const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct JournalContents {
    format: u32,
    /// A hash of everything that the search's games depend on.
    search: String,
    #[serde(flatten)]
    journal: Journal,
}

pub(super) struct JournalFile {
    pub path: PathBuf,
    search: String,
}

impl JournalFile {
    /// The journal of the search that writes `file`.
    pub fn beside(file: &Path, setup: &Setup, plan: &TuningPlan) -> Result<Self, Failure> {
        let seeds = plan.search_setup(setup)?;
        let search = json!([
            seeds.trial(&plan.start, &plan.opponent)?,
            plan.ranges,
            plan.target
        ]);
        let search = format!(
            "{:016x}",
            xxhash_rust::xxh3::xxh3_64(search.to_string().as_bytes())
        );
        Ok(Self {
            path: file.with_added_extension("journal"),
            search,
        })
    }

    /// Reads the journal, which is empty if there is no file.
    pub fn read(&self, lab: &Lab, setup: &Setup, plan: &TuningPlan) -> Result<Journal, Error> {
        if !self.path.exists() {
            return Ok(Journal::default());
        }
        let cause = match serde_json::from_str::<JournalContents>(Source::read(&self.path)?.text())
        {
            Ok(contents) if contents.format > FORMAT => {
                format!("format {} is newer than this program's", contents.format)
            }
            Ok(contents) if contents.search == self.search => return Ok(contents.journal),
            // A hash of format 1 cannot be recomputed, so the first games show whether the journal
            // is of this search.
            Ok(contents)
                if contents.format == 1 && lab.reproduces(setup, plan, &contents.journal)? =>
            {
                return Ok(contents.journal);
            }
            Ok(_) => "this is the journal of another search".to_owned(),
            Err(error) => format!("this journal cannot be read: {error}"),
        };
        let fix = "remove it to start afresh, or give another --out";
        Err(Diagnostic::of_file(&self.path.display().to_string(), cause, fix).into())
    }

    pub fn write(&self, journal: &Journal) -> Result<(), Error> {
        let contents = json!(JournalContents {
            format: FORMAT,
            search: self.search.clone(),
            journal: journal.clone()
        });
        let failure = |error| Error::Request(Failure::writing(&self.path)(error).to_string());
        WholeFile::write_to(&self.path, contents.to_string().as_bytes()).map_err(failure)
    }
}
