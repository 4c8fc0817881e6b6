//! Patterns of paths. A pattern is anchored at the end of a path, so that `nut*` cannot take in all of a sub-assembly
//! called `nut and bolt`, and hide its clashes.

pub(crate) fn matches(pattern: &str, path: &str) -> bool {
    let anchored = pattern.strip_prefix('/');
    let any_start = anchored.is_none().then_some("**");
    let levels: Vec<_> = any_start.into_iter().chain(anchored.unwrap_or(pattern).split('/')).collect();
    let names: Vec<_> = path.split('/').collect();
    wildcard(&levels, &names, "**", |level, name| {
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let unnumbered = name.rsplit_once(':').filter(|(_, number)| is_number(number)).map(|(bare, _)| bare);
        [name].into_iter().chain(unnumbered).any(|name| matches_name(level, name))
    })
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
