//! A job on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use ironwill_engine::GameBuilder;

use super::{BackgroundJob, JobProgress, ProgressSink};

/// A running job, which is cancelled when this handle is dropped.
pub struct JobHandle(Arc<Mailbox>);

#[derive(Default)]
struct Mailbox {
    unread: Mutex<Vec<JobProgress>>,
    is_cancelled: AtomicBool,
}

impl ProgressSink for Mailbox {
    fn send(&self, progress: JobProgress) {
        self.unread
            .lock()
            .map(|mut unread| unread.push(progress))
            .ok();
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

impl JobHandle {
    pub fn start(builder: &GameBuilder, job: BackgroundJob) -> Self {
        // One core is left to the game.
        let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
        let builder = builder.clone();
        let mailbox = Arc::new(Mailbox::default());
        let shared = mailbox.clone();
        std::thread::spawn(move || job.run(&builder, threads, &*shared));
        Self(mailbox)
    }

    /// The job's progress since the last call.
    pub fn take_progress(&self) -> Vec<JobProgress> {
        self.0
            .unread
            .lock()
            .map(|mut unread| std::mem::take(&mut *unread))
            .unwrap_or_default()
    }
}

impl Drop for JobHandle {
    fn drop(&mut self) {
        self.0.is_cancelled.store(true, Ordering::Relaxed);
    }
}
