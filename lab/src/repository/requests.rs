//! Transport requests. Each has a task for every user who records a change in it, and locks its objects until release.

use serde::{Deserialize, Serialize};

use super::Repository;
use crate::{COLLEAGUE, Error, SYSTEM_ID, WATCHER};

const FIRST_NUMBER: usize = 900_001;

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub number: String,
    pub owner: String,
    pub description: String,
    pub released: bool,
    tasks: Vec<Task>,
}

#[derive(Serialize, Deserialize)]
struct Task {
    number: String,
    owner: String,
    entries: Vec<Entry>,
}

/// A whole object, such as `CLAS` `ZCL_A`.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub kind: String,
    pub name: String,
}

impl Request {
    pub fn holds(&self, entry: &Entry) -> bool {
        self.tasks.iter().any(|task| task.entries.contains(entry))
    }

    pub fn involves(&self, user: &str) -> bool {
        self.tasks.iter().any(|task| task.owner == user)
    }

    pub fn is_open_to(&self, user: &str) -> bool {
        !self.released && self.involves(user)
    }
}

impl Repository {
    pub fn requests(&self) -> &[Request] {
        &self.requests
    }

    /// The request of this number, or the one that has a task of this number.
    pub fn request(&self, number: &str) -> Option<&Request> {
        let has_task = |request: &Request| request.tasks.iter().any(|task| task.number == number);
        self.requests.iter().find(|request| request.number == number || has_task(request))
    }

    pub fn request_holding(&self, entry: &Entry) -> Option<&Request> {
        self.requests.iter().find(|request| !request.released && request.holds(entry))
    }

    pub(super) fn open_first_requests(&mut self) {
        if self.requests.is_empty() {
            self.open_request(WATCHER.user, "Fixes for short dumps");
            self.open_request(COLLEAGUE.user, "Work on the Orders app");
        }
    }

    /// Returns its number. It is stored with the first change that is recorded.
    pub fn open_request(&mut self, owner: &str, description: &str) -> String {
        let (number, owner) = (self.free_number(0), owner.to_owned());
        let tasks = vec![Task { number: self.free_number(1), owner: owner.clone(), entries: Vec::new() }];
        let description = description.to_owned();
        self.requests.push(Request { number: number.clone(), owner, description, released: false, tasks });
        number
    }

    pub fn record(&mut self, number: &str, entry: Entry, user: &str) -> Result<(), Error> {
        let free = self.free_number(0);
        if let Some(request) = self.requests.iter_mut().find(|request| request.number == number) {
            match request.tasks.iter_mut().find(|task| task.owner == user) {
                Some(task) if task.entries.contains(&entry) => {}
                Some(task) => task.entries.push(entry),
                None => request.tasks.push(Task { number: free, owner: user.to_owned(), entries: vec![entry] }),
            }
        }
        self.store()
    }

    pub fn release(&mut self, number: &str) -> Result<(), Error> {
        self.requests.iter_mut().filter(|request| request.number == number).for_each(|found| found.released = true);
        self.store()
    }

    /// Requests and tasks share one range of numbers.
    fn free_number(&self, skipped: usize) -> String {
        let taken: usize = self.requests.iter().map(|request| 1 + request.tasks.len()).sum();
        format!("{SYSTEM_ID}K{}", FIRST_NUMBER + taken + skipped)
    }
}
