//! The page of `feeler simplify`: what was removed, seen through what stays.

use super::frames::Frame;
use super::geometry::Scene;
use super::page::Page;
use crate::output::file::OutputFile;
use crate::output::text;
use anyhow::Result;
use feeler::{Mesh, Pose};

/// The triangles that went for one reason.
pub struct Group {
    pub name: &'static str,
    pub radius: Option<f64>,
    pub why: String,
    pub triangles: Vec<u32>,
}

impl Page<'_> {
    pub fn save_removal(title: String, mesh: &Mesh, kept: &[u32], groups: &[Group], file: &OutputFile) -> Result<()> {
        let removed = text::count(mesh.triangles().len() - kept.len(), "triangle");
        let legend =
            if groups.is_empty() { "Nothing was removed." } else { "What was removed is orange; what stays is faint." };
        let reasons =
            groups.iter().map(|group| format!("{}: {}.", text::count(group.triangles.len(), "triangle"), group.why));
        let page = Page {
            summary: vec![(format!("{removed} removed"), "good"), (format!("{} kept", kept.len()), "plain")],
            notes: [legend.to_owned()].into_iter().chain(reasons).collect(),
            ..Page::new("simplify", title, "", vec![Frame::new(0.0, Pose::IDENTITY, Vec::new())])
        };
        let gone = groups.iter().map(|group| (group.name, "b", &group.triangles[..]));
        page.save_with(&Scene::of_triangles(mesh, [("kept", "a", kept)].into_iter().chain(gone)), file)
    }
}
