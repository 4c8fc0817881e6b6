//! Any surface of a file with the file's parameters, and the carrier that stands for it in a face.

use super::fit::{NO_FIT, fit_surface, remark};
use super::{Curve, Similarity, swept};
use crate::error::Result;
use crate::notes::Notes;
use crate::part21::Entity;
use crate::thresholds::{CLOSED_GAP, DEGENERATE_CONE, ROUND_OFF};
use feeler_brep as brep;
use feeler_geom::{Canonical, DQuat, DVec2, DVec3, Form, Frame, Line};
use feeler_nurbs::NurbsSurface;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// A surface as a solid has it.
#[derive(Clone, Debug)]
pub(crate) struct Carrier {
    pub surface: brep::Surface,
    /// Whether its normal is against that of the file's surface.
    pub flipped: bool,
}

impl Carrier {
    pub fn canonical(frame: Frame, form: Form, flipped: bool) -> Self {
        Self { surface: brep::Surface::Canonical(Canonical { frame, form }), flipped }
    }

    fn flipped_if(self, flip: bool) -> Self {
        Self { flipped: self.flipped != flip, ..self }
    }
}

/// What is known of where a face lies on its surface.
#[derive(Clone, Debug, Default)]
pub(crate) struct Border {
    /// Points of its bounds.
    pub points: Vec<DVec3>,
    /// How far they may lie from the surface, because the face is on an offset of it.
    pub slack: f64,
    /// The parameters of some point of it, if the file gives any.
    pub parameters: Option<DVec2>,
}

#[derive(Clone, Debug)]
pub(crate) enum Surface {
    /// The canonical surface at `rates` times the file's parameters. Its numbers may still be degenerate.
    Elementary {
        canonical: Canonical,
        rates: DVec2,
    },
    /// The inner part of a degenerate torus, with parameters of `rate` radians. The file keeps those of the whole
    /// torus, where this part has v near π and lies beyond the axis. The canonical one has a negative major radius, and
    /// v near 0.
    Lemon {
        canonical: Canonical,
        rate: f64,
    },
    Spline(NurbsSurface),
    /// `curve(u) + v step`.
    Extrusion {
        curve: Curve,
        step: DVec3,
    },
    /// `curve(v)`, turned by `rate u` radians.
    Revolution {
        curve: Curve,
        axis: Line,
        rate: f64,
    },
    Offset {
        basis: Box<Self>,
        distance: f64,
    },
    /// `basis(corner + uv * extent.signum())`, with `uv` from zero to the size of `extent`.
    Trimmed {
        basis: Box<Self>,
        corner: DVec2,
        extent: DVec2,
    },
    Replica {
        parent: Box<Self>,
        by: Similarity,
    },
}

/// The canonical parameters of a [`Surface::Lemon`], from the file's in radians.
fn on_lemon(uv: DVec2) -> DVec2 {
    DVec2::new(uv.x + PI, PI - uv.y)
}

impl Surface {
    pub fn point(&self, uv: DVec2) -> DVec3 {
        match self {
            Self::Elementary { canonical, rates } => canonical.point(uv * *rates),
            Self::Lemon { canonical, rate } => canonical.point(on_lemon(uv * *rate)),
            Self::Spline(spline) => spline.point(self.wrapped(uv)),
            Self::Extrusion { curve, step } => curve.point(self.wrapped(uv).x) + uv.y * *step,
            Self::Revolution { curve, axis, rate } => {
                let spoke = curve.point(self.wrapped(uv).y) - axis.origin;
                axis.origin + DQuat::from_axis_angle(axis.direction, rate * uv.x) * spoke
            }
            Self::Offset { basis, distance } => basis.point(uv) + *distance * basis.normal(uv),
            Self::Trimmed { basis, corner, extent } => basis.point(*corner + uv * extent.signum()),
            Self::Replica { parent, by } => by.point(parent.point(uv)),
        }
    }

    fn normal(&self, uv: DVec2) -> DVec3 {
        match self {
            Self::Elementary { canonical, rates } => canonical.normal(uv * *rates),
            Self::Lemon { canonical, rate } => canonical.normal(on_lemon(uv * *rate)),
            Self::Spline(spline) => spline.normal(self.wrapped(uv)).unwrap_or(DVec3::NAN),
            Self::Extrusion { curve, step } => curve.tangent(self.wrapped(uv).x).cross(*step).normalize(),
            Self::Revolution { curve, axis, rate } => {
                DQuat::from_axis_angle(axis.direction, rate * uv.x)
                    * swept::revolved_normal(curve, axis, self.wrapped(uv).y)
            }
            Self::Offset { basis, .. } => basis.normal(uv),
            Self::Trimmed { basis, corner, extent } => {
                basis.normal(*corner + uv * extent.signum()) * extent.signum().element_product()
            }
            Self::Replica { parent, by } => by.frame.vector(parent.normal(uv)),
        }
    }

    /// The lowest and the highest parameters, which may be infinite.
    pub fn domain(&self) -> [DVec2; 2] {
        const ALL: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
        let (u, v) = match self {
            Self::Elementary { canonical, rates } => {
                let v = match canonical.form {
                    Form::Sphere { .. } => [-FRAC_PI_2, FRAC_PI_2],
                    Form::Torus { .. } => [-PI, PI],
                    _ => ALL,
                };
                (if canonical.form == Form::Plane { ALL } else { [0.0, TAU / rates.x] }, v.map(|v| v / rates.y))
            }
            Self::Lemon { canonical, rate } => {
                let Form::Torus { major, minor } = canonical.form else { unreachable!("a lemon is a torus") };
                let tip = (major / minor).acos();
                ([0.0, TAU / rate], [tip / rate, (TAU - tip) / rate])
            }
            Self::Spline(spline) => return spline.domain(),
            Self::Extrusion { curve, .. } => (curve.range(), ALL),
            Self::Revolution { curve, rate, .. } => ([0.0, TAU / rate], curve.range()),
            Self::Trimmed { extent, .. } => return [DVec2::ZERO, extent.abs()],
            Self::Offset { basis: inner, .. } | Self::Replica { parent: inner, .. } => return inner.domain(),
        };
        [0, 1].map(|end| DVec2::new(u[end], v[end]))
    }

    /// Whether the surface comes round to itself over the domain of u (0) or v (1).
    pub fn is_closed(&self, axis: usize) -> bool {
        match self {
            Self::Elementary { canonical, .. } => match canonical.form {
                Form::Plane => false,
                Form::Torus { .. } => true,
                _ => axis == 0,
            },
            Self::Lemon { .. } => axis == 0,
            Self::Spline(spline) => {
                let [low, high] = spline.domain();
                let at = |along: f64, across: f64| {
                    spline.point(
                        low + (high - low)
                            * if axis == 0 { DVec2::new(along, across) } else { DVec2::new(across, along) },
                    )
                };
                [0.1, 0.5, 0.8]
                    .iter()
                    .all(|&t| at(0.0, t).distance(at(1.0, t)) <= CLOSED_GAP * at(0.0, t).distance(at(0.5, t)))
            }
            Self::Extrusion { curve, .. } => axis == 0 && curve.is_closed(),
            Self::Revolution { curve, .. } => axis == 0 || curve.is_closed(),
            Self::Trimmed { .. } => false,
            Self::Offset { basis: inner, .. } | Self::Replica { parent: inner, .. } => inner.is_closed(axis),
        }
    }

    /// Whether the normal is against `du × dv`, so that a face lies on the right of a path that runs anticlockwise in
    /// the parameters. The standard makes it so on a lemon, whose normal points out of the volume that it encloses.
    pub fn is_left_handed(&self) -> bool {
        match self {
            Self::Lemon { .. } => true,
            Self::Offset { basis: inner, .. }
            | Self::Trimmed { basis: inner, .. }
            | Self::Replica { parent: inner, .. } => inner.is_left_handed(),
            _ => false,
        }
    }

    fn wrapped(&self, mut uv: DVec2) -> DVec2 {
        let [low, high] = self.domain();
        for axis in 0..2 {
            if (uv[axis] < low[axis] || uv[axis] > high[axis]) && self.is_closed(axis) {
                uv[axis] = low[axis] + (uv[axis] - low[axis]).rem_euclid(high[axis] - low[axis]);
            }
        }
        uv
    }

    /// Whether even steps of the parameters in this direction give even steps along a straight line.
    pub(super) fn is_straight_along(&self, step: DVec2) -> bool {
        match self {
            Self::Elementary { canonical, .. } => match canonical.form {
                Form::Plane => true,
                Form::Cylinder { .. } | Form::Cone { .. } => step.x == 0.0,
                _ => false,
            },
            Self::Extrusion { .. } => step.x == 0.0,
            Self::Lemon { .. } | Self::Spline(_) | Self::Revolution { .. } => false,
            Self::Offset { basis: inner, .. }
            | Self::Trimmed { basis: inner, .. }
            | Self::Replica { parent: inner, .. } => inner.is_straight_along(step),
        }
    }

    /// The range of `s` in which `start + s step` crosses the domain, or goes once round it.
    pub(super) fn crossing(&self, start: DVec2, step: DVec2) -> [f64; 2] {
        let [low, high] = self.domain();
        let moving: Vec<usize> = (0..2).filter(|&axis| step[axis].abs() > ROUND_OFF * step.length()).collect();
        let mut range = [f64::NEG_INFINITY, f64::INFINITY];
        for &axis in moving.iter().filter(|&&axis| moving.len() == 1 || !self.is_closed(axis)) {
            let [a, b] = [low, high].map(|end| (end[axis] - start[axis]) / step[axis]);
            range = [range[0].max(a.min(b)), range[1].min(a.max(b))];
        }
        range
    }

    /// Whether [`Self::carrier`] depends on the face.
    pub fn needs_border(&self) -> bool {
        match self {
            Self::Elementary { .. } | Self::Lemon { .. } | Self::Spline(_) => false,
            Self::Extrusion { .. } | Self::Revolution { .. } => true,
            Self::Offset { basis: inner, .. }
            | Self::Trimmed { basis: inner, .. }
            | Self::Replica { parent: inner, .. } => inner.needs_border(),
        }
    }

    /// A carrier that covers the face.
    pub fn carrier(&self, entity: Entity, mut border: Border, notes: &mut Notes) -> Result<Carrier> {
        let carrier = match self {
            Self::Elementary { canonical, .. } | Self::Lemon { canonical, .. } => regular(*canonical),
            Self::Spline(spline) => Ok(Carrier { surface: brep::Surface::Spline(spline.clone()), flipped: false }),
            Self::Extrusion { curve, step } => swept::extrusion(curve, step.normalize(), &border),
            Self::Revolution { curve, axis, .. } => swept::revolution(curve, axis, &border),
            Self::Offset { basis, distance } => {
                border.slack += distance.abs();
                offset(basis.carrier(entity, border, notes)?, *distance, |remark| notes.add(remark, entity))
            }
            Self::Trimmed { basis, corner, extent } => {
                border.parameters = Some(*corner + 0.5 * *extent);
                Ok(basis.carrier(entity, border, notes)?.flipped_if(extent.element_product() < 0.0))
            }
            Self::Replica { parent, by } => {
                let back = by.inverse();
                border.points.iter_mut().for_each(|point| *point = back.point(*point));
                border.slack *= back.scale.abs();
                let parent = parent.carrier(entity, border, notes)?;
                let image = by.surface(&parent.surface).map_err(|error| error.to_string());
                image.map(|image| image.flipped_if(parent.flipped != (by.scale < 0.0)))
            }
        };
        carrier.map_err(|cause| entity.invalid(cause))
    }
}

/// The same points in a form whose numbers are in range.
pub(super) fn regular(Canonical { frame, form }: Canonical) -> std::result::Result<Carrier, String> {
    Ok(match form {
        Form::Cone { radius, sin, .. } if sin.abs() <= DEGENERATE_CONE => {
            regular(Canonical { frame, form: Form::Cylinder { radius } })?
        }
        Form::Cone { sin, cos, .. } if cos <= DEGENERATE_CONE => Carrier::canonical(frame, Form::Plane, sin > 0.0),
        Form::Cone { radius, sin, cos } if radius < 0.0 => {
            let apex = Frame { origin: frame.origin - frame.z * (radius * cos / sin), ..frame };
            Carrier::canonical(apex, Form::Cone { radius: 0.0, sin, cos }, false)
        }
        Form::Cylinder { radius } | Form::Sphere { radius } | Form::Torus { minor: radius, .. } if radius <= 0.0 => {
            return Err("it has shrunk to a radius of zero".into());
        }
        Form::Torus { major, minor } if major.abs() <= DEGENERATE_CONE * minor => {
            Carrier::canonical(frame, Form::Sphere { radius: minor }, false)
        }
        // The distance from the axis is negative everywhere, which turns du × dv inwards.
        Form::Torus { major, minor } if major <= -minor => {
            Carrier::canonical(frame, Form::Torus { major: -major, minor }, true)
        }
        _ => Carrier::canonical(frame, form, false),
    })
}

fn offset(basis: Carrier, distance: f64, mut warn: impl FnMut(String)) -> std::result::Result<Carrier, String> {
    let distance = if basis.flipped { -distance } else { distance };
    let Canonical { mut frame, form } = match &basis.surface {
        _ if distance == 0.0 => return Ok(basis),
        brep::Surface::Canonical(canonical) => *canonical,
        brep::Surface::Spline(spline) => {
            let point = |uv: DVec2| spline.point(uv) + distance * spline.normal(uv).unwrap_or(DVec3::NAN);
            let fit = fit_surface(point, spline.breaks()).ok_or(NO_FIT)?;
            warn(remark(&fit, "an offset surface was"));
            return Ok(Carrier { surface: brep::Surface::Spline(fit.spline), ..basis });
        }
    };
    // A surface pushed through its own axis or core comes out with its normal pointing at that.
    let grown = |radius: f64| ((radius + distance).abs(), radius + distance < 0.0);
    let (form, inverted) = match form {
        Form::Plane => {
            frame.origin += distance * frame.z;
            (form, false)
        }
        Form::Cone { radius, sin, cos } => (Form::Cone { radius: radius + distance / cos, sin, cos }, false),
        Form::Cylinder { radius } => (Form::Cylinder { radius: grown(radius).0 }, grown(radius).1),
        Form::Sphere { radius } => (Form::Sphere { radius: grown(radius).0 }, grown(radius).1),
        Form::Torus { major, minor } => (Form::Torus { major, minor: grown(minor).0 }, grown(minor).1),
    };
    Ok(regular(Canonical { frame, form })?.flipped_if(basis.flipped != inverted))
}
