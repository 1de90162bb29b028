//! Long work that is under way, by the name that the window gave it.

use std::{
    collections::HashMap,
    sync::Mutex,
    time::{Duration, Instant},
};

use ballast_core::base::{Progress, Step};
use tauri::AppHandle;

use crate::{events::Event, lock};

/// A count is sent at most this often; a walk reports thousands of files a second.
const COUNT_INTERVAL: Duration = Duration::from_millis(50);
const GRACE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Jobs(Mutex<HashMap<String, Progress>>);

impl Jobs {
    pub fn begin(&self, app: &AppHandle, job: &str) -> Progress {
        let (app, name, counted) = (app.clone(), job.to_owned(), Mutex::new(None::<Instant>));
        let progress = Progress::new(move |step| {
            if let Step::Count { total, .. } = step {
                let mut counted = lock(&counted);
                let many = !(1..100).contains(&total);
                if many && counted.is_some_and(|at| at.elapsed() < COUNT_INTERVAL) {
                    return;
                }
                *counted = Some(Instant::now());
            }
            Event::Progress { job: name.clone(), step }.send(&app);
        });
        lock(&self.0).insert(job.to_owned(), progress.clone());
        progress
    }

    pub fn end(&self, job: &str) {
        lock(&self.0).remove(job);
    }

    pub fn cancel(&self, job: &str) {
        lock(&self.0).get(job).inspect(|progress| progress.cancel());
    }

    /// Before the app exits, so that no check that it started runs on without it.
    pub fn stop_all(&self) {
        lock(&self.0).values().for_each(Progress::cancel);
        let asked = Instant::now();
        while !lock(&self.0).is_empty() && asked.elapsed() < GRACE {
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}
