//! A job in one of the page's workers, which runs a second copy of the program.

use ironwill_sim::GameBuilder;

use super::{Client, Job, JobProgress};
use crate::window::page;

/// A job under way, which ends when this is dropped.
pub struct Background(u32);

impl Background {
    pub fn start(_: &GameBuilder, job: Job) -> Self {
        Self(page::start_job(&serde_json::to_string(&job).unwrap_or_default()))
    }

    /// What has come of it since this was last asked.
    pub fn take_progress(&self) -> Vec<JobProgress> {
        let read = |news: String| serde_json::from_str(&news).unwrap_or(JobProgress::Failed(news));
        page::take_news(self.0).into_iter().map(read).collect()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        page::stop_job(self.0);
    }
}

struct Page;

impl Client for Page {
    fn tell(&self, progress: JobProgress) {
        page::tell(&serde_json::to_string(&progress).unwrap_or_default());
    }

    /// The page ends the worker instead.
    fn has_left(&self) -> bool {
        false
    }
}

/// Does this worker's job. False if this is the page itself.
pub fn work_for_the_page(builder: &GameBuilder) -> bool {
    let Some(job) = page::job() else { return false };
    match serde_json::from_str::<Job>(&job) {
        Ok(job) => job.work(builder, 1, &Page),
        Err(error) => Page.tell(JobProgress::Failed(error.to_string())),
    }
    true
}
