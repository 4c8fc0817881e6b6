//! Picks the parts of an assembly by their path.

/// How many paths an error offers.
const EXAMPLES: usize = 4;

/// Why a path selects nothing in an assembly.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SelectError {
    /// No part or sub-assembly has the path.
    #[error("no part has the path {path:?}; some that exist are {examples:?}")]
    #[non_exhaustive]
    NotFound {
        /// The path that was asked for.
        path: String,
        /// A few paths that exist, the likeliest first.
        examples: Vec<String>,
    },
    /// The path leaves out its first steps, and what is left fits in several places.
    #[error("the path {path:?} fits several parts, such as {examples:?}")]
    #[non_exhaustive]
    Ambiguous {
        /// The path that was asked for.
        path: String,
        /// A few of the paths that it fits.
        examples: Vec<String>,
    },
}

/// The parts at or under a path. Its first steps may be left out where the rest fits in one place only.
pub fn select<T: Clone>(parts: &[T], path_of: impl Fn(&T) -> &str, path: &str) -> Result<Vec<T>, SelectError> {
    let wanted = path.trim_matches('/');
    let examples = |paths: Vec<&str>| paths.into_iter().take(EXAMPLES).map(str::to_owned).collect();

    // The length of the start of a part's path that ends with the wanted steps.
    let fit = |own: &str, anywhere: bool| {
        let mut starts = [0].into_iter().chain(own.match_indices('/').map(|(at, _)| at + 1).filter(|_| anywhere));
        let ends_step = |rest: &str| rest.is_empty() || rest.starts_with('/');
        starts.find(|&start| own[start..].strip_prefix(wanted).is_some_and(ends_step)).map(|start| start + wanted.len())
    };
    for anywhere in [false, true] {
        let (found, mut places): (Vec<&T>, Vec<&str>) =
            parts.iter().filter_map(|part| Some((part, &path_of(part)[..fit(path_of(part), anywhere)?]))).unzip();
        places.dedup();
        match places.len() {
            0 => {}
            1 => return Ok(found.into_iter().cloned().collect()),
            _ => return Err(SelectError::Ambiguous { path: path.to_owned(), examples: examples(places) }),
        }
    }

    let last_step = wanted.rsplit('/').next().unwrap_or_default().to_lowercase();
    let (alike, others): (Vec<&str>, Vec<&str>) =
        parts.iter().map(&path_of).partition(|own| own.to_lowercase().contains(&last_step));
    let examples = examples(if alike.is_empty() { others } else { alike });
    Err(SelectError::NotFound { path: path.to_owned(), examples })
}
