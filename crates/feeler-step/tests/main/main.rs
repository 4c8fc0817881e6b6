//! Tests that read STEP text which they write themselves, and compare with closed forms.

mod assemblies;
mod curves;
mod facets;
mod limits;
mod linked;
mod mutation;
mod repeats;
mod solids;
mod surfaces;
mod syntax;
mod units;
mod writer;
