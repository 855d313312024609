//! The files and other sources that statements come from.

use std::sync::Arc;

use super::SourceId;

pub(crate) struct SourceName {
    /// What messages and proofs call it.
    pub shown: Box<str>,
    /// What makes it the same source when it is loaded again: for a file, its canonical path.
    pub identity: Arc<str>,
}

/// It only grows. Cloning shares it.
#[derive(Clone, Default)]
pub(crate) struct Sources {
    names: imbl::Vector<Arc<SourceName>>,
    by_identity: imbl::HashMap<Arc<str>, Vec<SourceId>>,
}

impl Sources {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, source: SourceId) -> &SourceName {
        &self.names[source.0 as usize]
    }

    /// One source has an id for each way that its name was spelled.
    pub fn with_identity(&self, identity: &str) -> &[SourceId] {
        self.by_identity.get(identity).map_or(&[], Vec::as_slice)
    }

    pub fn intern(&mut self, shown: &str, identity: &str) -> SourceId {
        let mut spellings = self.with_identity(identity).iter().copied();
        let found = spellings.find(|&source| *self.name(source).shown == *shown);
        found.unwrap_or_else(|| self.push(shown, identity))
    }

    /// Gives the next id, even to a name that has one.
    pub fn push(&mut self, shown: &str, identity: &str) -> SourceId {
        let (source, identity) = (SourceId(self.len() as u32), Arc::<str>::from(identity));
        self.by_identity.entry(identity.clone()).or_default().push(source);
        self.names.push_back(Arc::new(SourceName { shown: shown.into(), identity }));
        source
    }
}
