//! The exit status.

/// The status of a command that ended with an error.
pub const BAD_INPUT: u8 = 2;

/// How a command ended. Of two, the later one counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// A clash, a gap under the limit, or a crossing.
    Found = 1,
    Incomplete = 3,
}

impl Status {
    pub fn of(found: bool, complete: bool) -> Self {
        match (found, complete) {
            (_, false) => Self::Incomplete,
            (true, _) => Self::Found,
            _ => Self::Done,
        }
    }
}
