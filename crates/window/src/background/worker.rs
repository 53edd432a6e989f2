//! A job in one of the page's workers, which runs a second copy of the program.

use ironwill_engine::GameBuilder;

use super::{BackgroundJob, JobProgress, ProgressSink};
use crate::page;

/// A running job, which is cancelled when this handle is dropped.
pub struct JobHandle(u32);

impl JobHandle {
    pub fn start(_: &GameBuilder, job: BackgroundJob) -> Self {
        Self(page::start_job(
            &serde_json::to_string(&job).unwrap_or_default(),
        ))
    }

    /// The job's progress since the last call.
    pub fn take_progress(&self) -> Vec<JobProgress> {
        let read = |message: String| {
            serde_json::from_str(&message).unwrap_or(JobProgress::Failed(message))
        };
        page::take_messages(self.0).into_iter().map(read).collect()
    }
}

impl Drop for JobHandle {
    fn drop(&mut self) {
        page::stop_job(self.0);
    }
}

struct PageSink;

impl ProgressSink for PageSink {
    fn send(&self, progress: JobProgress) {
        page::post_message(&serde_json::to_string(&progress).unwrap_or_default());
    }

    /// The page cancels a job by terminating its worker.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Runs this worker's job. Returns false if the program is running on the page itself.
pub fn run_as_worker(builder: &GameBuilder) -> bool {
    let Some(job) = page::job() else { return false };
    match serde_json::from_str::<BackgroundJob>(&job) {
        Ok(job) => job.run(builder, 1, &PageSink),
        Err(error) => PageSink.send(JobProgress::Failed(error.to_string())),
    }
    true
}
