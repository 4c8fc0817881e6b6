//! The exit status.

/// The status of a command that ended with an error.
pub const BAD_INPUT: u8 = 2;

/// How a command ended. Of two, the later one counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    /// A clash, a gap under the limit, or a crossing.
    Found,
    /// The verifier objects to an answer. The command has said why.
    Uncertified,
    Incomplete,
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Found => 1,
            Self::Uncertified | Self::Incomplete => 3,
        }
    }

    /// The same, or worse if the verifier objects.
    pub fn unless_objected(self, objects: bool) -> Self {
        if objects { self.max(Self::Uncertified) } else { self }
    }

    pub fn of(found: bool, complete: bool) -> Self {
        match (found, complete) {
            (_, false) => Self::Incomplete,
            (true, _) => Self::Found,
            _ => Self::Done,
        }
    }
}
