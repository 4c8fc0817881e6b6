//! Where the work runs: without the GIL, on threads that are alive in this process, and never unwinding into Python.

use crate::errors::{internal_error, value_error};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How often a waiting call looks for Ctrl-C. It is too short to notice, and takes the GIL too seldom to cost anything.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// A fork copies rayon's global pool without its threads, so work that a child gave to it would wait for ever.
enum Pool {
    Global,
    LostInFork,
    /// It is never dropped: after a further fork, that would signal threads that do not exist.
    Own(&'static ThreadPool),
}

static POOL: Mutex<Pool> = Mutex::new(Pool::Global);

/// A fork holds the GIL too, so a child never inherits this lock while it is taken.
fn lock(_: Python<'_>) -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Python calls this in the child of a fork.
#[pyfunction]
pub fn after_fork(py: Python<'_>) {
    *lock(py) = Pool::LostInFork;
}

/// The pool to use in place of the global one, if any.
fn own_pool(py: Python<'_>) -> PyResult<Option<&'static ThreadPool>> {
    let mut pool = lock(py);
    if matches!(*pool, Pool::LostInFork) {
        *pool = Pool::Own(Box::leak(Box::new(ThreadPoolBuilder::new().build().map_err(value_error)?)));
    }
    Ok(if let Pool::Own(pool) = *pool { Some(pool) } else { None })
}

/// Runs a short job, such as one query, on this thread.
pub fn detached<T: Send>(py: Python<'_>, job: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = own_pool(py)?;
    let run = || match pool {
        Some(pool) => pool.install(job),
        None => job(),
    };
    py.detach(|| catch_unwind(AssertUnwindSafe(run))).map_err(internal_error)
}

/// Tells a job that nobody waits for it any more.
pub type Stop = Arc<AtomicBool>;

/// Runs a long job on the pool, while this thread watches for signals. Ctrl-C raises at once; the job owns all that it
/// reads, so it can run on until it next looks at its [`Stop`].
pub fn interruptible<T: Send + 'static>(py: Python<'_>, job: impl FnOnce(&Stop) -> T + Send + 'static) -> PyResult<T> {
    let (stop, (sender, mut receiver)) = (Stop::default(), sync_channel(1));
    let seen_by_job = stop.clone();
    let run = move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| job(&seen_by_job))));
    match own_pool(py)? {
        Some(pool) => pool.spawn(run),
        // The global pool panics if it cannot start its threads.
        None => catch_unwind(AssertUnwindSafe(|| rayon::spawn(run))).map_err(internal_error)?,
    }

    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(outcome) => return outcome.map_err(internal_error),
            Err(RecvTimeoutError::Disconnected) => return Err(internal_error(Box::new("a job was dropped"))),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
            }
        }
    }
}
