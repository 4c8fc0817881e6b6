//! One face of a part as a part of its own, for the gap between two chosen faces.

use crate::Part;
use feeler_bodies::{BodyRef, placed_bodies};
use feeler_brep::Solid;
use feeler_brep::raw::{RawShell, RawSolid, ShellKind};
use feeler_contact::Shape;
use feeler_mesh::Mesh;

/// Why a face cannot be taken from a part.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("face #{id} of {part:?} {fault}")]
pub struct FaceError {
    part: String,
    id: u64,
    fault: String,
}

impl Part {
    /// One face as a two-sided sheet in its place, with `#id` after its path. The id is that of a
    /// [`Feature`](feeler_contact::Feature): the entity of a STEP face, or the index of a triangle.
    pub fn face(&self, id: u64) -> Result<Self, FaceError> {
        let error = |fault: String| FaceError { part: self.path().to_owned(), id, fault };
        let mut found = placed_bodies(self.shape()).filter_map(|piece| match piece.body {
            BodyRef::Solid(solid) => Some((face_of_solid(solid, id)?, piece.pose)),
            BodyRef::Mesh(mesh) => Some((triangle_of_mesh(mesh, id)?, piece.pose)),
            _ => None,
        });
        match (found.next(), found.next()) {
            (Some((Ok(face), pose)), None) => Ok(Self::new(face, self.pose() * pose, &format!("{}#{id}", self.path()))),
            (Some((Err(cause), _)), None) => Err(error(format!("cannot stand alone: {cause}"))),
            (Some(_), Some(_)) => Err(error("is in several of its bodies".to_owned())),
            (None, _) => Err(error("does not exist".to_owned())),
        }
    }
}

fn face_of_solid(solid: &Solid, id: u64) -> Option<Result<Shape, String>> {
    let (whole, options) = solid.description();
    let face = whole.shells.iter().flat_map(|shell| &shell.faces).find(|face| face.id == id)?;
    let shells = vec![RawShell { id, kind: ShellKind::Open, faces: vec![face.clone()] }];
    let sheet = Solid::build(RawSolid { shells, ..whole.clone() }, *options);
    Some(sheet.map(|sheet| sheet.shape()).map_err(|error| error.to_string()))
}

fn triangle_of_mesh(mesh: &Mesh, id: u64) -> Option<Result<Shape, String>> {
    let corners = mesh.triangles().get(usize::try_from(id).ok()?)?.map(|corner| mesh.vertices()[corner as usize]);
    Some(Mesh::new(corners.to_vec(), vec![[0, 1, 2]]).map(Shape::from).map_err(|error| error.to_string()))
}
