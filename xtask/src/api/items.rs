//! For each public item, a line of Rust that compiles only while users' code for that item does.

use super::syntax::{PublicPaths, Syntax, definition, list, text, variant};
use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::collections::BTreeMap;

/// Traits that users cannot name or hardly rely on.
const UNRECORDED: [&str; 7] =
    ["Drop", "Freeze", "RefUnwindSafe", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe"];

fn item<'a>(docs: &'a Value, id: &Value) -> &'a Value {
    &docs["index"][id.to_string()]
}

fn is_exhaustive(item: &Value) -> bool {
    !list(&item["attrs"]).iter().any(|attribute| attribute == "non_exhaustive")
}

/// Every public path below a module, with rustdoc's summary of its item.
fn exports<'a>(docs: &'a Value, module: &Value, prefix: &str, all: &mut Vec<(String, &'a Value)>) {
    for member in list(&module["inner"]["module"]["items"]).iter().map(|id| item(docs, id)) {
        let (name, id) = match variant(&member["inner"]) {
            ("use", import) => (&import["name"], &import["id"]),
            ("impl", _) => continue,
            _ => (&member["name"], &member["id"]),
        };
        let path = format!("{prefix}::{}", text(name));
        exports(docs, item(docs, id), &path, all);
        all.push((path, &docs["paths"][id.to_string()]));
    }
}

pub fn uses_of_all(crates: &[Value]) -> Result<String> {
    // An item is known by the path that its own crate gives it.
    let (mut paths, mut text_of_all) = (PublicPaths::new(), String::new());
    for docs in crates {
        let (top, mut all) = (item(docs, &docs["root"]), Vec::new());
        exports(docs, top, text(&top["name"]), &mut all);
        for (path, summary) in &all {
            if summary["crate_id"] == 0 {
                paths.insert(list(&summary["path"]).iter().map(text).collect::<Vec<_>>().join("::"), path.clone());
            }
        }
        let mut names: Vec<_> = all.iter().map(|(path, _)| path.split_once("::").map_or("", |it| it.1)).collect();
        names.sort_unstable();
        for some in names.chunks(6) {
            text_of_all += &format!("const _: () = {{ use {}::{{{}}}; }};\n", text(&top["name"]), some.join(", "));
        }
    }

    let mut lines = BTreeMap::new();
    for docs in crates {
        for own in docs["index"].as_object().into_iter().flat_map(|index| index.values()) {
            let Some(path) = paths.get(&definition(docs, &own["id"]).join("::")).filter(|_| own["crate_id"] == 0)
            else {
                continue;
            };
            let mut uses = Uses { syntax: Syntax { docs, paths: &paths, this: path, elided: "'_" }, lines: Vec::new() };
            uses.item(own).with_context(|| format!("in {path}"))?;
            lines.insert(path, uses.lines);
        }
    }
    Ok(lines.into_values().flatten().fold(text_of_all, |all, line| all + "const _: () = { " + &line + " };\n"))
}

/// The lines for one item, whose path is `syntax.this`.
struct Uses<'a> {
    syntax: Syntax<'a>,
    lines: Vec<String>,
}

impl<'a> Uses<'a> {
    fn members(&self, ids: &'a Value) -> impl Iterator<Item = &'a Value> + use<'a> {
        let docs = self.syntax.docs;
        list(ids).iter().map(move |id| item(docs, id)).filter(|member| !member.is_null())
    }

    fn item(&mut self, own: &'a Value) -> Result<()> {
        let (path, (kind, inner)) = (self.syntax.this, variant(&own["inner"]));
        match kind {
            "function" => self.lines.push(call(self.syntax, path, inner, &Value::Null, None)?),
            "constant" => self.lines.push(format!("let _: {} = {path};", self.syntax.ty(&inner["type"])?)),
            "struct" => {
                let (pattern, checks) = self.fields(path, own, &inner["kind"])?;
                if !checks.is_empty() {
                    let names = list(&inner["generics"]["params"]).iter().map(|it| text(&it["name"]));
                    let generics = format!("<{}>", names.collect::<Vec<_>>().join(", ")).replace("<>", "");
                    self.lines.push(format!("fn f{generics}({pattern}: {path}{generics}) {{ {checks}}}"));
                }
            }
            "enum" => self.variants(own, inner)?,
            "trait" => self.implementation(inner)?,
            "module" | "type_alias" => {}
            _ => bail!("an item of the kind {kind} is not supported"),
        }
        self.impls(&inner["impls"])
    }

    /// A pattern that binds the public fields, and is closed if users may write it so; and a check of the type of each.
    fn fields(&self, path: &str, owner: &Value, kind: &'a Value) -> Result<(String, String)> {
        let (name, shape) = variant(kind);
        let ids = if name == "tuple" { shape } else { &shape["fields"] };
        let (mut pattern, mut checks) = (format!("{path} {{ "), String::new());
        for (index, field) in self.members(ids).enumerate() {
            pattern += &format!("{}: f{index}, ", text(&field["name"]));
            checks += &format!("let _: {} = f{index}; ", self.syntax.ty(&field["inner"]["struct_field"])?);
        }
        let is_whole = shape["has_stripped_fields"] != true && !list(ids).contains(&Value::Null);
        Ok((pattern + if is_whole && is_exhaustive(owner) { "}" } else { ".. }" }, checks))
    }

    fn variants(&mut self, own: &Value, inner: &'a Value) -> Result<()> {
        let (path, mut arms) = (self.syntax.this, Vec::new());
        for one in self.members(&inner["variants"]) {
            let name = format!("{path}::{}", text(&one["name"]));
            let (pattern, checks) = self.fields(&name, one, &one["inner"]["variant"]["kind"])?;
            self.lines.push(format!("fn f(it: {path}) {{ if let {pattern} = it {{ {checks}}} }}"));
            arms.push(format!("{name} {{ .. }}"));
        }
        if is_exhaustive(own) && inner["has_stripped_variants"] == false {
            self.lines.push(format!("fn f(({}): {path}) {{}}", arms.join(" | ")));
        }
        Ok(())
    }

    /// Calls each method of a trait, and implements the required ones, unless it has supertraits, which may seal it.
    fn implementation(&mut self, inner: &'a Value) -> Result<()> {
        let (path, mut required) = (self.syntax.this, String::new());
        for member in self.members(&inner["items"]) {
            let (name, (kind, it)) = (text(&member["name"]), variant(&member["inner"]));
            if kind == "assoc_type" {
                required += &format!("type {name} = std::io::Error; ");
                continue;
            }
            let generic = Syntax { this: "This", ..self.syntax };
            self.lines.push(call(generic, &format!("<This as {path}>::{name}"), it, &Value::Null, Some(path))?);
            if it["has_body"] == false {
                let own = Syntax { this: "Self", ..self.syntax };
                let input =
                    |it: &Value| Ok(format!("{}: {}", if it[0] == "self" { "self" } else { "_" }, own.ty(&it[1])?));
                let inputs = list(&it["sig"]["inputs"]).iter().map(input).collect::<Result<Vec<_>>>()?;
                required += &format!("fn {name}({}){} {{ loop {{}} }} ", inputs.join(", "), own.output(&it["sig"])?);
            }
        }
        if list(&inner["bounds"]).is_empty() {
            self.lines.push(format!("struct Own; impl {path} for Own {{ {required}}}"));
        }
        Ok(())
    }

    /// The methods and the constants of a type, and the traits that it implements.
    fn impls(&mut self, ids: &'a Value) -> Result<()> {
        let mut traits = BTreeMap::<String, Vec<String>>::new();
        for block in self.members(ids).map(|block| &block["inner"]["impl"]) {
            if !block["blanket_impl"].is_null() || block["is_negative"] == true {
                continue;
            }
            if block["trait"].is_null() {
                self.inherent(block)?;
                continue;
            }

            // Impls for all types of some kind are left out, and so are those that name something hidden.
            let (parameters, syntax) =
                (list(&block["generics"]["params"]), Syntax { elided: "'static", ..self.syntax });
            if parameters.iter().all(|it| variant(&it["kind"]).0 == "lifetime")
                && let (Ok(ty), Ok(name)) = (syntax.ty(&block["for"]), syntax.path(&block["trait"]))
                && UNRECORDED.iter().all(|other| name.rsplit("::").next() != Some(other))
            {
                let fixed =
                    |name| parameters.iter().fold(name, |name: String, it| name.replace(text(&it["name"]), "'static"));
                traits.entry(fixed(ty)).or_default().push(fixed(name));
            }
        }
        self.lines.extend(traits.iter().map(|(ty, traits)| format!("fn f() where {ty}: {} {{}}", traits.join(" + "))));
        Ok(())
    }

    fn inherent(&mut self, block: &'a Value) -> Result<()> {
        let this = self.syntax.ty(&block["for"])?;
        let syntax = Syntax { this: &this, ..self.syntax };
        for member in self.members(&block["items"]) {
            let path = format!("<{this}>::{}", text(&member["name"]));
            self.lines.push(match variant(&member["inner"]) {
                ("function", function) => call(syntax, &path, function, &block["generics"], None)?,
                (_, constant) => format!("fn f() -> {} {{ {path} }}", syntax.ty(&constant["type"])?),
            });
        }
        Ok(())
    }
}

/// A function with the same signature, which calls it. `outer` are the generics of its impl, and `of_trait` its trait.
fn call(syntax: Syntax<'_>, path: &str, function: &Value, outer: &Value, of_trait: Option<&str>) -> Result<String> {
    let (mut parameters, mut clauses) = (Vec::from_iter(of_trait.map(|name| format!("This: {name}"))), Vec::new());
    syntax.generics(outer, &mut parameters, &mut clauses)?;
    syntax.generics(&function["generics"], &mut parameters, &mut clauses)?;

    // Without `self`, elision cannot tell that the result borrows from the first argument, so that lifetime gets a name.
    let inputs = list(&function["sig"]["inputs"]);
    let is_method = inputs.first().is_some_and(|input| input[0] == "self" && input[1]["borrowed_ref"].is_object());
    let named = if is_method { Syntax { elided: "'s", ..syntax } } else { syntax };
    if is_method {
        parameters.insert(0, "'s".to_owned());
    }
    let (mut declared, mut passed) = (Vec::new(), Vec::new());
    for (index, input) in inputs.iter().enumerate() {
        declared.push(format!("a{index}: {}", if index == 0 { named } else { syntax }.ty(&input[1])?));
        passed.push(format!("a{index}"));
    }

    let around = |before: &str, all: Vec<String>, after: &str| {
        if all.is_empty() { String::new() } else { format!("{before}{}{after}", all.join(", ")) }
    };
    Ok(format!(
        "{}fn f{}({}){}{} {{ {path}({}) }}",
        if function["header"]["is_const"] == true { "const " } else { "" },
        around("<", parameters, ">"),
        declared.join(", "),
        named.output(&function["sig"])?,
        around(" where ", clauses, ""),
        passed.join(", ")
    ))
}
