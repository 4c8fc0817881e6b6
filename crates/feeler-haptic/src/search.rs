//! The slow side of the two-rate loop: the global search, and how it hands its contacts over.

use crate::HapticError;
use crate::thresholds::{IDLE, ROOM};
use feeler_contact::{Contact, Pose, Tracker};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::thread::{self, JoinHandle};

/// Both sides only ever try these locks. So nobody sleeps on one, and letting go of it needs no system call.
#[derive(Debug)]
pub(crate) struct Exchange {
    /// A pose that is not yet searched, and its step.
    pub asked: Mutex<Option<(Pose, u64)>>,
    pub found: Mutex<Found>,
}

#[derive(Debug)]
pub(crate) struct Found {
    pub contacts: Vec<Contact>,
    /// The pose and the step that they are for, until the servo has taken them.
    pub fresh: Option<(Pose, u64)>,
}

impl Exchange {
    pub fn new() -> Self {
        Self { asked: Mutex::new(None), found: Mutex::new(Found { contacts: Vec::with_capacity(ROOM), fresh: None }) }
    }
}

/// The servo holds a lock only to swap what is in it.
fn spin<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    loop {
        match mutex.try_lock() {
            Ok(guard) => return guard,
            Err(TryLockError::Poisoned(poisoned)) => return poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => thread::yield_now(),
        }
    }
}

/// Finds every contact for a [`Servo`](crate::Servo), as often as it can. It keeps to its own thread, and leaves the
/// other cores to the servo.
#[derive(Debug)]
pub struct Search {
    tracker: Tracker,
    exchange: Arc<Exchange>,
    step: u64,
    /// The gap at which the springs start to push.
    cutoff: f64,
}

impl Search {
    pub(crate) fn new(tracker: Tracker, exchange: Arc<Exchange>, cutoff: f64) -> Self {
        Self { tracker, exchange, step: 0, cutoff }
    }

    /// Searches at the servo's latest pose, and says whether there was a new one.
    pub fn step(&mut self) -> Result<bool, HapticError> {
        let Some((pose, step)) = spin(&self.exchange.asked).take() else { return Ok(false) };
        self.step = step;
        self.step_at(pose).map(|()| true)
    }

    /// Searches at a given pose: the one that the servo will start in, or one that the hand is about to jump to.
    pub fn step_at(&mut self, pose: Pose) -> Result<(), HapticError> {
        let contacts = self.tracker.contacts(Pose::IDENTITY, pose)?;
        let mut found = spin(&self.exchange.found);
        found.contacts.clear();
        found.contacts.extend_from_slice(contacts);
        found.fresh = Some((pose, self.step));
        let pushing = contacts.partition_point(|contact| contact.gap < self.cutoff);
        if pushing > ROOM { Err(HapticError::TooManyContacts { found: pushing, room: ROOM }) } else { Ok(()) }
    }

    /// Keeps stepping on a new thread. It carries on after an error, since the next pose may be easier.
    pub fn spawn(mut self) -> Result<SearchThread, HapticError> {
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = stop.clone();
        let run = move || {
            let (mut searches, mut failure) = (0, None);
            while !stopped.load(Ordering::Relaxed) {
                match self.step() {
                    Ok(true) => searches += 1,
                    Ok(false) => thread::sleep(IDLE),
                    Err(error) => failure = failure.or(Some(error)),
                }
            }
            failure.map_or(Ok(searches), Err)
        };
        let thread = thread::Builder::new().name("feeler-search".into()).spawn(run).map_err(HapticError::Thread)?;
        Ok(SearchThread { stop, thread: Some(thread) })
    }
}

/// A running [`Search`]. Dropping it stops the thread.
#[derive(Debug)]
#[must_use]
pub struct SearchThread {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<u64, HapticError>>>,
}

impl SearchThread {
    /// Waits for the search in progress, and gives the number of searches or the first error.
    pub fn stop(mut self) -> Result<u64, HapticError> {
        self.stop.store(true, Ordering::Relaxed);
        let join = |thread: JoinHandle<_>| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        self.thread.take().map_or(Ok(0), join)
    }
}

impl Drop for SearchThread {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        drop(self.thread.take().map(JoinHandle::join));
    }
}
