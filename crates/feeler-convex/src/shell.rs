//! A closed convex surface of triangles that grows a vertex at a time, for the hull builder and for EPA.

/// A triangle, anticlockwise from outside. Neighbour `k` lies across the edge from corner `k` to the next.
#[derive(Clone, Copy)]
pub(crate) struct Face {
    pub corners: [u32; 3],
    pub neighbours: [u32; 3],
    pub live: bool,
}

/// Faces keep their indices: a replaced one stays in the list, no longer live.
#[derive(Default)]
pub(crate) struct Shell {
    pub faces: Vec<Face>,
    /// The faces that the last vertex replaced.
    pub replaced: Vec<u32>,
    /// For each vertex of the horizon, the new face that starts there.
    fan: Vec<u32>,
}

impl Shell {
    /// Starts again from a tetrahedron in which `a`, `b`, `c` run clockwise as seen from `d`.
    pub fn reset(&mut self, [a, b, c, d]: [u32; 4]) {
        let faces = [([a, b, c], [1, 2, 3]), ([b, a, d], [0, 3, 2]), ([c, b, d], [0, 1, 3]), ([a, c, d], [0, 2, 1])];
        self.faces.clear();
        self.faces.extend(faces.map(|(corners, neighbours)| Face { corners, neighbours, live: true }));
        self.fan.resize(self.fan.len().max(a.max(b).max(c).max(d) as usize + 1), 0);
    }

    /// Replaces the faces that `apex` sees, `first` among them, by a fan from their border, at the end of the list.
    /// `sees` must be exact: only then is that border one simple loop.
    #[inline(always)]
    pub fn add(&mut self, apex: u32, first: u32, sees: impl Fn(usize, &Face) -> bool) {
        if self.fan.len() <= apex as usize {
            self.fan.resize(2 * apex as usize, 0);
        }
        let start = self.faces.len();
        self.replaced.clear();
        self.replaced.push(first);
        self.faces[first as usize].live = false;
        let mut next = 0;
        while let Some(&gone) = self.replaced.get(next) {
            next += 1;
            let Face { corners, neighbours, .. } = self.faces[gone as usize];
            for (k, beyond) in neighbours.into_iter().enumerate() {
                let new = self.faces.len() as u32;
                let other = &mut self.faces[beyond as usize];
                if !other.live {
                    continue;
                }
                if sees(beyond as usize, other) {
                    other.live = false;
                    self.replaced.push(beyond);
                    continue;
                }
                let (from, to) = (corners[k], corners[(k + 1) % 3]);
                other.neighbours[usize::from(other.corners[1] == to) + 2 * usize::from(other.corners[2] == to)] = new;
                self.fan[from as usize] = new;
                self.faces.push(Face { corners: [from, to, apex], neighbours: [beyond, 0, 0], live: true });
            }
        }
        for new in start..self.faces.len() {
            let following = self.fan[self.faces[new].corners[1] as usize];
            self.faces[new].neighbours[1] = following;
            self.faces[following as usize].neighbours[2] = new as u32;
        }
    }
}
