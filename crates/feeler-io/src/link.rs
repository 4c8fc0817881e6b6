//! Finds a file that another one names. A link is only ever followed from the folder of the file that holds it, so it
//! cannot lead to a network.

use std::path::{Path, PathBuf};

/// The relative paths that a link may stand for, the likeliest first, with `/` between their levels.
///
/// Writers store the path on their own machine, or a URL. Of those only the name of the file is used.
pub fn candidates(link: &str) -> Vec<String> {
    let link = link.trim().replace('\\', "/");
    let is_relative = !link.starts_with('/') && !link.contains(':');
    let name = link.rsplit(['/', ':']).next().unwrap_or_default();
    let mut found: Vec<String> = is_relative.then(|| link.clone()).into_iter().chain([name.to_owned()]).collect();
    found.dedup();
    found.retain(|path| !path.is_empty());
    found
}

/// The ordinary file that a link leads to. Where no name matches exactly, one may match but for its letter case, as it
/// did on the Windows machine that wrote it.
pub fn find(folder: &Path, link: &str) -> Option<PathBuf> {
    let folder = if folder == Path::new("") { Path::new(".") } else { folder };
    let step = |folder: PathBuf, name: &str| {
        if folder.join(name).exists() {
            return Some(folder.join(name));
        }
        let (wanted, entries) = (name.to_lowercase(), folder.read_dir().ok()?.flatten());
        let mut alike = entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted);
        alike.next().filter(|_| alike.next().is_none()).map(|entry| entry.path())
    };
    let follow = |path: &String| path.split('/').try_fold(folder.to_owned(), step).filter(|found| found.is_file());
    candidates(link).iter().find_map(follow)
}

#[cfg(test)]
mod tests {
    use super::candidates;

    #[test]
    fn only_relative_paths_come_of_a_link() {
        assert_eq!(candidates("parts\\bolt.stp"), ["parts/bolt.stp", "bolt.stp"]);
        for link in ["bolt.stp", "C:\\work\\bolt.stp", "C:bolt.stp", "/work/bolt.stp", "\\\\vault\\cad\\bolt.stp"] {
            assert_eq!(candidates(link), ["bolt.stp"]);
        }
        assert_eq!(candidates("https://vault.invalid/bolt.stp"), ["bolt.stp"]);
    }
}
