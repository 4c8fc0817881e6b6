//! The screw threads of a solid: which screws its edges follow, and which pieces belong to each.

use crate::body::SolidBody;
use crate::part::Owner;
use crate::skin::Skin;
use crate::thresholds::BLUNT_JOINT;
use feeler_contact::backend::{Piece, Star, ThreadRole, Threaded};
use feeler_geom::DVec3;
use feeler_lmd::pieces::Geometry;
use feeler_lmd::screw::{Member, Screw, ThreadBuilder};
use std::ops::Range;
use std::sync::OnceLock;

/// The screws of a solid, each with its thread either way round. A thread is made when it is first asked for, since it
/// takes a fifth as long as the rest of the shape, and serves only against another thread.
#[derive(Default)]
pub(crate) struct Threads {
    pub screws: Vec<Screw>,
    made: Vec<[OnceLock<Option<Threaded>>; 2]>,
}

impl Threads {
    /// The spans of an edge turn little, so their ends are close enough to recognise a helix by.
    pub fn new(pieces: &[(Piece, Owner)]) -> Self {
        let sample = |(piece, _): &(Piece, Owner), end: usize| {
            let Geometry::Span(span) = &piece.geometry else { return None };
            let jet = span.jet(span.range[end]);
            Some((jet.point, jet.dt.try_normalize()?))
        };
        let edges =
            pieces.chunk_by(|a, b| a.1 == b.1).filter(|run| matches!(run[0].1, Owner::Edges(_)) && run.len() > 1);
        let samples = edges.filter_map(|run| {
            run.iter().map(|piece| sample(piece, 0)).chain([sample(&run[run.len() - 1], 1)]).collect::<Option<Vec<_>>>()
        });
        let screws = Screw::recognise(samples.collect::<Vec<_>>().iter().map(Vec::as_slice));
        Self { made: screws.iter().map(|_| Default::default()).collect(), screws }
    }

    pub fn get<'a>(&'a self, body: &SolidBody, screw: usize, reversed: bool) -> Option<&'a Threaded> {
        let make = || gather(body, if reversed { self.screws[screw].reversed() } else { self.screws[screw] });
        self.made[screw][usize::from(reversed)].get_or_init(make).as_ref()
    }

    pub fn memory(&self) -> usize {
        self.made.iter().flatten().filter_map(|made| made.get()?.as_ref()).map(Threaded::memory).sum()
    }
}

/// A thread that is being gathered.
struct Gathering<'a> {
    body: &'a SolidBody,
    screw: Screw,
    builder: ThreadBuilder,
    roles: Vec<ThreadRole>,
    /// For each group of faces that has been taken, a bound of its normals' product with the screw's velocity.
    ripples: Vec<Option<f64>>,
    /// For each group of faces, whether it follows the screw.
    is_helical: Vec<bool>,
}

/// The faces that follow the screw, and the faces of revolution, edges and vertices that they touch.
fn gather(body: &SolidBody, screw: Screw) -> Option<Threaded> {
    let (skin, groups) = (&body.skin, body.skin.groups.faces.len());
    let mut thread = Gathering {
        body,
        screw,
        builder: ThreadBuilder::new(screw),
        roles: vec![ThreadRole::Other; body.pieces.len()],
        ripples: vec![None; groups],
        is_helical: vec![false; groups],
    };

    // The pieces of one owner lie together: faces first, then edges, then corners.
    let mut start = 0;
    let runs = body.pieces.chunk_by(|a, b| a.1 == b.1).map(|run| {
        start += run.len();
        (run[0].1, start - run.len()..start)
    });
    let runs: Vec<_> = runs.filter(|(_, leaves)| !body.pieces[leaves.start].0.sheet).collect();
    for (owner, leaves) in &runs {
        if let Owner::Faces(group) = *owner {
            thread.add_face(group as usize, leaves.clone());
        }
    }
    for (owner, leaves) in runs {
        match owner {
            Owner::Faces(group) if thread.borders_on_thread(skin, group as usize) => {
                thread.add_sleeve(group as usize, leaves.start);
            }
            Owner::Cut(group) if thread.ripples[group as usize].is_some() => {
                thread.roles[leaves].fill(ThreadRole::Sleeve)
            }
            Owner::Edges(group) => thread.add_edge(group as usize, leaves),
            Owner::Corner(index) => thread.add_corner(index as usize, leaves.start),
            _ => {}
        }
    }
    Some(Threaded::new(thread.builder.finish()?, &body.tree, &thread.roles))
}

impl<'a> Gathering<'a> {
    fn member(&self, leaf: usize) -> Member<'a> {
        let body = self.body;
        Member { leaf: leaf as u32, geometry: &body.pieces[leaf].0.geometry, bounds: body.tree.bounds(leaf as u32) }
    }

    /// The groups of the faces beside an edge.
    fn beside(&self, edge: usize) -> impl Iterator<Item = usize> + use<'a> {
        let skin = &self.body.skin;
        skin.model().edges[edge].uses.iter().map(|used| skin.groups.of_face[used.face])
    }

    fn borders_on_thread(&self, skin: &Skin, group: usize) -> bool {
        let mut uses = skin.groups.faces[group].iter().flat_map(|&face| &skin.model().faces[face].uses);
        !self.is_helical[group] && uses.any(|used| self.beside(used.edge).any(|other| self.is_helical[other]))
    }

    fn add_face(&mut self, group: usize, leaves: Range<usize>) {
        let patches: Vec<_> = leaves.clone().map(|leaf| self.member(leaf)).collect();
        self.ripples[group] = self.builder.add_face(&patches);
        self.is_helical[group] = self.ripples[group].is_some();
        if self.is_helical[group] {
            self.roles[leaves].fill(ThreadRole::Strand);
        }
    }

    fn add_sleeve(&mut self, group: usize, leaf: usize) {
        self.ripples[group] = self.builder.add_sleeve(self.member(leaf));
        if self.ripples[group].is_some() {
            self.roles[leaf] = ThreadRole::Sleeve;
        }
    }

    fn add_edge(&mut self, group: usize, leaves: Range<usize>) {
        let (skin, edges) = (&self.body.skin, &self.body.skin.groups.edges[group]);
        let faces: Vec<usize> = edges.iter().flat_map(|&edge| self.beside(edge)).collect();
        if !(faces.iter().any(|&face| self.is_helical[face]) || faces.iter().all(|&face| self.ripples[face].is_some()))
        {
            return;
        }
        let spans: Vec<_> = leaves.clone().map(|leaf| self.member(leaf)).collect();
        if self.builder.add_edge(&spans) {
            return self.roles[leaves].fill(ThreadRole::Strand);
        }

        // Each normal of an edge is a sum of those of its faces, with weights that add up to a secant of half their angle.
        let ripple = faces.iter().map(|&face| self.ripples[face].unwrap_or(f64::INFINITY)).fold(0.0, f64::max);
        let slack = edges.iter().map(|&edge| skin.slacks[edge]).fold(0.0, f64::max);
        for span in spans {
            let (cone, obb) = (span.bounds.normals, &span.bounds.obb);
            let secant = if cone.high < BLUNT_JOINT { cone.high.cos().recip() } else { f64::INFINITY };
            let kink = if let Geometry::Span(span) = span.geometry { span.kink } else { 0.0 };
            let speed = self.screw.velocity(obb.frame.origin).length() + span.bounds.radius();
            self.add_joint(span, (ripple + span.bounds.tolerance + 2.0 * (slack + kink) * speed) * secant);
        }
    }

    /// No normal of a corner leans towards an edge that leaves it, so two that leave along the screw bound its product.
    fn add_corner(&mut self, index: usize, leaf: usize) {
        let (skin, member, mut star) = (&self.body.skin, self.member(leaf), Star::default());
        self.body.corners[index].star(skin, DVec3::ZERO, &mut star);
        if !star.fans.iter().any(|fan| self.is_helical[Skin::group_of_key(fan.key)]) {
            return;
        }
        let velocity = self.screw.velocity(member.bounds.obb.frame.origin);
        let miss = |way: DVec3| star.rays.iter().map(|ray| ray.direction.distance(way)).fold(f64::INFINITY, f64::min);
        let way = velocity.normalize();
        self.add_joint(member, (miss(way).max(miss(-way)) + 2.0 * star.slack) * velocity.length());
    }

    fn add_joint(&mut self, member: Member<'_>, ripple: f64) {
        if self.builder.add_joint(member, ripple) {
            self.roles[member.leaf as usize] = ThreadRole::Strand;
        }
    }
}
