//! Tab-separated files of names, read as rows of interned numbers.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

/// The tables of one folder. Nothing is freed, since the process is about to end.
pub struct Tables {
    folder: PathBuf,
    names: ManuallyDrop<foldhash::HashMap<&'static [u8], u32>>,
}

impl Tables {
    pub fn new(folder: &str) -> Tables {
        Tables { folder: folder.into(), names: ManuallyDrop::default() }
    }

    pub fn read<const ARITY: usize, Row, Rows>(&mut self, relation: &str) -> Rows
    where
        Row: From<[u32; ARITY]>,
        Rows: FromIterator<Row>,
    {
        let path = self.folder.join(format!("{relation}.tsv"));
        let text = std::fs::read(&path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
        let mut ids = text.leak().split(|&byte| byte == b'\t' || byte == b'\n').map(|name| {
            let next = self.names.len() as u32;
            (!name.is_empty()).then(|| *self.names.entry(name).or_insert(next))
        });
        std::iter::from_fn(|| {
            let mut row = [0; ARITY];
            for id in &mut row {
                *id = ids.next()??;
            }
            Some(row.into())
        })
        .collect()
    }
}
