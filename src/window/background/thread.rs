//! A job on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use ironwill_sim::GameBuilder;

use super::{Client, Job, JobProgress};

/// A job under way, which ends when this is dropped.
pub struct Background(Arc<Mailbox>);

#[derive(Default)]
struct Mailbox {
    unread: Mutex<Vec<JobProgress>>,
    is_abandoned: AtomicBool,
}

impl Client for Mailbox {
    fn tell(&self, progress: JobProgress) {
        self.unread.lock().map(|mut unread| unread.push(progress)).ok();
    }

    fn has_left(&self) -> bool {
        self.is_abandoned.load(Ordering::Relaxed)
    }
}

impl Background {
    pub fn start(builder: &GameBuilder, job: Job) -> Self {
        // One core is left to the game.
        let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
        let builder = builder.clone();
        let mailbox = Arc::new(Mailbox::default());
        let shared = mailbox.clone();
        std::thread::spawn(move || job.work(&builder, threads, &*shared));
        Self(mailbox)
    }

    /// What has come of it since this was last asked.
    pub fn take_progress(&self) -> Vec<JobProgress> {
        self.0.unread.lock().map(|mut unread| std::mem::take(&mut *unread)).unwrap_or_default()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.is_abandoned.store(true, Ordering::Relaxed);
    }
}
