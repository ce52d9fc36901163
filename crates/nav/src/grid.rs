//! Finds the boxes near a place, by cells in the horizontal plane.

use glam::Vec2;
use racc_base::geometry::Bounds;

/// Cells grow on huge maps, so that there are never more than this many along a side.
const MOST_CELLS: f32 = 128.0;
/// And they grow where many boxes are huge, so that all cells together list no more than this.
const MOST_ENTRIES: usize = 1 << 20;

/// A box grown to whole units. Each entry has one, so that most are ruled out without a look elsewhere.
#[derive(Clone, Copy)]
struct Rough([[i16; 3]; 2]);

impl Rough {
    fn of(bounds: &Bounds) -> Rough {
        Rough(
            [bounds.min - 1.0, bounds.max + 1.0]
                .map(|corner| corner.to_array().map(|axis| axis as i16)),
        )
    }

    fn touches(self, Rough([min, max]): Rough) -> bool {
        (0..3).fold(true, |touches, axis| {
            touches & (self.0[0][axis] <= max[axis]) & (self.0[1][axis] >= min[axis])
        })
    }
}

#[derive(Default)]
pub struct Grid {
    corner: Vec2,
    cell: f32,
    size: [usize; 2],
    /// Where each cell's entries begin.
    starts: Vec<u32>,
    entries: Vec<(u32, Rough)>,
    boxes: Vec<Bounds>,
}

impl Grid {
    pub fn new(boxes: Vec<Bounds>, cell: f32) -> Grid {
        let all = boxes
            .iter()
            .copied()
            .reduce(Bounds::union)
            .unwrap_or_default();
        let extent = all.size().truncate();
        let with_cell = |cell: f32| Grid {
            corner: all.min.truncate(),
            cell,
            size: (extent / cell).to_array().map(|cells| cells as usize + 1),
            ..Grid::default()
        };
        let mut grid = with_cell(cell.max(extent.max_element() / MOST_CELLS));
        while grid.size != [1, 1] && grid.is_overfilled_by(&boxes) {
            grid = with_cell(2.0 * grid.cell);
        }
        let size = grid.size;
        let mut filed = Vec::new();
        for (index, bounds) in boxes.iter().enumerate() {
            filed.extend(
                grid.cells(bounds)
                    .map(|(x, y)| ((y * size[0] + x) as u32, index as u32)),
            );
        }
        filed.sort_unstable();
        let cells = 0..=(size[0] * size[1]) as u32;
        grid.starts = cells
            .map(|cell| filed.partition_point(|entry| entry.0 < cell) as u32)
            .collect();
        grid.entries = filed
            .into_iter()
            .map(|(_, index)| (index, Rough::of(&boxes[index as usize])))
            .collect();
        grid.boxes = boxes;
        grid
    }

    fn is_overfilled_by(&self, boxes: &[Bounds]) -> bool {
        let mut entries = boxes.iter().flat_map(|bounds| self.cells(bounds));
        entries.nth(MOST_ENTRIES).is_some()
    }

    fn cell_of(&self, point: Vec2) -> (usize, usize) {
        let cell = (point - self.corner) / self.cell;
        (
            (cell.x as usize).min(self.size[0] - 1),
            (cell.y as usize).min(self.size[1] - 1),
        )
    }

    fn cells(&self, bounds: &Bounds) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (low, high) = (
            self.cell_of(bounds.min.truncate()),
            self.cell_of(bounds.max.truncate()),
        );
        (low.1..high.1 + 1).flat_map(move |y| (low.0..high.0 + 1).map(move |x| (x, y)))
    }

    /// Calls `visit` once with the index of each box that touches `within`.
    pub fn each(&self, within: Bounds, mut visit: impl FnMut(usize)) {
        if self.boxes.is_empty() {
            return;
        }
        let (low, high) = (
            self.cell_of(within.min.truncate()),
            self.cell_of(within.max.truncate()),
        );
        let rough = Rough::of(&within);
        for y in low.1..high.1 + 1 {
            for x in low.0..high.0 + 1 {
                let cell = y * self.size[0] + x;
                for &(index, own) in
                    &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize]
                {
                    let bounds = &self.boxes[index as usize];
                    // A box is filed in many cells, and reported from the first that both share.
                    if own.touches(rough)
                        && bounds.touches(&within)
                        && (low == high
                            || self.cell_of(bounds.min.max(within.min).truncate()) == (x, y))
                    {
                        visit(index as usize);
                    }
                }
            }
        }
    }

    pub fn collect(&self, within: Bounds) -> Vec<usize> {
        let mut found = Vec::new();
        self.each(within, |index| found.push(index));
        found
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..])
            + size_of_val(&self.entries[..])
            + size_of_val(&self.boxes[..])
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn each_touching_box_is_found_exactly_once() {
        let boxes: Vec<_> = (0..60_u8)
            .map(f32::from)
            .map(|n| {
                Bounds::around(
                    Vec3::new(n * 37.0 % 500.0, n * 91.0 % 400.0, 0.0),
                    Vec3::splat(n * 2.0),
                )
            })
            .collect();
        let grid = Grid::new(boxes.clone(), 64.0);
        for query in &boxes {
            let mut found = grid.collect(*query);
            found.sort_unstable();
            assert_eq!(
                found,
                (0..60)
                    .filter(|&index| boxes[index].touches(query))
                    .collect::<Vec<_>>()
            );
        }
    }
}
