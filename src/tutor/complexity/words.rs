//! Where the parts of the three words occur, as bit masks.

/// A set of positions in a word. The end of the word is a position too.
pub(super) type Places = u128;

/// The most letters that [`Places`] can span.
pub(in crate::tutor) const LONGEST: usize = Places::BITS as usize - 1;

/// A part of a word. Of equal parts the first stands for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Span {
    start: u8,
    length: u8,
}

impl Span {
    #[inline]
    pub fn new(start: usize, length: usize) -> Span {
        Span { start: start as u8, length: length as u8 }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.length.into()
    }

    pub fn of(self, word: &[char]) -> &[char] {
        &word[self.start.into()..][..self.len()]
    }
}

#[inline]
pub(super) fn has(places: Places, at: usize) -> bool {
    places >> at & 1 == 1
}

#[inline]
pub(super) fn first(places: Places) -> usize {
    places.trailing_zeros() as usize
}

/// The positions before `end`.
#[inline]
pub(super) fn before(end: usize) -> Places {
    (1 << end) - 1
}

#[inline]
pub(super) fn each(mut places: Places) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (places != 0).then(|| first(places))?;
        places &= places - 1;
        Some(at)
    })
}

/// The most occurrences of a part that do not overlap.
#[inline]
pub(super) fn apart(mut places: Places, length: usize) -> usize {
    let mut count = 0;
    while places != 0 {
        places &= !before(first(places) + length);
        count += 1;
    }
    count
}

/// For each part of one word, where it starts in another.
pub(super) struct Occurrences {
    width: usize,
    places: Vec<Places>,
}

impl Occurrences {
    fn new(of: &[char], within: &[char]) -> Occurrences {
        let width = of.len();
        let mut places = vec![0; width * width];
        for start in (0..width).rev() {
            let letter = letter_places(of[start], within);
            places[start * width] = letter;
            for longer in 1..width - start {
                let found = letter & places[(start + 1) * width + longer - 1] >> 1;
                if found == 0 {
                    break;
                }
                places[start * width + longer] = found;
            }
        }
        Occurrences { width, places }
    }

    #[inline]
    pub fn of(&self, span: Span) -> Places {
        self.places[usize::from(span.start) * self.width + span.len() - 1]
    }

    #[inline]
    pub fn at(&self, start: usize, length: usize) -> Places {
        self.places[start * self.width + length - 1]
    }

    /// Within one word: whether the part has occurred whole before it starts.
    #[inline]
    pub fn is_repeat(&self, start: usize, length: usize) -> bool {
        start + length <= self.width && first(self.at(start, length)) + length <= start
    }
}

fn letter_places(letter: char, word: &[char]) -> Places {
    word.iter().rev().fold(0, |places, &other| places << 1 | Places::from(other == letter))
}

pub(super) struct Words<'a> {
    pub a: &'a [char],
    pub b: &'a [char],
    pub c: &'a [char],
    pub a_in_a: Occurrences,
    pub a_in_b: Occurrences,
    pub c_in_c: Occurrences,
    /// For each letter of a, where it is in c.
    pub letter_in_c: Vec<Places>,
    /// For each length from 1, where a part of c that long starts again.
    pub repeats_in_c: Vec<Places>,
}

impl<'a> Words<'a> {
    pub fn new(a: &'a [char], b: &'a [char], c: &'a [char]) -> Words<'a> {
        let c_in_c = Occurrences::new(c, c);
        let repeats = |length| {
            let starts = (0..c.len()).filter(|&start| c_in_c.is_repeat(start, length));
            starts.fold(0, |places: Places, start| places | 1 << start)
        };
        Words {
            repeats_in_c: (1..).map(repeats).take_while(|&places| places != 0).collect(),
            letter_in_c: a.iter().map(|&letter| letter_places(letter, c)).collect(),
            a_in_a: Occurrences::new(a, a),
            a_in_b: Occurrences::new(a, b),
            c_in_c,
            a,
            b,
            c,
        }
    }

    /// Where in c a repeated variable may end, if it starts at one of `starts`.
    #[inline]
    pub fn after_repeat(&self, starts: Places) -> Places {
        let lengths = self.repeats_in_c.iter().zip(1..);
        lengths.fold(0, |ends, (repeats, length)| ends | (starts & repeats) << length)
    }

    /// Where in c a repeated variable may start, if it ends at one of `ends`.
    #[inline]
    pub fn before_repeat(&self, ends: Places) -> Places {
        let lengths = self.repeats_in_c.iter().zip(1..);
        lengths.fold(0, |starts, (repeats, length)| starts | ends >> length & repeats)
    }
}
