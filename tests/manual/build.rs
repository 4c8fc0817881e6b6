//! Turns each Rust example in the Markdown files into a function, named after its file and line.
//!
//! - An example may use `?`. One without a `use` of its own sees the names of `feeler`.
//! - What it takes from the text around it stands in a comment before it, which readers do not see:
//!   `<!-- let (pose, path): (Pose, Vec<Pose>) = given(); -->`.
//! - One that asserts something runs as a test too, unless it has such a comment or is marked `no_run`.
//! - As in rustdoc, a line that starts with `# ` is code too.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let (root, out) = (Path::new("../.."), PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")));
    let mut pages = vec![root.join("README.md")];
    println!("cargo::rerun-if-changed=../../docs");
    for entry in fs::read_dir(root.join("docs"))? {
        pages.extend(Some(entry?.path()).filter(|page| page.extension().is_some_and(|it| it == "md")));
    }

    // A new crate changes the lock file. A README that is its crate's rustdoc is tested there.
    println!("cargo::rerun-if-changed=../../Cargo.lock");
    for entry in fs::read_dir(root.join("crates"))? {
        let folder = entry?.path();
        let is_rustdoc = fs::read_to_string(folder.join("src/lib.rs")).is_ok_and(|lib| lib.contains("../README.md"));
        pages.extend(Some(folder.join("README.md")).filter(|page| page.exists() && !is_rustdoc));
    }
    pages.sort();

    fs::write(out.join("manual.rs"), pages.iter().map(|page| examples(page)).collect::<io::Result<String>>()?)?;
    fs::write(out.join("released.rs"), examples(Path::new("released/examples.md"))?)
}

fn examples(page: &Path) -> io::Result<String> {
    println!("cargo::rerun-if-changed={}", page.display());
    let name = page.to_string_lossy().to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let (text, mut functions) = (fs::read_to_string(page)?, String::new());
    let (mut lines, mut before) = (text.lines().map(str::trim).zip(1..), "");
    while let Some((line, number)) = lines.next() {
        let Some(marks) = line.strip_prefix("```rust") else {
            before = if line.is_empty() { before } else { line };
            continue;
        };
        let given = before.strip_prefix("<!--").and_then(|comment| comment.strip_suffix("-->"));
        let code = lines.by_ref().map(|(line, _)| line).take_while(|&line| line != "```");
        let code: Vec<_> =
            code.filter(|line| !line.starts_with("# Ok")).map(|line| line.trim_start_matches("# ")).collect();

        let runs = given.is_none() && !marks.contains("no_run") && code.iter().any(|line| line.contains("assert"));
        let names = if code.iter().any(|line| line.starts_with("use ")) { "" } else { "use feeler::*;" };
        writeln!(
            functions,
            "{}fn {}_line_{number}() -> Result<(), Box<dyn std::error::Error>> {{\nuse crate::given; {names}\n{{ {}\n{{\n{}\n}} }}\nOk(())\n}}",
            if runs { "#[test]\n" } else { "" },
            name.trim_start_matches('_'),
            given.unwrap_or_default(),
            code.join("\n"),
        )
        .map_err(io::Error::other)?;
        before = "";
    }
    Ok(functions)
}
