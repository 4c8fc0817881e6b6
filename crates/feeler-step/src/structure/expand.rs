//! Unfolds the graph into placed bodies with unique paths, once it is known to be within the limits.

use super::{Graph, Link, Target};
use crate::error::{ErrorKind, Result, StepError};
use crate::geometry::Similarity;
use crate::limits::{MAX_ASSEMBLY_DEPTH, MAX_INSTANCES, MAX_PATH_BYTES};
use std::collections::{HashMap, HashSet};

/// A body in its place.
pub(crate) struct Placed<'p> {
    pub body: usize,
    pub path: &'p str,
    /// The name of the product that holds it.
    pub product: &'p str,
    pub placement: Similarity,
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

/// Visits each placed body, in the order of the file and depth first.
pub(crate) fn expand(graph: &mut Graph, mut visit: impl FnMut(Placed) -> Result<()>) -> Result<()> {
    let mut states = vec![State::Unseen; graph.nodes.len()];
    let mut is_root = vec![true; graph.nodes.len()];
    for link in graph.nodes.iter().flat_map(|node| &node.links) {
        if let Target::Node(child) = link.target {
            is_root[child] = false;
        }
    }
    for (node, is_root) in is_root.iter().enumerate() {
        measure(graph, &mut states, node, 0)?;
        if !is_root && graph.nodes[node].links.is_empty() {
            graph.notes.add("a component has no faces in this file", graph.nodes[node].entity);
        }
    }
    let root = |node: usize| Link { target: Target::Node(node), label: String::new(), placement: Similarity::IDENTITY };
    let mut roots: Vec<Link> = (0..graph.nodes.len()).filter(|&node| is_root[node]).map(root).collect();
    let size = name_links(graph, &mut states, &mut roots, 0)?;
    check(size).map_err(|cause| StepError::new(ErrorKind::Limit, cause))?;
    walk(graph, &roots, Similarity::IDENTITY, "", &mut String::new(), &mut visit)
}

fn check(size: Size) -> std::result::Result<(), String> {
    if size.instances > MAX_INSTANCES {
        Err(format!("the assembly has more than {MAX_INSTANCES} instances"))
    } else if size.path_bytes > MAX_PATH_BYTES {
        Err(format!("the paths of the assembly's instances take more than {} GiB", MAX_PATH_BYTES >> 30))
    } else {
        Ok(())
    }
}

fn measure(graph: &mut Graph, states: &mut [State], node: usize, level: usize) -> Result<Size> {
    let entity = graph.nodes[node].entity;
    let too_deep = || entity.error(ErrorKind::Limit, format!("assemblies nest more than {MAX_ASSEMBLY_DEPTH} deep"));
    match states[node] {
        State::Measured(size) => return Ok(size),
        State::Open => return Err(entity.error(ErrorKind::Limit, "the assembly contains itself")),
        State::Unseen if level > MAX_ASSEMBLY_DEPTH => return Err(too_deep()),
        State::Unseen => states[node] = State::Open,
    }
    let mut links = std::mem::take(&mut graph.nodes[node].links);
    let size = name_links(graph, states, &mut links, level + 1)?;
    if size.depth > MAX_ASSEMBLY_DEPTH {
        return Err(too_deep());
    }
    check(size).map_err(|cause| entity.error(ErrorKind::Limit, cause))?;
    (graph.nodes[node].links, states[node]) = (links, State::Measured(size));
    Ok(size)
}

/// Drops the links that lead to no body, and gives each of the rest its step of a path.
fn name_links(graph: &mut Graph, states: &mut [State], links: &mut Vec<Link>, level: usize) -> Result<Size> {
    let mut sizes = Vec::with_capacity(links.len());
    for link in links.iter() {
        sizes.push(match link.target {
            Target::Body(_) => Size { instances: 1, ..Size::default() },
            Target::Node(child) => {
                measure(graph, states, child, level).map(|size| Size { depth: size.depth + 1, ..size })?
            }
        });
    }
    let mut filled = sizes.iter().map(|size| size.instances > 0);
    links.retain(|_| filled.next() == Some(true));
    sizes.retain(|size| size.instances > 0);
    for link in links.iter_mut() {
        let name = match link.target {
            _ if !link.label.is_empty() => &link.label,
            Target::Node(child) if !graph.nodes[child].name.is_empty() => &graph.nodes[child].name,
            Target::Node(_) => "part",
            Target::Body(_) => "body",
        };
        link.label = name.replace('/', "_");
    }
    match links.as_mut_slice() {
        // A part of one body needs no step for that.
        [only @ Link { target: Target::Body(_), .. }] => only.label.clear(),
        _ => number_repeats(links),
    }
    Ok(links.iter().zip(sizes).fold(Size::default(), |sum, (link, size)| Size {
        instances: sum.instances + size.instances,
        path_bytes: sum.path_bytes + size.path_bytes + size.instances * (link.label.len() as u64 + 1),
        depth: sum.depth.max(size.depth),
    }))
}

/// Turns `bolt`, `bolt` into `bolt:1`, `bolt:2`, passing over numbers that would give a label that exists.
fn number_repeats(links: &mut [Link]) {
    let mut taken = HashSet::new();
    let mut repeated: HashMap<String, usize> = HashMap::new();
    for link in links.iter().filter(|link| !taken.insert(link.label.clone())) {
        repeated.insert(link.label.clone(), 0);
    }
    for link in links {
        if let Some(count) = repeated.get_mut(&link.label) {
            link.label = loop {
                *count += 1;
                let numbered = format!("{}:{count}", link.label);
                if !taken.contains(&numbered) {
                    break numbered;
                }
            };
        }
    }
}

fn walk(
    graph: &Graph,
    links: &[Link],
    outer: Similarity,
    product: &str,
    path: &mut String,
    visit: &mut impl FnMut(Placed) -> Result<()>,
) -> Result<()> {
    let length = path.len();
    for link in links {
        if length > 0 && !link.label.is_empty() {
            path.push('/');
        }
        path.push_str(&link.label);
        let placement = outer.after(&link.placement);
        match link.target {
            Target::Body(body) => visit(Placed { body, path, product, placement })?,
            Target::Node(node) => {
                let node = &graph.nodes[node];
                walk(
                    graph,
                    &node.links,
                    placement,
                    if node.name.is_empty() { product } else { &node.name },
                    path,
                    visit,
                )?;
            }
        }
        path.truncate(length);
    }
    Ok(())
}
