//! Dijkstra's flood, for the graphs that have no mesh to search: a draft's, and that of the posts.

use std::collections::BinaryHeap;

use super::Queued;

/// Its user takes each node in turn, and offers that node's neighbours.
pub struct Flood {
    costs: Vec<f32>,
    touched: Vec<usize>,
    open: BinaryHeap<Queued<usize>>,
}

impl Flood {
    pub fn new(nodes: usize) -> Flood {
        Flood {
            costs: vec![f32::INFINITY; nodes],
            touched: Vec::new(),
            open: BinaryHeap::new(),
        }
    }

    pub fn start(&mut self, from: usize) {
        for node in self.touched.drain(..) {
            self.costs[node] = f32::INFINITY;
        }
        self.open.clear();
        self.offer(from, 0.0);
    }

    /// The least that has been offered for a node.
    pub fn cost(&self, node: usize) -> f32 {
        self.costs[node]
    }

    pub fn offer(&mut self, node: usize, cost: f32) {
        if cost < self.costs[node] {
            self.costs[node] = cost;
            self.touched.push(node);
            self.open.push(Queued { cost, item: node });
        }
    }

    /// The cheapest node that has not been taken at its present cost, unless that is over `most`.
    pub fn take_within(&mut self, most: f32) -> Option<usize> {
        loop {
            let &Queued { cost, item } = self.open.peek().filter(|next| next.cost <= most)?;
            self.open.pop();
            if cost == self.costs[item] {
                return Some(item);
            }
        }
    }
}
