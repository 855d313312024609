//! Format version 1: each kind of record as words. `docs/database.md` describes it.

use std::path::Path;

use super::blob::{Reader, Writer, damaged, reserve};
use super::error::Result;
use crate::store::{Origin, Place, Segment, Signature, SourceId, Sources, Table};
use crate::term::{Image, Index, Number, Packed, TermId};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Head {
    /// How many commits there have been.
    pub commits: u64,
    /// The [`conventions`](crate::term::conventions) of the stored terms.
    pub conventions: u64,
    /// How many statements have been retracted since unused terms were last dropped.
    pub retractions: u64,
}

impl Head {
    pub fn write(self) -> Writer {
        let mut out = Writer::default();
        [self.commits, self.conventions, self.retractions].into_iter().for_each(|n| out.long(n));
        out
    }

    pub fn read(mut from: Reader<'_>) -> Result<Head> {
        if !from.has_more()? {
            return Ok(Head::default());
        }
        Ok(Head { commits: from.long()?, conventions: from.long()?, retractions: from.long()? })
    }
}

/// The sources from `first` on. `folder` holds the database.
pub(super) fn write_sources(sources: &Sources, first: usize, folder: &Path) -> Writer {
    let mut out = Writer::default();
    for name in (first..sources.len()).map(|at| sources.name(SourceId(at as u32))) {
        let within = Path::new(&*name.identity).strip_prefix(folder).ok().and_then(Path::to_str);
        [&name.shown, &*name.identity, within.unwrap_or("")].iter().for_each(|text| out.text(text));
    }
    out
}

pub(super) fn read_sources(mut from: Reader<'_>, folder: &Path) -> Result<Sources> {
    let mut sources = Sources::default();
    while from.has_more()? {
        let (shown, identity, within) = (from.text()?, from.text()?, from.text()?);
        // A file that was moved or copied along with the database is still the same source.
        let beside = folder.join(&within);
        let is_moved = !within.is_empty() && beside != Path::new(&identity) && beside.is_file();
        sources.push(&shown, &if is_moved { beside.display().to_string() } else { identity });
    }
    Ok(sources)
}

const INTEGER: u32 = 0;
const FLOAT: u32 = 1;
const SPELLED: u32 = 2;

pub(super) fn write_terms(Image { packed, elements, lengths }: &Image) -> Writer {
    let mut out = Writer::default();
    out.text(&packed.text);
    out.array(packed.bounds.windows(2).map(|name| (name[1] - name[0]) as u32));
    out.long(packed.numbers.len() as u64);
    for number in &packed.numbers {
        let (tag, bits) = match (number.as_i64(), number.is_exact()) {
            (Some(small), _) => (INTEGER, Some(small as u64)),
            (None, false) => (FLOAT, Some(number.to_f64().to_bits())),
            (None, true) => (SPELLED, None),
        };
        out.words([tag]);
        match bits {
            Some(bits) => out.long(bits),
            None => out.text(&number.to_string()),
        }
    }
    out.array(elements.iter().map(|id| id.raw()));
    out.array(lengths.iter().copied());
    for index in [&packed.by_name, &packed.by_number, &packed.by_elements] {
        out.array(index.starts.iter().copied());
        out.array(index.rows.iter().copied());
    }
    out
}

pub(super) fn read_terms(mut from: Reader<'_>) -> Result<Image> {
    let (text, mut bounds, mut end) = (from.text()?, vec![0], 0);
    from.extend(&mut bounds, |length| {
        end += length as usize;
        end
    })?;
    let (count, mut numbers) = (from.count()?, Vec::new());
    reserve(&mut numbers, count)?;
    for _ in 0..count {
        let number = match from.words()? {
            [INTEGER] => Some(Number::from(from.long()? as i64)),
            [FLOAT] => Number::from_f64(f64::from_bits(from.long()?)),
            _ => Number::parse(&from.text()?).and_then(std::result::Result::ok),
        };
        numbers.push(number.ok_or_else(damaged)?);
    }
    let (elements, lengths) = (from.array(TermId::from_raw)?, from.array(u32::from)?);
    let mut index = || -> Result<_> {
        Ok(Index { starts: from.array(u32::from)?, rows: from.array(u32::from)? })
    };
    let (by_name, by_number, by_elements) = (index()?, index()?, index()?);
    let packed = Packed { text, bounds, numbers, by_name, by_number, by_elements };
    Ok(Image { packed, elements, lengths })
}

pub(super) fn write_statements(segment: &Segment) -> Writer {
    let mut out = Writer::default();
    for table in &segment.tables {
        out.words([table.signature.predicate.raw(), table.signature.arity as u32]);
        out.long(table.len() as u64);
        out.array(table.arguments.iter().map(|id| id.raw()));
        let place = |origin: &Origin| [origin.microtheory.raw(), origin.source.0];
        for run in table.origins.chunk_by(|a, b| place(a) == place(b)) {
            out.words(place(&run[0]));
            out.array(run.iter().map(|origin| origin.line));
        }
    }
    out
}

pub(super) fn read_statements(mut from: Reader<'_>) -> Result<Segment> {
    let mut tables = Vec::new();
    while from.has_more()? {
        let ([predicate, arity], rows) = (from.words()?, from.count()?);
        let signature = Signature { predicate: TermId::from_raw(predicate), arity: arity as usize };
        let (arguments, mut origins) = (from.array(TermId::from_raw)?, Vec::new());
        reserve(&mut origins, rows)?;
        while origins.len() < rows {
            let [microtheory, source] = from.words()?;
            let (microtheory, source) = (TermId::from_raw(microtheory), SourceId(source));
            from.extend(&mut origins, |line| Origin { microtheory, source, line })?;
        }
        tables.push(Table::new(signature, arguments, origins));
    }
    Ok(Segment::new(tables))
}

pub(super) fn write_retractions(places: &[Place]) -> Writer {
    let mut out = Writer::default();
    out.words(places.iter().flat_map(|&(table, row)| [table, row]));
    out
}

pub(super) fn read_retractions(mut from: Reader<'_>) -> Result<imbl::OrdSet<Place>> {
    let mut places = imbl::OrdSet::new();
    while from.has_more()? {
        places.insert(from.words()?.into());
    }
    Ok(places)
}
