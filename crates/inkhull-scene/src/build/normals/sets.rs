//! Union-find.

/// Disjoint sets, each named by its least member.
#[derive(Default)]
pub(super) struct Sets {
    parents: Vec<u32>,
}

impl Sets {
    /// Starts again, with each of `0..count` alone.
    pub(super) fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    pub(super) fn find(&mut self, mut item: u32) -> u32 {
        while self.parents[item as usize] != item {
            let grandparent = self.parents[self.parents[item as usize] as usize];
            self.parents[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    /// Returns the set that remains and the one that went into it, unless they were one already.
    pub(super) fn join(&mut self, a: u32, b: u32) -> Option<[usize; 2]> {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b) as usize] = a.min(b);
        (a != b).then_some([a.min(b) as usize, a.max(b) as usize])
    }
}
