//! A consistent set of kernels that can be changed one kernel at a time.

use super::kernels::{FREE, KernelId, Kernels, LinkId};

pub(super) struct Selection<'a> {
    kernels: &'a Kernels,
    chosen: Vec<bool>,
    /// For each node, the link that holds it. One more is always free, for kernels with no links.
    holders: Vec<LinkId>,
    /// For each link, how many chosen kernels have it, and their weight.
    link_uses: Vec<(u32, i64)>,
    /// For each shared hypothesis, how many chosen kernels have it.
    shared_uses: Vec<u32>,
    /// For each kernel, the link that last kept it out. It usually does so again, so it is tried first.
    obstacles: Vec<(LinkId, [u32; 2])>,
    pub score: i64,
}

impl<'a> Selection<'a> {
    pub fn new(kernels: &'a Kernels) -> Selection<'a> {
        let first = |links: &[LinkId]| match links.first() {
            Some(&link) => (link, kernels.ends[link as usize]),
            None => (FREE, [kernels.nodes as u32; 2]),
        };
        Selection {
            kernels,
            obstacles: kernels.links.iter().map(first).collect(),
            chosen: vec![false; kernels.tops.len()],
            holders: vec![FREE; kernels.nodes + 1],
            link_uses: vec![(0, 0); kernels.ends.len()],
            shared_uses: vec![0; kernels.worths.len()],
            score: 0,
        }
    }

    #[inline]
    pub fn has(&self, kernel: KernelId) -> bool {
        self.chosen[kernel as usize]
    }

    pub fn members(&self) -> Vec<KernelId> {
        let mut members = Vec::with_capacity(self.chosen.len().min(self.holders.len()));
        members.extend(self.kernels.ids().filter(|&kernel| self.has(kernel)));
        members
    }

    #[inline]
    pub fn holder(&self, node: u32) -> LinkId {
        self.holders[node as usize]
    }

    /// How many chosen kernels have the link.
    #[inline]
    pub fn uses(&self, link: LinkId) -> u32 {
        self.link_uses[link as usize].0
    }

    /// The weight of the chosen kernels that have the link.
    #[inline]
    pub fn support(&self, link: LinkId) -> i64 {
        self.link_uses[link as usize].1
    }

    /// Whether the link is in force, or both its ends are free.
    #[inline]
    pub fn admits(&self, link: LinkId) -> bool {
        self.admits_at(link, self.kernels.ends[link as usize])
    }

    #[inline]
    fn admits_at(&self, link: LinkId, ends: [u32; 2]) -> bool {
        let [base, target] = ends.map(|node| self.holder(node));
        (base == link) | (base & target == FREE)
    }

    #[inline]
    pub fn fits(&mut self, kernel: KernelId) -> bool {
        let (link, ends) = self.obstacles[kernel as usize];
        self.admits_at(link, ends) && self.has_no_obstacle(kernel)
    }

    fn has_no_obstacle(&mut self, kernel: KernelId) -> bool {
        let obstacle = self.kernels.links[kernel].iter().find(|&&link| !self.admits(link));
        if let Some(&link) = obstacle {
            self.obstacles[kernel as usize] = (link, self.kernels.ends[link as usize]);
        }
        obstacle.is_none()
    }

    /// Adds the kernel if it is new and fits.
    #[inline]
    pub fn offer(&mut self, kernel: KernelId) -> bool {
        let wanted = !self.has(kernel) && self.fits(kernel);
        if wanted {
            self.add(kernel);
        }
        wanted
    }

    /// Adds a new kernel that fits.
    pub fn add(&mut self, kernel: KernelId) {
        let kernels = self.kernels;
        self.chosen[kernel as usize] = true;
        let weight = kernels.weights[kernel as usize];
        self.score += weight;
        for &link in &kernels.links[kernel] {
            let uses = &mut self.link_uses[link as usize];
            *uses = (uses.0 + 1, uses.1.saturating_add(weight));
            kernels.ends[link as usize].iter().for_each(|&end| self.holders[end as usize] = link);
        }
        for &id in &kernels.shared[kernel] {
            let uses = &mut self.shared_uses[id as usize];
            self.score -= i64::from(*uses > 0) * kernels.worths[id as usize];
            *uses += 1;
        }
    }

    /// Removes a chosen kernel, and reports each node that this frees.
    #[inline]
    pub fn remove(&mut self, kernel: KernelId, mut freed: impl FnMut(u32)) {
        let kernels = self.kernels;
        self.chosen[kernel as usize] = false;
        let weight = kernels.weights[kernel as usize];
        self.score -= weight;
        for &link in &kernels.links[kernel] {
            let uses = &mut self.link_uses[link as usize];
            *uses = (uses.0 - 1, uses.1.saturating_sub(weight));
            if uses.0 == 0 {
                for end in kernels.ends[link as usize] {
                    self.holders[end as usize] = FREE;
                    freed(end);
                }
            }
        }
        for &id in &kernels.shared[kernel] {
            let uses = &mut self.shared_uses[id as usize];
            *uses -= 1;
            self.score += i64::from(*uses > 0) * kernels.worths[id as usize];
        }
    }

    /// Starts again from nothing, and offers these kernels in order.
    pub fn refill(&mut self, order: impl IntoIterator<Item = KernelId>) {
        self.chosen.fill(false);
        self.holders.fill(FREE);
        self.link_uses.fill((0, 0));
        self.shared_uses.fill(0);
        self.score = 0;
        order.into_iter().for_each(|kernel| _ = self.offer(kernel));
    }
}
