//! Tests that read STEP text which they write themselves, and compare with closed forms.

mod assemblies;
mod curves;
mod facets;
mod limits;
mod mutation;
mod surfaces;
mod syntax;
mod units;
mod writer;
