//! The files of a batch.

use super::case::{Case, FileShape, ScaleBits, Source};
use crate::args::Common;
use crate::input;
use crate::output::Progress;
use anyhow::{Context, Result, anyhow};
use feeler::{Model, Shape};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The files that the cases name, each loaded once.
pub struct Files<'a> {
    folder: &'a Path,
    common: &'a Common,
    /// By the file's real path and its scale.
    models: BTreeMap<(PathBuf, ScaleBits), Result<Model>>,
    shapes: BTreeMap<FileShape, Result<Shape>>,
}

impl<'a> Files<'a> {
    /// Names are taken relative to `folder`.
    pub fn new(folder: &'a Path, common: &'a Common) -> Self {
        Self { folder, common, models: BTreeMap::new(), shapes: BTreeMap::new() }
    }

    /// Loads what these cases need. Loading ahead of the queries means that no thread waits for another.
    pub fn load<'c>(&mut self, cases: impl Iterator<Item = &'c Case>, progress: &Progress) {
        let sources = cases.flat_map(|case| &case.shapes);
        let named = sources.filter_map(|source| if let Source::File(file) = source { Some(file) } else { None });
        let new: BTreeSet<_> = named.filter(|file| !self.shapes.contains_key(file)).collect();
        let path = |file: &FileShape| self.folder.join(&file.name);
        let key = |file: &FileShape| (path(file).canonicalize().unwrap_or_else(|_| path(file)), file.scale);

        let unread: BTreeMap<_, _> = new.iter().map(|file| (key(file), path(file))).collect();
        let unread: Vec<_> = unread.into_iter().filter(|(key, _)| !self.models.contains_key(key)).collect();
        let read = |(key, path): &((PathBuf, ScaleBits), PathBuf)| {
            input::read_quietly(&self.common.scaled_loader(key.1.map(|bits| bits.map(f64::from_bits).into())), path)
        };
        let models: Vec<_> = unread.par_iter().with_max_len(1).map(read).collect();
        for ((key, path), model) in unread.into_iter().zip(models) {
            model.iter().for_each(|model| progress.aside(|| input::warn(&path, model.warnings())));
            self.models.insert(key, model);
        }

        let shape = |file: &FileShape| {
            let model =
                self.models.get(&key(file)).context("the file moved while it was read")?.as_ref().map_err(copy)?;
            Ok(input::select(model, &path(file), file.part.as_deref())?.shape())
        };
        let shapes: Vec<_> = new.into_par_iter().map(|file| (file.clone(), shape(file))).collect();
        self.shapes.extend(shapes);
    }

    /// The shape of a case that was [loaded](Self::load).
    pub fn shape(&self, source: &Source) -> Result<Shape> {
        match source {
            Source::File(file) => self.shapes[file].as_ref().cloned().map_err(copy),
            Source::Convex(convex) => Ok(feeler::convex_shape(convex.clone())),
        }
    }
}

pub fn copy(error: &anyhow::Error) -> anyhow::Error {
    anyhow!("{error:#}")
}
