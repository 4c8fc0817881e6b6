//! What can go wrong.

use crate::thresholds::LARGEST;
use feeler_contact::QueryError;

/// Why something cannot be set up or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HapticError {
    /// An option or an argument is out of its range.
    #[error("{option} is {value}, but must be {expected}")]
    BadOption {
        /// Which one.
        option: &'static str,
        /// Its value.
        value: f64,
        /// What it may be.
        expected: &'static str,
    },
    /// A recorder's first pose already violates its clearance.
    #[error("the path would start {distance} away, which is within the clearance of {clearance}")]
    StartTooClose {
        /// The distance at that pose.
        distance: f64,
        /// The clearance.
        clearance: f64,
    },
    /// More contacts push at once than a servo has room for. It follows the nearest.
    #[error(
        "{found} contacts push at once, but a servo follows only the nearest {room}; lessen the angle or the cut-off"
    )]
    TooManyContacts {
        /// How many push.
        found: usize,
        /// How many are followed.
        room: usize,
    },
    /// A query has no answer.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// The thread of a search could not be started.
    #[error("cannot start the search thread: {0}")]
    Thread(#[source] std::io::Error),
}

pub(crate) fn positive(option: &'static str, value: f64) -> Result<f64, HapticError> {
    let valid = value > 0.0 && value <= LARGEST;
    valid.then_some(value).ok_or(HapticError::BadOption { option, value, expected: "a finite number above zero" })
}

pub(crate) fn not_negative(option: &'static str, value: f64) -> Result<f64, HapticError> {
    let expected = "a finite number that is not negative";
    (0.0..=LARGEST).contains(&value).then_some(value).ok_or(HapticError::BadOption { option, value, expected })
}
