//! A solver that lists every program, in the order that ranks solutions. Its words are ASCII.

#[derive(Default)]
struct Program<'a> {
    u: Vec<&'a str>,
    v: Vec<&'a str>,
}

fn value(word: &str) -> u32 {
    8 * word.len() as u32 + if word.len() > 1 { 4 } else { 0 }
}

/// Every L with both bindings, and its cost with u and with v.
fn left<'a>(
    (a, c): (&'a str, &'a str),
    program: &mut Program<'a>,
    bits: u32,
    each: &mut dyn FnMut(&Program<'a>, u32),
) {
    if a.is_empty() || c.is_empty() {
        return if a == c {
            each(program, bits)
        };
    }
    if a[..1] == c[..1] {
        left((&a[1..], &c[1..]), program, bits + 8, each);
    }
    let count = program.u.len();
    for i in (1..=a.len()).rev().filter(|_| count < 3) {
        for j in (1..=c.len()).rev() {
            program.u.push(&a[..i]);
            program.v.push(&c[..j]);
            let bits = bits + 4 + count as u32 + value(&a[..i]) + value(&c[..j]);
            left((&a[i..], &c[j..]), program, bits, each);
            program.u.pop();
            program.v.pop();
        }
    }
    for x in 0..count {
        if let Some(rest) = a.strip_prefix(program.u[x]).zip(c.strip_prefix(program.v[x])) {
            left(rest, program, bits + 4 + x as u32, each);
        }
    }
}

/// Every R, with its cost and what it spells from v.
fn right(
    b: &str,
    program: &Program<'_>,
    (bits, d): (u32, String),
    each: &mut dyn FnMut(u32, String),
) {
    if b.is_empty() {
        return each(bits, d);
    }
    for (x, (u, v)) in program.u.iter().zip(&program.v).enumerate() {
        if let Some(rest) = b.strip_prefix(u) {
            right(rest, program, (bits + 4 + x as u32, d.clone() + v), each);
        }
    }
    right(&b[1..], program, (bits + 8, d + &b[..1]), each);
}

/// The complexity, the number of minimal programs and their solutions.
pub fn solve(a: &str, b: &str, c: &str) -> Option<(u32, u64, Vec<String>)> {
    let mut best = (u32::MAX, 0, Vec::new());
    left((a, c), &mut Program::default(), 20, &mut |program, bits| {
        right(b, program, (bits, String::new()), &mut |bits, d| {
            if d.len() + a.len() >= b.len() + c.len() && bits <= best.0 {
                if bits < best.0 {
                    best = (bits, 0, Vec::new());
                }
                best.1 += 1;
                best.2.extend((!best.2.contains(&d)).then_some(d));
            }
        });
    });
    (best.1 > 0).then_some(best)
}

/// K(a), K(a:b) and K(a::c).
pub fn parts(a: &str, b: &str, c: &str) -> [u32; 3] {
    let mut least = [8 * a.len() as u32, u32::MAX, u32::MAX];
    left((a, a), &mut Program::default(), 0, &mut |program, bits| {
        if program.u == program.v {
            let bits = bits - program.v.iter().map(|v| value(v)).sum::<u32>();
            least[0] = least[0].min(bits + 10);
            right(b, program, (bits + 13, String::new()), &mut |bits, _| {
                least[1] = least[1].min(bits)
            });
        }
    });
    left((a, c), &mut Program::default(), 17, &mut |_, bits| least[2] = least[2].min(bits));
    least
}
