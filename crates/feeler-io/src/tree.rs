//! Unfolds an assembly, whose nodes may be used many times, into placed bodies with unique paths.
//!
//! A few nested nodes can stand for billions of instances, so they are counted before any is made.

use std::collections::{HashMap, HashSet};

/// Levels of sub-assemblies.
pub const MAX_DEPTH: usize = 128;
/// Placed bodies.
pub const MAX_INSTANCES: u64 = 2_000_000;
/// Characters kept of one name.
pub const MAX_NAME_CHARS: usize = 200;
/// Bytes in the paths of all instances together.
const MAX_PATH_BYTES: u64 = 1 << 30;

/// What takes a part into the frame of its assembly.
pub trait Placement: Copy {
    /// Leaves it where it is.
    const IDENTITY: Self;

    /// This after `first`.
    fn after(&self, first: &Self) -> Self;
}

/// What a link places, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// One of the caller's bodies.
    Body(usize),
    /// Another node.
    Node(usize),
}

/// One use of a body or a node.
#[derive(Clone, Debug)]
pub struct Link<P> {
    /// What is used.
    pub target: Target,
    /// The name of the use. If it is empty, the target's name stands for it.
    pub label: String,
    /// Where it stands.
    pub placement: P,
}

impl<P: Placement> Link<P> {
    /// A use without a name of its own, which moves nothing.
    pub fn to(target: Target) -> Self {
        Self { target, label: String::new(), placement: P::IDENTITY }
    }
}

/// A part or a sub-assembly.
#[derive(Clone, Debug)]
pub struct Node<P> {
    /// It may be empty.
    pub name: String,
    /// What it holds.
    pub links: Vec<Link<P>>,
}

/// A body in its place.
pub struct Placed<'a, P> {
    /// Its index.
    pub body: usize,
    /// No other has the same.
    pub path: &'a str,
    /// The name of the nearest node above it that has one.
    pub name: &'a str,
    /// What takes it into the frame of the roots.
    pub placement: P,
}

/// Why an assembly is not unfolded.
#[derive(Debug)]
pub struct Excess {
    /// Where that showed, unless it was in the sum of the roots.
    pub node: Option<usize>,
    /// The limit that it is beyond.
    pub cause: String,
}

/// An assembly that is known to be within the limits.
pub struct Tree<P> {
    nodes: Vec<Node<P>>,
    states: Vec<State>,
    roots: Vec<Link<P>>,
}

/// What a node unfolds to.
#[derive(Clone, Copy, Default)]
struct Size {
    instances: u64,
    path_bytes: u64,
    depth: usize,
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    Open,
    Measured(Size),
}

/// A name from a file as one trimmed line of bounded length, without characters that control a terminal.
pub fn clean_name(name: &str) -> String {
    let controls = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let line: String = name.chars().map(|c| if controls(c) { ' ' } else { c }).take(MAX_NAME_CHARS).collect();
    line.trim().to_owned()
}

impl<P: Placement> Tree<P> {
    /// Checks the limits. Every node is checked, since no root leads to a cycle that stands alone.
    ///
    /// # Panics
    /// If a link leads to a node that does not exist.
    pub fn new(nodes: Vec<Node<P>>, mut roots: Vec<Link<P>>) -> Result<Self, Excess> {
        let mut tree = Self { states: vec![State::Unseen; nodes.len()], nodes, roots: Vec::new() };
        for node in 0..tree.nodes.len() {
            tree.measure(node, 0)?;
        }
        check(tree.name_links(&mut roots, 0)?, None)?;
        Ok(Self { roots, ..tree })
    }

    /// Visits each placed body, in the order of the links and depth first.
    pub fn visit<E>(&self, mut visit: impl FnMut(Placed<P>) -> Result<(), E>) -> Result<(), E> {
        self.walk(&self.roots, P::IDENTITY, "", &mut String::new(), &mut visit)
    }

    fn measure(&mut self, node: usize, level: usize) -> Result<Size, Excess> {
        match self.states[node] {
            State::Measured(size) => return Ok(size),
            State::Open => return Err(Excess { node: Some(node), cause: "the assembly contains itself".into() }),
            State::Unseen => check(Size { depth: level, ..Size::default() }, Some(node))?,
        }
        self.states[node] = State::Open;
        let mut links = std::mem::take(&mut self.nodes[node].links);
        let size = self.name_links(&mut links, level + 1)?;
        check(size, Some(node))?;
        (self.nodes[node].links, self.states[node]) = (links, State::Measured(size));
        Ok(size)
    }

    /// Drops the links that lead to no body, and gives each of the rest its step of a path.
    fn name_links(&mut self, links: &mut Vec<Link<P>>, level: usize) -> Result<Size, Excess> {
        let mut sizes = Vec::with_capacity(links.len());
        for link in links.iter() {
            sizes.push(match link.target {
                Target::Body(_) => Size { instances: 1, ..Size::default() },
                Target::Node(child) => {
                    self.measure(child, level).map(|size| Size { depth: size.depth + level.min(1), ..size })?
                }
            });
        }
        let mut filled = sizes.iter().map(|size| size.instances > 0);
        links.retain(|_| filled.next() == Some(true));
        sizes.retain(|size| size.instances > 0);

        for link in links.iter_mut() {
            let name = match link.target {
                _ if !link.label.is_empty() => &link.label,
                Target::Node(child) if !self.nodes[child].name.is_empty() => &self.nodes[child].name,
                Target::Node(_) => "part",
                Target::Body(_) => "body",
            };
            link.label = name.replace('/', "_");
        }
        match links.as_mut_slice() {
            // A part of one body needs no step for that.
            [only @ Link { target: Target::Body(_), .. }] if level > 0 => only.label.clear(),
            _ => number_repeats(links, |link| &mut link.label),
        }

        Ok(links.iter().zip(sizes).fold(Size::default(), |sum, (link, size)| Size {
            instances: sum.instances + size.instances,
            path_bytes: sum.path_bytes + size.path_bytes + size.instances * (link.label.len() as u64 + 1),
            depth: sum.depth.max(size.depth),
        }))
    }

    fn walk<E>(
        &self,
        links: &[Link<P>],
        outer: P,
        name: &str,
        path: &mut String,
        visit: &mut impl FnMut(Placed<P>) -> Result<(), E>,
    ) -> Result<(), E> {
        let length = path.len();
        for link in links {
            if length > 0 && !link.label.is_empty() {
                path.push('/');
            }
            path.push_str(&link.label);
            let placement = outer.after(&link.placement);
            match link.target {
                Target::Body(body) => visit(Placed { body, path, name, placement })?,
                Target::Node(node) => {
                    let node = &self.nodes[node];
                    let name = if node.name.is_empty() { name } else { &node.name };
                    self.walk(&node.links, placement, name, path, visit)?;
                }
            }
            path.truncate(length);
        }
        Ok(())
    }
}

fn check(size: Size, node: Option<usize>) -> Result<(), Excess> {
    let cause = if size.depth > MAX_DEPTH {
        format!("assemblies nest more than {MAX_DEPTH} deep")
    } else if size.instances > MAX_INSTANCES {
        format!("the assembly has more than {MAX_INSTANCES} instances")
    } else if size.path_bytes > MAX_PATH_BYTES {
        format!("the paths of the assembly's instances take more than {} GiB", MAX_PATH_BYTES >> 30)
    } else {
        return Ok(());
    };
    Err(Excess { node, cause })
}

/// Turns `bolt`, `bolt` into `bolt:1`, `bolt:2`, passing over numbers that would give a label that exists.
pub fn number_repeats<T>(items: &mut [T], label: impl Fn(&mut T) -> &mut String) {
    let mut taken = HashSet::new();
    let mut repeated: HashMap<String, usize> = HashMap::new();
    for own in items.iter_mut().map(&label).filter(|own| !taken.insert(String::clone(own))) {
        repeated.insert(own.clone(), 0);
    }
    for own in items.iter_mut().map(&label) {
        if let Some(count) = repeated.get_mut(own) {
            *own = loop {
                *count += 1;
                let numbered = format!("{own}:{count}");
                if !taken.contains(&numbered) {
                    break numbered;
                }
            };
        }
    }
}
