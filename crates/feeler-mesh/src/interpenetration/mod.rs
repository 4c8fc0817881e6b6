//! How two meshes pass through each other (Rodriguez 4.2.2.3 and 4.2.2.4): contours, enclosed triangles and volume.
//!
//! The second mesh is nudged (see `exact`), so every crossing pair of triangles meets in one segment, each end of which
//! is an edge of one through the other. Ends are named by that edge and triangle, so segments join without a tolerance.

mod contours;
mod tangled;
mod volume;

use crate::Mesh;
use crate::exact::pierce;
use crate::mesh::Placed;
use crate::nearest::NEXT;
use crate::thresholds::{BALANCED_PUSH, ROUND_OFF};
use crate::tree::{Focus, PairSearch};
use feeler_geom::{DVec3, Pose};

/// How two meshes pass through each other. Points and directions are in the world frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Interpenetration {
    crossings: Vec<[usize; 2]>,
    contours: Vec<Contour>,
    inside: [Vec<usize>; 2],
    volume: f64,
    centroid: Option<DVec3>,
    direction: Option<DVec3>,
}

/// A line along which two surfaces cross.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contour {
    /// Its points in order. It runs along A's normal crossed with B's, and a loop does not repeat its first point.
    pub points: Vec<DVec3>,
    /// Whether it is a loop, as it always is between closed meshes.
    pub closed: bool,
}

impl Interpenetration {
    /// The pairs of a triangle of A and one of B that cross, in rising order.
    pub fn crossings(&self) -> &[[usize; 2]] {
        &self.crossings
    }

    /// The lines along which the surfaces cross.
    pub fn contours(&self) -> &[Contour] {
        &self.contours
    }

    /// The triangles of A that lie wholly inside B, in rising order. Those partly inside are among the crossings.
    pub fn a_inside_b(&self) -> &[usize] {
        &self.inside[0]
    }

    /// The triangles of B that lie wholly inside A, in rising order.
    pub fn b_inside_a(&self) -> &[usize] {
        &self.inside[1]
    }

    /// The volume that the closed parts of A share with those of B. Where parts of one mesh overlap, it counts once.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// The centroid of the shared volume, if there is any.
    pub fn centroid(&self) -> Option<DVec3> {
        self.centroid
    }

    /// The unit direction in which moving B reduces the shared volume fastest. There is none without a volume, or where
    /// no small move changes it, as when one body lies wholly inside the other.
    pub fn direction(&self) -> Option<DVec3> {
        self.direction
    }
}

/// An edge of one mesh through a triangle of the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Joint {
    /// Whose edge it is: 0 for A.
    mesh: usize,
    /// The lower vertex first.
    edge: [u32; 2],
    triangle: u32,
}

#[derive(Clone, Copy)]
struct End {
    joint: Joint,
    point: DVec3,
    /// Which side of the segment's own triangle the edge is.
    side: usize,
}

/// Where two triangles cross. It runs with the inside of B on its left, as seen on A from outside.
#[derive(Clone, Copy)]
struct Segment {
    triangles: [u32; 2],
    ends: [End; 2],
}

/// The crossing of the meshes for one nudge of B, in A's frame.
struct Cut<'a> {
    meshes: [Placed<'a>; 2],
    /// How each mesh is nudged, as the other sees it.
    nudges: [f64; 2],
    segments: Vec<Segment>,
    /// Whether the nudge decided anything.
    tied: bool,
}

impl<'a> Cut<'a> {
    fn new(a: &'a Mesh, b: &'a Mesh, b_in_a: Pose, nudge: f64) -> Self {
        let meshes = [Placed::new(a, Pose::IDENTITY), Placed::new(b, b_in_a)];
        let mut cut = Self { meshes, nudges: [-nudge, nudge], segments: Vec::new(), tied: false };
        // Placing B rounds its corners, so triangles may cross that the trees hold to be that far apart.
        let round_off = ROUND_OFF * (a.magnitude() + b.magnitude());
        PairSearch::new(&a.tree, &b.tree, b_in_a).run(&mut Focus::within(round_off), &mut |a, b, _| cut.add([a, b]));
        cut.segments.sort_unstable_by_key(|segment| segment.triangles);
        cut
    }

    fn add(&mut self, triangles: [u32; 2]) {
        if (0..2).any(|k| !self.meshes[k].mesh.surface.is_proper(triangles[k])) {
            return;
        }
        let corners = [0, 1].map(|k| self.meshes[k].corners(triangles[k]));
        let mut ends = [None; 2];
        for (mesh, side) in (0..2).flat_map(|mesh| (0..3).map(move |side| (mesh, side))) {
            let vertices = self.meshes[mesh].mesh.surface.triangles[triangles[mesh] as usize];
            // Both triangles of an edge must get the same bits, so it always runs from its lower vertex.
            let rising = vertices[side] < vertices[NEXT[side]];
            let (from, to) = if rising { (side, NEXT[side]) } else { (NEXT[side], side) };
            let [p, q] = [corners[mesh][from], corners[mesh][to]];
            if let Some(hit) = pierce([p, q], corners[1 - mesh], self.nudges[mesh], &mut self.tied) {
                let joint = Joint { mesh, edge: [vertices[from], vertices[to]], triangle: triangles[1 - mesh] };
                let leaves = (hit.sense > 0) == rising;
                ends[usize::from(leaves == (mesh == 1))] = Some(End { joint, point: p.lerp(q, hit.share), side });
            }
        }
        if let [Some(start), Some(end)] = ends {
            self.segments.push(Segment { triangles, ends: [start, end] });
        }
    }
}

impl Mesh {
    /// How this mesh, A, and another, B, pass through each other.
    ///
    /// Where faces or edges coincide exactly, the crossings are those after a vanishing shift of B. The volume does not
    /// depend on that shift.
    pub fn interpenetration(&self, pose: Pose, other: &Mesh, other_pose: Pose) -> Interpenetration {
        let b_in_a = other_pose.relative_to(pose);
        let mut cut = Cut::new(self, other, b_in_a, 1.0);
        let mut shared = volume::measure(&cut);
        if cut.tied {
            // The volume has a crease here. Its slopes to either side are averaged, so that symmetry is kept.
            let opposite = Cut::new(self, other, b_in_a, -1.0);
            let measured = volume::measure(&opposite);
            let push = 0.5 * (shared.push + measured.push);
            if opposite.segments.len() < cut.segments.len() {
                (cut, shared) = (opposite, measured);
            }
            shared.push = push;
        }
        if shared.area > 0.0 {
            tangled::correct(&cut.meshes, b_in_a, &mut shared);
        }

        // What rounding could explain is no volume, and gives no direction.
        let round_off = ROUND_OFF * (self.magnitude() + other.magnitude());
        let solid = shared.volume > round_off * shared.area;
        let pushed = solid && shared.push.length() > BALANCED_PUSH * shared.area;
        let mut contours = contours::chain(&cut.segments);
        contours
            .iter_mut()
            .flat_map(|contour| &mut contour.points)
            .for_each(|point| *point = pose.transform_point(*point));
        Interpenetration {
            crossings: cut.segments.iter().map(|segment| segment.triangles.map(|triangle| triangle as usize)).collect(),
            contours,
            volume: if solid { shared.volume } else { 0.0 },
            centroid: solid.then(|| pose.transform_point(shared.apex + shared.moment / shared.volume)),
            direction: pushed.then(|| pose.transform_vector(shared.push.normalize())),
            inside: shared.inside,
        }
    }
}
