//! Tests that read files which they write themselves, in one binary so that they link once.

mod files;
mod scenes;
