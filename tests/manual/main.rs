//! What the docs promise, held to today's crates by the compiler. `build.rs` tells how an example is read.

#![allow(
    unused,
    irrefutable_let_patterns,
    non_local_definitions,
    clippy::all,
    reason = "these are fragments, and generated"
)]

/// Stands for any value that an example takes as given.
fn given<T>() -> T {
    unreachable!("an example that is given a value is not run")
}

/// The Rust examples of the README, of `docs/` and of the crates' READMEs.
mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}

/// Those of the last release, with the examples of its rustdoc.
mod released {
    include!(concat!(env!("OUT_DIR"), "/released.rs"));
}

/// A use of each public item of that release.
mod api {
    include!("released/api.rs");
}

/// The architecture page names a file by its crate and its path below `src/`.
#[test]
fn the_files_that_the_architecture_names_exist() {
    let spans = include_str!("../../docs/architecture.md").split('`');
    let files = spans.filter(|span| span.starts_with("feeler") && span.ends_with(".rs") && !span.contains("/src/"));
    let files: Vec<_> = files.map(|file| format!("../../crates/{}", file.replacen('/', "/src/", 1))).collect();
    let missing: Vec<_> = files.iter().filter(|file| !std::path::Path::new(file).exists()).collect();
    assert!(files.len() > 20 && missing.is_empty(), "{missing:?} of {} files", files.len());
}
