//! Occurrences that pick one instance deep within an assembly, and may give it a place or a shape of its own, as in a
//! flexible sub-assembly (`specified_higher_usage_occurrence`, ISO 10303-44). They add no body.

use super::links::Usage;
use super::tables::{HIGHER_USAGE, occurrence_ends, related};
use super::{Target, Walker};
use crate::error::{ErrorKind, Result};
use crate::geometry::Similarity;
use crate::part21::Entity;
use feeler_io::tree::MAX_DEPTH;
use std::collections::HashMap;

impl<'a> Walker<'a> {
    pub(super) fn higher_usages(&mut self) -> Result<()> {
        let mut changes = Vec::new();
        for usage in self.file.entities_of(|name| name == HIGHER_USAGE) {
            if self.tables.placements.contains_key(&usage.number()) || self.tables.shapes.contains_key(&usage.number())
            {
                changes.push((usage, self.chain(usage)?));
            }
        }
        if changes.is_empty() {
            return Ok(());
        }

        // A sub-assembly must be final before an outer one copies it, and a parent must stand before its child is placed.
        let heights = self.heights();
        changes.sort_by_key(|(_, chain)| (heights[chain[0].0], chain.len()));
        let mut copied_for = HashMap::new();
        changes.into_iter().try_for_each(|(usage, chain)| self.change_instance(usage, &chain, &mut copied_for))
    }

    /// The node and the index of each link, from the assembly down to the instance.
    fn chain(&self, usage: Entity<'a>) -> Result<Vec<(usize, usize)>> {
        let link =
            |step: Entity| self.usages.get(&step.number()).copied().ok_or_else(|| step.misplaced("an occurrence"));
        let (mut chain, mut upper) = (Vec::new(), usage);
        while let Some(own) = upper.attributes_if(HIGHER_USAGE, 6) {
            if chain.len() == MAX_DEPTH {
                return Err(usage.error(ErrorKind::Limit, format!("assemblies nest more than {MAX_DEPTH} deep")));
            }
            chain.push(link(own.get(1, "next_usage").entity()?)?);
            upper = own.get(0, "upper_usage").entity()?;
        }
        chain.push(link(upper)?);
        chain.reverse();
        let follows =
            |pair: &[(usize, usize)]| self.graph.nodes[pair[0].0].links[pair[0].1].target == Target::Node(pair[1].0);
        if chain.windows(2).all(follows) { Ok(chain) } else { Err(usage.invalid("its occurrences form no chain")) }
    }

    /// How many levels lie under each node.
    fn heights(&self) -> Vec<usize> {
        let mut heights = vec![0; self.graph.nodes.len()];
        for _ in 0..MAX_DEPTH {
            let over = |link: &super::Link| if let Target::Node(child) = link.target { heights[child] + 1 } else { 0 };
            let next: Vec<usize> =
                self.graph.nodes.iter().map(|node| node.links.iter().map(over).max().unwrap_or(0)).collect();
            if std::mem::replace(&mut heights, next) == heights {
                break;
            }
        }
        heights
    }

    /// `copied_for` holds the assembly for which each copy of a node was made.
    fn change_instance(
        &mut self,
        usage: Entity<'a>,
        chain: &[(usize, usize)],
        copied_for: &mut HashMap<usize, usize>,
    ) -> Result<()> {
        let (top, (parent, last)) = (chain[0].0, chain[chain.len() - 1]);
        let component = self.product_node(occurrence_ends(usage)?[1]);
        let relationship = self.tables.placements.get(&usage.number()).copied();
        let ends = relationship.map(related).transpose()?.into_iter().flatten();
        let is_local = ends.into_iter().any(|end| self.owners.get(&end.number()) == Some(&parent));
        let Some(Usage { shape, placement }) = self.usage(usage, if is_local { parent } else { top }, component)?
        else {
            return Ok(());
        };

        // Other instances share the nodes on the way down, so this one gets copies of them.
        let (mut node, mut parent_in_top) = (top, Similarity::IDENTITY);
        for &(_, index) in &chain[..chain.len() - 1] {
            let link = self.graph.nodes[node].links.get(index).map(|link| (link.target, link.placement));
            let Some((Target::Node(mut child), step)) = link else { return Err(replaced(usage)) };
            if copied_for.get(&child) != Some(&top) {
                (0..self.graph.nodes[child].links.len()).try_for_each(|_| self.visit(usage))?;
                self.graph.nodes[child].is_replaced = true;
                self.graph.nodes.push(self.graph.nodes[child].clone());
                child = self.graph.nodes.len() - 1;
                self.graph.nodes[node].links[index].target = Target::Node(child);
                copied_for.insert(child, top);
            }
            (node, parent_in_top) = (child, parent_in_top.after(&step));
        }

        let link = self.graph.nodes[node].links.get_mut(last).ok_or_else(|| replaced(usage))?;
        link.placement = if is_local { placement } else { parent_in_top.inverse().after(&placement) };
        if shape != component {
            link.target = Target::Node(shape);
        }
        Ok(())
    }
}

fn replaced(usage: Entity) -> crate::StepError {
    usage.invalid("it picks a part of a sub-assembly that has been given another shape")
}
