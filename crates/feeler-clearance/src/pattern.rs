//! Patterns of paths. A pattern is anchored at the end of a path, so that `nut*` cannot take in all of a sub-assembly
//! called `nut and bolt`, and hide its clashes.

pub(crate) fn matches(pattern: &str, path: &str) -> bool {
    let anchored = pattern.strip_prefix('/');
    let any_start = anchored.is_none().then_some("**");
    let levels: Vec<_> = any_start.into_iter().chain(anchored.unwrap_or(pattern).split('/')).collect();
    let names: Vec<_> = path.split('/').collect();
    wildcard(&levels, &names, "**", |level, name| matches_name(level, name) || matches_name(level, unnumbered(name)))
}

/// One level of a path without the number that tells copies apart: `bolt` for `bolt:3`.
fn unnumbered(name: &str) -> &str {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once(':').filter(|(_, number)| is_number(number)).map_or(name, |(bare, _)| bare)
}

/// A path with every level so. It stays the same when an assembly is written in another order.
pub(super) fn without_numbers(path: &str) -> String {
    path.split('/').map(unnumbered).collect::<Vec<_>>().join("/")
}

/// The levels of the smallest assembly that holds all these parts.
pub(super) fn common_levels<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let parents = paths.map(|path| path.rsplit_once('/').map_or(Vec::new(), |(parent, _)| parent.split('/').collect()));
    let shared = |mut common: Vec<&'a str>, levels: Vec<&'a str>| {
        common.truncate(common.iter().zip(levels).take_while(|(a, b)| *a == b).count());
        common
    };
    parents.reduce(shared).unwrap_or_default()
}

fn matches_name(pattern: &str, name: &str) -> bool {
    let [pattern, name] = [pattern, name].map(|text| text.chars().collect::<Vec<_>>());
    wildcard(&pattern, &name, '*', |wanted, found| wanted == '?' || wanted == found)
}

/// Whether the items fit the pattern, in which `any` stands for any run of them. Only the latest `any` is ever tried
/// again, so the time is at most the product of the lengths.
fn wildcard<T: Copy + PartialEq>(pattern: &[T], items: &[T], any: T, fits: impl Fn(T, T) -> bool) -> bool {
    let (mut place, mut item, mut retry) = (0, 0, None);
    while item < items.len() {
        match (pattern.get(place), retry) {
            (Some(&wanted), _) if wanted == any => (place, retry) = (place + 1, Some((place + 1, item))),
            (Some(&wanted), _) if fits(wanted, items[item]) => (place, item) = (place + 1, item + 1),
            (_, Some((after, taken))) => (place, item, retry) = (after, taken + 1, Some((after, taken + 1))),
            (_, None) => return false,
        }
    }
    pattern[place..].iter().all(|&wanted| wanted == any)
}
