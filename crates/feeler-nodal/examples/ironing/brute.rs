//! Node-to-surface contact by brute force: every node against every triangle, with no code of Feeler's. The tests of the
//! crate use it too.

use feeler_geom::DVec3;

/// A triangle faces a node if the cosine between their normals is below this.
const FACING_COS: f64 = -0.1;

/// A direction that no edge lies along.
const RAY: DVec3 = DVec3::new(0.311, 0.577, 0.755);

/// A closed surface, wound outwards.
pub struct Surface<'a> {
    pub vertices: &'a [DVec3],
    pub triangles: &'a [[u32; 3]],
}

#[derive(Clone, Copy, Debug)]
pub struct Foot {
    pub gap: f64,
    pub normal: DVec3,
    pub triangle: usize,
    pub weights: [f64; 3],
}

/// The barycentric coordinates of the nearest point of a triangle, and the line from that to `point`.
fn nearest_on([a, b, c]: [DVec3; 3], point: DVec3) -> ([f64; 3], DVec3) {
    let area = (b - a).cross(c - a);
    let within = [[b, c], [c, a], [a, b]].map(|[p, q]| (p - point).cross(q - point).dot(area) / area.length_squared());
    if within.iter().all(|&weight| weight >= 0.0) {
        return (within, (point - a).project_onto(area));
    }
    let on_sides = [(a, b, 0), (b, c, 1), (c, a, 2)].map(|(from, to, side)| {
        let share = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        let mut weights = [1.0 - share, share, 0.0];
        weights.rotate_right(side);
        (weights, point - from.lerp(to, share))
    });
    on_sides.into_iter().min_by(|p, q| p.1.length_squared().total_cmp(&q.1.length_squared())).expect("three sides")
}

impl Surface<'_> {
    fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        let at = |vertex: u32| self.vertices[vertex as usize];
        self.triangles.iter().map(move |&[a, b, c]| [at(a), at(b), at(c)])
    }

    /// By the number of triangles that a ray passes through.
    fn contains(&self, point: DVec3) -> bool {
        let is_met = |&[a, b, c]: &[DVec3; 3]| {
            let (a, b, c) = (a - point, b - point, c - point);
            let is_left = a.cross(b).dot(RAY) > 0.0;
            is_left == (b.cross(c).dot(RAY) > 0.0)
                && is_left == (c.cross(a).dot(RAY) > 0.0)
                && is_left == (a.cross(b).dot(c) > 0.0)
        };
        self.corners().filter(is_met).count() % 2 == 1
    }

    /// The nearest foot on the triangles whose unit normal `admit` lets through, as seen from outside.
    fn nearest(&self, point: DVec3, admit: impl Fn(DVec3) -> bool) -> Option<Foot> {
        let admitted = self.corners().enumerate().filter(|&(_, [a, b, c])| admit((b - a).cross(c - a).normalize()));
        let feet = admitted.map(|(triangle, corners)| (triangle, nearest_on(corners, point)));
        let (triangle, (weights, line)) =
            feet.min_by(|p, q| p.1.1.length_squared().total_cmp(&q.1.1.length_squared()))?;
        Some(Foot { gap: line.length(), normal: line.normalize(), triangle, weights })
    }

    /// Each node that is inside the other surface, with its foot. If `also_near`, so are those within `reach` of it.
    pub fn nodes_against(&self, other: &Surface<'_>, reach: f64, also_near: bool) -> Vec<(usize, Foot)> {
        let mut outward = vec![DVec3::ZERO; self.vertices.len()];
        for (triangle, [a, b, c]) in self.triangles.iter().zip(self.corners()) {
            for (&vertex, [u, v]) in triangle.iter().zip([[b - a, c - a], [c - b, a - b], [a - c, b - c]]) {
                outward[vertex as usize] += u.cross(v).normalize() * u.angle_between(v);
            }
        }
        let foot_of = |node: usize| {
            let (point, outward) = (self.vertices[node], outward[node].try_normalize()?);
            let nearest = || other.nearest(point, |_| true);
            if !other.contains(point) {
                return also_near.then(nearest)?.filter(|foot| foot.gap <= reach).map(|foot| (node, foot));
            }
            let is_behind = |foot: &Foot| {
                let [a, b, c] = other.triangles[foot.triangle].map(|vertex| other.vertices[vertex as usize]);
                (b - a).cross(c - a).dot(foot.normal) < 0.0
            };
            let facing = other.nearest(point, |normal| normal.dot(outward) < FACING_COS);
            let foot = facing.filter(|foot| foot.gap <= reach && is_behind(foot)).or_else(nearest)?;
            Some((node, Foot { gap: -foot.gap, normal: -foot.normal, ..foot }))
        };
        (0..self.vertices.len()).filter_map(foot_of).collect()
    }
}
