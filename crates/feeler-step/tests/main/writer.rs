//! Writes STEP text, and measures what is read from it.

use feeler_brep::model::Place;
use feeler_geom::{Aabb, DVec3};
use feeler_step::{Assembly, ErrorKind, Reader, StepError};
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Display;

/// A reference such as `#12`.
pub type Ref = String;

pub const O: DVec3 = DVec3::ZERO;
pub const X: DVec3 = DVec3::X;
pub const Y: DVec3 = DVec3::Y;
pub const Z: DVec3 = DVec3::Z;
pub const MILLIMETRE: &str = "(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))";
pub const RADIAN: &str = "(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))";
/// The line of entity #1. Each entity takes one line.
pub const FIRST_LINE: usize = 6;

pub fn v(x: f64, y: f64, z: f64) -> DVec3 {
    DVec3::new(x, y, z)
}

pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    format!("({})", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(","))
}

pub fn reals(numbers: &[f64]) -> String {
    list(numbers.iter().map(|number| format!("{number:.15E}")))
}

pub fn flag(value: bool) -> &'static str {
    if value { ".T." } else { ".F." }
}

#[derive(Default)]
pub struct Doc(RefCell<Vec<String>>);

/// A product and its shape.
#[derive(Clone)]
pub struct Product {
    pub definition: Ref,
    pub shape: Ref,
    /// The identity placement among the shape's items.
    pub origin: Ref,
}

impl Doc {
    pub fn add(&self, entity: impl Display) -> Ref {
        self.0.borrow_mut().push(entity.to_string());
        format!("#{}", self.0.borrow().len())
    }

    /// The reference that the entity `ahead` places after the next will get.
    pub fn upcoming(&self, ahead: usize) -> Ref {
        format!("#{}", self.0.borrow().len() + 1 + ahead)
    }

    pub fn text(&self) -> String {
        let data: String =
            self.0.borrow().iter().enumerate().map(|(i, entity)| format!("#{}={entity};\n", i + 1)).collect();
        format!(
            "ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\nENDSEC;\nDATA;\n{data}ENDSEC;\nEND-ISO-10303-21;\n"
        )
    }

    pub fn point(&self, at: DVec3) -> Ref {
        self.add(format!("CARTESIAN_POINT('',{})", reals(&at.to_array())))
    }

    pub fn points(&self, points: &[DVec3]) -> String {
        list(points.iter().map(|&point| self.point(point)))
    }

    pub fn direction(&self, along: DVec3) -> Ref {
        self.add(format!("DIRECTION('',{})", reals(&along.to_array())))
    }

    pub fn vector(&self, vector: DVec3) -> Ref {
        self.add(format!("VECTOR('',{},{:?})", self.direction(vector), vector.length()))
    }

    pub fn frame(&self, origin: DVec3, z: DVec3, x: DVec3) -> Ref {
        self.add(format!("AXIS2_PLACEMENT_3D('',{},{},{})", self.point(origin), self.direction(z), self.direction(x)))
    }

    /// A transformation operator.
    pub fn operator(&self, origin: DVec3, [x, y, z]: [DVec3; 3], scale: f64) -> Ref {
        let ([x, y, z], origin) = ([x, y, z].map(|axis| self.direction(axis)), self.point(origin));
        self.add(format!("CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',{x},{y},{origin},{scale:?},{z})"))
    }

    pub fn line(&self, from: DVec3, to: DVec3) -> Ref {
        self.add(format!("LINE('',{},{})", self.point(from), self.vector(to - from)))
    }

    pub fn circle(&self, center: DVec3, z: DVec3, x: DVec3, radius: f64) -> Ref {
        self.add(format!("CIRCLE('',{},{radius:?})", self.frame(center, z, x)))
    }

    pub fn trimmed(&self, curve: &str, from: f64, to: f64, sense: bool) -> Ref {
        let ends = format!("(PARAMETER_VALUE({from:?})),(PARAMETER_VALUE({to:?}))");
        self.add(format!("TRIMMED_CURVE('',{curve},{ends},{},.PARAMETER.)", flag(sense)))
    }

    /// A composite curve of that type.
    pub fn composite(&self, name: &str, parts: &[(Ref, bool)]) -> Ref {
        let segment = |(curve, sense): &(Ref, bool)| {
            self.add(format!("COMPOSITE_CURVE_SEGMENT(.CONTINUOUS.,{},{curve})", flag(*sense)))
        };
        self.add(format!("{name}('',{},.F.)", list(parts.iter().map(segment))))
    }

    pub fn plane(&self, origin: DVec3, normal: DVec3) -> Ref {
        self.add(format!("PLANE('',{})", self.frame(origin, normal, normal.normalize().any_orthonormal_vector())))
    }

    pub fn vertex(&self, at: DVec3) -> Ref {
        self.add(format!("VERTEX_POINT('',{})", self.point(at)))
    }

    pub fn edge(&self, from: &str, to: &str, curve: &str, same_sense: bool) -> Ref {
        self.add(format!("EDGE_CURVE('',{from},{to},{curve},{})", flag(same_sense)))
    }

    /// A whole circle round the z axis, anticlockwise.
    pub fn ring(&self, radius: f64, height: f64) -> Ref {
        let vertex = self.vertex(v(0.6 * radius, 0.8 * radius, height));
        self.edge(&vertex, &vertex, &self.circle(Z * height, Z, X, radius), true)
    }

    pub fn bound(&self, edges: &[(&Ref, bool)]) -> Ref {
        let oriented =
            edges.iter().map(|(edge, forward)| self.add(format!("ORIENTED_EDGE('',*,*,{edge},{})", flag(*forward))));
        self.add(format!("FACE_BOUND('',{},.T.)", self.add(format!("EDGE_LOOP('',{})", list(oriented)))))
    }

    pub fn face(&self, bounds: &[Ref], surface: &str, same_sense: bool) -> Ref {
        self.add(format!("ADVANCED_FACE('',{},{surface},{})", list(bounds), flag(same_sense)))
    }

    pub fn shell(&self, faces: &[Ref]) -> Ref {
        self.add(format!("CLOSED_SHELL('',{})", list(faces)))
    }

    pub fn solid(&self, faces: &[Ref]) -> Ref {
        self.add(format!("MANIFOLD_SOLID_BREP('',{})", self.shell(faces)))
    }

    pub fn sheet(&self, faces: &[Ref]) -> Ref {
        self.add(format!("SHELL_BASED_SURFACE_MODEL('',({}))", self.add(format!("OPEN_SHELL('',{})", list(faces)))))
    }

    /// The faces of a box from the origin to `size`, facing outwards.
    pub fn box_faces(&self, size: DVec3) -> Vec<Ref> {
        let corners: Vec<DVec3> = (0..8).map(|bits| box_corner(bits) * size).collect();
        let vertices: Vec<Ref> = corners.iter().map(|&corner| self.vertex(corner)).collect();
        let mut edges = HashMap::new();
        let face = |quad: [usize; 4]| {
            let sides = [0, 1, 2, 3].map(|i| {
                let (from, to) = (quad[i], quad[(i + 1) % 4]);
                let [a, b] = [from.min(to), from.max(to)];
                let new = || self.edge(&vertices[a], &vertices[b], &self.line(corners[a], corners[b]), true);
                (edges.entry([a, b]).or_insert_with(new).clone(), from < to)
            });
            let [a, b, c, _] = quad.map(|i| corners[i]);
            self.face(
                &[self.bound(&sides.each_ref().map(|side| (&side.0, side.1)))],
                &self.plane(a, (b - a).cross(c - a)),
                true,
            )
        };
        BOX_QUADS.map(face).to_vec()
    }

    pub fn block(&self, size: DVec3) -> Ref {
        self.solid(&self.box_faces(size))
    }

    /// The solid within a surface that is bounded by two rings round the z axis, each given as `[radius, height]`.
    pub fn drum(&self, surface: &str, same_sense: bool, low: [f64; 2], high: [f64; 2]) -> Ref {
        let [below, above] = [low, high].map(|[radius, height]| self.ring(radius, height));
        self.solid(&[
            self.face(&[self.bound(&[(&below, true)]), self.bound(&[(&above, false)])], surface, same_sense),
            self.face(&[self.bound(&[(&below, false)])], &self.plane(Z * low[1], Z), false),
            self.face(&[self.bound(&[(&above, true)])], &self.plane(Z * high[1], Z), true),
        ])
    }

    pub fn context(&self, length: &str, angle: &str) -> Ref {
        let (length, angle) = (self.add(length), self.add(angle));
        let uncertainty = self.add(format!("UNCERTAINTY_MEASURE_WITH_UNIT(LENGTH_MEASURE(1.E-05),{length},'','')"));
        self.add(format!(
            "(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT(({uncertainty}))\
             GLOBAL_UNIT_ASSIGNED_CONTEXT(({angle},{length}))REPRESENTATION_CONTEXT('',''))"
        ))
    }

    /// A unit that is `factor` times another.
    pub fn converted(&self, kind: &str, name: &str, factor: f64, base: &str) -> String {
        let measure = self.add(format!("{kind}_MEASURE_WITH_UNIT({kind}_MEASURE({factor:?}),{})", self.add(base)));
        format!("(CONVERSION_BASED_UNIT('{name}',{measure}){kind}_UNIT()NAMED_UNIT(*))")
    }

    pub fn product_in(&self, name: &str, items: &[Ref], context: &str) -> Product {
        let origin = self.frame(O, Z, X);
        let shape = self.add(format!("SHAPE_REPRESENTATION('',{},{context})", list(items.iter().chain([&origin]))));
        let formation = self
            .add(format!("PRODUCT_DEFINITION_FORMATION('','',{})", self.add(format!("PRODUCT('id','{name}','',())"))));
        let definition = self.add(format!("PRODUCT_DEFINITION('design','',{formation},$)"));
        self.add(format!(
            "SHAPE_DEFINITION_REPRESENTATION({},{shape})",
            self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{definition})"))
        ));
        Product { definition, shape, origin }
    }

    pub fn product(&self, name: &str, items: &[Ref]) -> Product {
        self.product_in(name, items, &self.context(MILLIMETRE, RADIAN))
    }

    pub fn representation(&self, items: &[Ref]) -> Ref {
        self.add(format!("SHAPE_REPRESENTATION('',{},{})", list(items), self.context(MILLIMETRE, RADIAN)))
    }

    /// Gives a product definition or an occurrence a shape.
    pub fn define(&self, owner: &str, representation: &str) {
        let shape = self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{owner})"));
        self.add(format!("SHAPE_DEFINITION_REPRESENTATION({shape},{representation})"));
    }

    pub fn occurrence(&self, name: &str, parent: &Product, child: &Product) -> Ref {
        self.add(format!(
            "NEXT_ASSEMBLY_USAGE_OCCURRENCE('1','{name}','',{},{},$)",
            parent.definition, child.definition
        ))
    }

    pub fn relationship(&self, shapes: [&str; 2], frames: [&str; 2]) -> Ref {
        let transformation = self.add(format!("ITEM_DEFINED_TRANSFORMATION('','',{},{})", frames[0], frames[1]));
        self.add(format!(
            "(REPRESENTATION_RELATIONSHIP('','',{},{})REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({transformation})\
             SHAPE_REPRESENTATION_RELATIONSHIP())",
            shapes[0], shapes[1]
        ))
    }

    pub fn place_by(&self, occurrence: &str, relationship: &str) {
        let shape = self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{occurrence})"));
        self.add(format!("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relationship},{shape})"));
    }

    pub fn place(&self, name: &str, parent: &Product, child: &Product, frame: &str) {
        let relationship = self.relationship([&child.shape, &parent.shape], [&child.origin, frame]);
        self.place_by(&self.occurrence(name, parent, child), &relationship);
    }

    pub fn mapped(&self, child: &Product, target: &str) -> Ref {
        self.add(format!(
            "MAPPED_ITEM('',{},{target})",
            self.add(format!("REPRESENTATION_MAP({},{})", child.origin, child.shape))
        ))
    }

    #[track_caller]
    pub fn read(&self) -> Assembly {
        read(self.text()).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Reads a file of one part with this item.
    #[track_caller]
    pub fn read_item(&self, item: Ref) -> Assembly {
        self.product("part", &[item]);
        self.read()
    }
}

pub const BOX_QUADS: [[usize; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

pub fn box_corner(bits: usize) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| (bits >> axis & 1) as f64))
}

pub fn read(bytes: impl AsRef<[u8]>) -> Result<Assembly, StepError> {
    Reader::new().read_bytes(bytes.as_ref())
}

#[track_caller]
pub fn check_refused(bytes: impl AsRef<[u8]>, kind: ErrorKind, words: &str) -> StepError {
    let error = read(bytes).expect_err("the file should be refused");
    assert!(error.kind() == kind && error.to_string().contains(words), "{:?}: {error}", error.kind());
    error
}

#[track_caller]
pub fn check_box(assembly: &Assembly, min: DVec3, max: DVec3) {
    let (found @ Aabb { .. }, slack) = (assembly.bounding_box(), 2e-6 * min.distance(max));
    assert!(found.min.abs_diff_eq(min, slack) && found.max.abs_diff_eq(max, slack), "{found:?}, not {min} to {max}");
}

#[track_caller]
pub fn check_warned(assembly: &Assembly, words: &str) {
    assert!(assembly.warnings().iter().any(|warning| warning.contains(words)), "{:?}", assembly.warnings());
}

/// Checks that each solid is closed and was right as it was read, so that nothing had to be turned or sewn.
#[track_caller]
pub fn check_sound(assembly: &Assembly) {
    for solid in assembly.solids() {
        assert!(solid.is_closed() && solid.warnings().is_empty(), "{:?}", solid.warnings());
    }
}

/// Points spread over a face of the first solid, with their outward normals.
pub fn face_points(assembly: &Assembly, face: usize) -> Vec<(DVec3, DVec3)> {
    let face = &assembly.solids()[0].model().faces[face];
    let [low, high] = face.trim.bounds();
    let grid = (0..23 * 23)
        .map(|i| low + (high - low) * (v(f64::from(i % 23), f64::from(i / 23), 0.0).truncate() + 0.37) / 23.0);
    let inside = grid.filter(|&uv| face.trim.classify(uv, face.surface.point(uv)) == Place::Inside);
    let points: Vec<_> = inside.map(|uv| (face.surface.point(uv), face.normal(uv))).collect();
    assert!(points.len() > 20, "only {} points", points.len());
    points
}

/// Checks that the first face lies where `level` is zero, and that its normal points to where `level` grows.
#[track_caller]
pub fn check_level(assembly: &Assembly, tolerance: f64, level: impl Fn(DVec3) -> f64) {
    for (point, normal) in face_points(assembly, 0) {
        let slope = (level(point + 1e-4 * normal) - level(point - 1e-4 * normal)) / 2e-4;
        assert!(
            slope > 0.0 && level(point).abs() <= tolerance * slope,
            "{} with slope {slope} at {point}",
            level(point)
        );
    }
}

/// Points spread over each edge of the first solid.
pub fn edge_points(assembly: &Assembly) -> Vec<Vec<DVec3>> {
    let edges = assembly.solids()[0].model().edges.iter();
    edges
        .map(|edge| {
            (0..=200)
                .map(|i| edge.curve.point(edge.range[0] + (edge.range[1] - edge.range[0]) * f64::from(i) / 200.0))
                .collect()
        })
        .collect()
}
