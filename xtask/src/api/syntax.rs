//! From rustdoc's types, bounds and generics back to Rust.

use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::collections::HashMap;

/// For the place where each item is defined, a path by which users reach it.
pub type PublicPaths = HashMap<String, String>;

/// The name and the content of a value of one of rustdoc's enums.
pub fn variant(value: &Value) -> (&str, &Value) {
    let tagged = value.as_object().and_then(|object| object.iter().next());
    tagged.map_or((text(value), &Value::Null), |(name, content)| (name, content))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Where an item is defined, which may be in a private module.
pub fn definition<'a>(docs: &'a Value, id: &Value) -> Vec<&'a str> {
    list(&docs["paths"][id.to_string()]["path"]).iter().map(text).collect()
}

#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    /// Of the crate that is being read.
    pub docs: &'a Value,
    pub paths: &'a PublicPaths,
    /// What stands for `Self`.
    pub this: &'a str,
    /// What stands for an elided lifetime.
    pub elided: &'a str,
}

impl Syntax<'_> {
    fn each(&self, values: &Value, separator: &str, write: fn(&Self, &Value) -> Result<String>) -> Result<String> {
        Ok(list(values).iter().map(|value| write(self, value)).collect::<Result<Vec<_>>>()?.join(separator))
    }

    /// The name by which users know an item. Other crates re-export theirs at their root or one level below.
    pub fn name(&self, id: &Value) -> Option<String> {
        let path = definition(self.docs, id);
        match path[..] {
            ["core" | "alloc" | "std", module, .., name] => Some(format!("std::{module}::{name}")),
            ["glam", .., name] => Some(format!("glam::{name}")),
            [home @ "parry3d_f64", module, .., name] => Some(format!("{home}::{module}::{name}")),
            _ => self.paths.get(&path.join("::")).cloned(),
        }
    }

    /// A named type or trait, with its arguments.
    pub fn path(&self, path: &Value) -> Result<String> {
        let name = self.name(&path["id"]).with_context(|| format!("{} has no public path", path["path"]))?;
        let arguments = match variant(&path["args"]) {
            ("parenthesized", call) => {
                format!("({}){}", self.each(&call["inputs"], ", ", Self::ty)?, self.output(call)?)
            }
            ("angle_bracketed", given) => {
                let mut all = list(&given["args"]).iter().map(|it| self.argument(it)).collect::<Result<Vec<_>>>()?;
                for constraint in list(&given["constraints"]) {
                    let value = self.ty(&constraint["binding"]["equality"]["type"])?;
                    all.push(format!("{} = {value}", text(&constraint["name"])));
                }
                if all.is_empty() { String::new() } else { format!("<{}>", all.join(", ")) }
            }
            _ => String::new(),
        };
        Ok(name + &arguments)
    }

    fn argument(&self, argument: &Value) -> Result<String> {
        match variant(argument) {
            ("lifetime", name) => Ok(self.lifetime(name).to_owned()),
            ("type", ty) => self.ty(ty),
            (kind, _) => bail!("an argument of the kind {kind} is not supported"),
        }
    }

    fn lifetime<'a>(&'a self, name: &'a Value) -> &'a str {
        name.as_str().filter(|&name| name != "'_").unwrap_or(self.elided)
    }

    /// The arrow and the result of a signature, if it has one.
    pub fn output(&self, signature: &Value) -> Result<String> {
        Ok(if signature["output"].is_null() {
            String::new()
        } else {
            format!(" -> {}", self.ty(&signature["output"])?)
        })
    }

    pub fn ty(&self, ty: &Value) -> Result<String> {
        Ok(match variant(ty) {
            ("generic", name) if name == "Self" => self.this.to_owned(),
            ("generic" | "primitive", name) => text(name).to_owned(),
            ("resolved_path", path) => self.path(path)?,
            ("tuple", members) if list(members).len() == 1 => format!("({},)", self.ty(&members[0])?),
            ("tuple", members) => format!("({})", self.each(members, ", ", Self::ty)?),
            ("slice", element) => format!("[{}]", self.ty(element)?),
            ("array", array) => format!("[{}; {}]", self.ty(&array["type"])?, text(&array["len"])),
            ("impl_trait", bounds) => format!("impl {}", self.bounds(bounds)?),
            ("dyn_trait", object) => {
                format!("dyn {}", self.each(&object["traits"], " + ", |it, one| it.path(&one["trait"]))?)
            }
            ("borrowed_ref", to) => {
                let (lifetime, target) = (self.lifetime(&to["lifetime"]), self.ty(&to["type"])?);
                let access = if to["is_mutable"] == true { "mut " } else { "" };
                let target = if target.contains(" + ") { format!("({target})") } else { target };
                format!("&{lifetime} {access}{target}").replace("&'_ ", "&")
            }
            ("qualified_path", it) => {
                format!("<{} as {}>::{}", self.ty(&it["self_type"])?, self.path(&it["trait"])?, text(&it["name"]))
            }
            (kind, _) => bail!("a type of the kind {kind} is not supported"),
        })
    }

    pub fn bounds(&self, bounds: &Value) -> Result<String> {
        // What a result captures is left to the default, which is everything.
        let bounds = list(bounds).iter().filter(|bound| variant(bound).0 != "use").cloned().collect();
        self.each(&bounds, " + ", |syntax, bound| match variant(bound) {
            ("trait_bound", it) => {
                Ok(format!("{}{}", if it["modifier"] == "maybe" { "?" } else { "" }, syntax.path(&it["trait"])?))
            }
            ("outlives", name) => Ok(syntax.lifetime(name).to_owned()),
            (kind, _) => bail!("a bound of the kind {kind} is not supported"),
        })
    }

    /// Adds the parameters of some generics, and their `where` clauses.
    pub fn generics(&self, generics: &Value, parameters: &mut Vec<String>, clauses: &mut Vec<String>) -> Result<()> {
        for parameter in list(&generics["params"]) {
            let name = text(&parameter["name"]);
            match variant(&parameter["kind"]) {
                ("lifetime", _) => parameters.insert(0, name.to_owned()),
                // An `impl Trait` among the arguments.
                ("type", it) if it["is_synthetic"] == true => {}
                ("type", it) => parameters.push(format!("{name}: {}", self.bounds(&it["bounds"])?)),
                (_, it) => parameters.push(format!("const {name}: {}", self.ty(&it["type"])?)),
            }
        }
        for clause in list(&generics["where_predicates"]).iter().map(|clause| &clause["bound_predicate"]) {
            clauses.push(format!("{}: {}", self.ty(&clause["type"])?, self.bounds(&clause["bounds"])?));
        }
        Ok(())
    }
}
