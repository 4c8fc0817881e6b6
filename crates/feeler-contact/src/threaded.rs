//! The part of a boundary that follows one screw.

use feeler_bvh::Tree;
use feeler_lmd::screw::Thread;

/// What a leaf is to a thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadRole {
    /// It is in one of the tracks that follow the screw.
    Strand = 1,
    /// It is a face of revolution that the thread has taken, or a cut across one.
    Sleeve = 2,
    /// It is no part of it.
    Other = 4,
}

/// A [`Thread`], with the nodes of its body's hierarchy that it speaks for.
#[derive(Debug)]
pub struct Threaded {
    pub(crate) thread: Thread,
    /// For each node, the roles of the leaves under it, as bits.
    roles: Vec<u8>,
}

impl Threaded {
    /// From the role of each leaf of the tree.
    pub fn new(thread: Thread, tree: &Tree, leaves: &[ThreadRole]) -> Self {
        // The leaves come first, and every other node after its children.
        let mut roles: Vec<u8> = leaves.iter().map(|&role| role as u8).collect();
        for node in leaves.len() as u32..tree.root().map_or(0, |root| root + 1) {
            roles.push(tree.children(node).iter().fold(0, |all, &child| all | roles[child as usize]));
        }
        Self { thread, roles }
    }

    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        self.thread.memory() + self.roles.len()
    }
}

/// Whether the search between two mated threads covers all pairs of leaves under these nodes. It leaves out pairs of
/// sleeves, which have closed forms. A cut needs no search against it, since no loop goes all round a thread.
#[inline]
pub(crate) fn is_covered(threads: &[&Threaded; 2], nodes: [u32; 2]) -> bool {
    let [a, b] = [0, 1].map(|k| threads[k].roles[nodes[k] as usize]);
    (a | b) & ThreadRole::Other as u8 == 0 && a & b & ThreadRole::Sleeve as u8 == 0
}
