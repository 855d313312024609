//! The hypotheses that a mapping starts from when filters ask for some.

use super::Run;
use crate::analogy::bindings::Link;
use crate::analogy::choices::choose;
use crate::analogy::filter::banned;
use crate::analogy::lists::Lists;
use crate::analogy::network::HypothesisId;
use crate::analogy::{Case, Filter, MatchError};

/// How many ways of meeting the filters are each merged.
const SEEDS: usize = 16;

impl Run<'_> {
    /// Consistent sets of hypotheses that have all that the filters ask for. Without such filters
    /// there is one, which is empty.
    pub(super) fn seeds(&self) -> Result<Lists<HypothesisId>, MatchError> {
        let mut rows = Lists::default();
        let mut bindings = self.no_bindings();
        let mut choose =
            |rows: &_, most| choose(rows, |id| self.network.links(id), &mut bindings, most);
        for link in self.required() {
            let all = self.hypotheses_where(|pair| pair == link);
            if all.is_empty() {
                return Err(MatchError::Unalignable(link.base, link.target));
            }
            rows.add(all.into_iter().filter(|&id| !self.banned[id as usize]));
            let found = choose(&rows, 1);
            if found.picks.len() == 0 && !found.cut_short {
                return Err(MatchError::Contradiction(link.base, link.target, self.opponent(link)));
            }
        }
        for filter in self.filters {
            let (base, target) = self.cases;
            let maps = |case: &Case, own, item| own == item || case[own].functor == item;
            let all = match *filter {
                Filter::Mapped(item) => self.hypotheses_where(|pair| maps(base, pair.base, item)),
                Filter::MappedInTarget(item) => {
                    self.hypotheses_where(|pair| maps(target, pair.target, item))
                }
                _ => continue,
            };
            rows.add(all.into_iter().filter(|&id| !self.banned[id as usize]));
        }
        let mut found = choose(&rows, SEEDS);
        if found.cut_short {
            found = choose(&self.network.most_agreeable_first(&rows, &self.guide()?), SEEDS);
        }
        Ok(found.picks)
    }

    /// The position of the first filter that alone rules out a required correspondence.
    fn opponent(&self, link: Link) -> Option<usize> {
        let (own, network) = (self.hypotheses_where(|pair| pair == link), &self.network);
        self.filters.iter().position(|filter| {
            let banned = banned(network, self.cases.0, self.cases.1, std::slice::from_ref(filter));
            let mut rows = Lists::default();
            rows.add(own.iter().copied().filter(|&id| !banned[id as usize]));
            if let Filter::Required(base, target) = *filter {
                rows.add(self.hypotheses_where(|pair| pair == Link { base, target }));
            }
            let found = choose(&rows, |id| network.links(id), &mut self.no_bindings(), 1);
            found.picks.len() == 0 && !found.cut_short
        })
    }

    fn hypotheses_where(&self, wanted: impl Fn(Link) -> bool) -> Vec<HypothesisId> {
        let network = &self.network;
        let live = network.ids().filter(|&id| !network[id].released);
        let mut found: Vec<_> = live.filter(|&id| wanted(network[id].pair)).collect();
        found.sort_by_key(|&id| network[id].pair);
        found
    }
}
