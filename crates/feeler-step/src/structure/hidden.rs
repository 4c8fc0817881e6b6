//! Items that a file marks as invisible (ISO 10303-46). They are tools, patterns and old states, and no part of the shape.

use super::rivals::Source;
use super::{Link, Target, Walker};
use crate::part21::{Entity, File};
use std::collections::HashSet;

const STYLES: [&str; 2] = ["STYLED_ITEM", "OVER_RIDING_STYLED_ITEM"];

/// The item that a style applies to wherever it is used. A style for one instance alone gives none.
fn styled(style: Entity) -> Option<u64> {
    let is_general = !style.which(&STYLES).is_empty() && !style.types().any(|name| name.starts_with("CONTEXT_"));
    style.attributes("STYLED_ITEM", 1).get(1, "item").entity().ok().filter(|_| is_general).map(Entity::number)
}

fn members(list: Entity<'_>, index: usize) -> impl Iterator<Item = Entity<'_>> {
    let members = list.attributes(list.type_name(), 0).get(index, "items").list();
    members.into_iter().flatten().filter_map(|member| member.entity().ok())
}

/// The numbers of the invisible items and representations. What is hidden in one view only is not among them.
pub(super) fn read(file: &File) -> HashSet<u64> {
    let marks = file.entities_of(|name| name == "INVISIBILITY").filter(|mark| mark.types().count() == 1);
    let mut hidden = HashSet::new();
    for marked in marks.flat_map(|mark| members(mark, 0)) {
        if hidden.insert(marked.number()) && marked.types().any(|name| name.starts_with("PRESENTATION_LAYER")) {
            hidden.extend(members(marked, 2).map(Entity::number));
        }
    }
    if hidden.is_empty() {
        return hidden;
    }

    // An item is hidden by way of its styles only if all of them are.
    let (invisible, visible): (Vec<_>, Vec<_>) =
        file.entities_of(|name| STYLES.contains(&name)).partition(|style| hidden.contains(&style.number()));
    let shown: HashSet<u64> = visible.into_iter().filter_map(styled).collect();
    hidden.extend(invisible.into_iter().filter_map(styled).filter(|item| !shown.contains(item)));
    hidden
}

impl Walker<'_> {
    /// Whether the link that an item gave is part of the shape. If not, that is noted.
    pub(super) fn is_shown(&mut self, source: Source, link: &Link) -> bool {
        if ![source.item, source.representation].iter().any(|entity| self.hidden.contains(&entity.number())) {
            return true;
        }
        self.graph.notes.add("a body that is marked invisible was left out", source.item);
        if let Target::Node(node) = link.target {
            self.graph.nodes[node].is_replaced = true;
        }
        false
    }
}
