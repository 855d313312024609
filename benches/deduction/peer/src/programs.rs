//! The programs of `workloads.py`, rule for rule, each compiled by `ascent!` and `ascent_par!`.

use std::mem::ManuallyDrop;

use crate::tables::Tables;

/// Defines `fn $name`, which reads the inputs, runs the rules and counts the output relation.
macro_rules! program {
    ($name:ident: $($input:ident / $arity:literal),+ => $output:ident { $($rules:tt)* }) => {
        fn $name(tables: &mut Tables, parallel: bool) -> usize {
            ascent::ascent! { struct Serial; $($rules)* }
            ascent::ascent_par! { struct Parallel; $($rules)* }
            macro_rules! run {
                ($program:ident) => {{
                    let mut program = ManuallyDrop::new($program::default());
                    $(program.$input = tables.read::<$arity, _, _>(stringify!($input));)+
                    program.run();
                    program.$output.len()
                }};
            }
            if parallel { run!(Parallel) } else { run!(Serial) }
        }
    };
}

pub fn count(program: &str, tables: &mut Tables, parallel: bool) -> Option<usize> {
    let run = match program {
        "closure" => closure,
        "same-generation" => same_generation,
        "points-to" => points_to,
        "aliasing" => aliasing,
        "triangles" => triangles,
        "liveness" => liveness,
        "ontology" => ontology,
        "compound" => compound,
        "aggregates" => aggregates,
        "contexts" => contexts,
        _ => return None,
    };
    Some(run(tables, parallel))
}

program!(closure: edge/2 => path {
    relation edge(u32, u32);
    relation path(u32, u32);
    path(x, y) <-- edge(x, y);
    path(x, z) <-- path(x, y), edge(y, z);
});

program!(same_generation: parent/2 => peer {
    relation parent(u32, u32);
    relation peer(u32, u32);
    peer(x, y) <-- parent(x, p), parent(y, p), if x != y;
    peer(x, y) <-- parent(x, a), peer(a, b), parent(y, b);
});

program!(points_to: address/2, assign/2, load/2, store/2 => points_to {
    relation address(u32, u32);
    relation assign(u32, u32);
    relation load(u32, u32);
    relation store(u32, u32);
    relation points_to(u32, u32);
    points_to(y, x) <-- address(y, x);
    points_to(y, x) <-- assign(y, z), points_to(z, x);
    points_to(y, w) <-- load(y, x), points_to(x, z), points_to(z, w);
    points_to(z, w) <-- store(y, x), points_to(y, z), points_to(x, w);
});

program!(aliasing: assign/2, deref/2 => value_alias {
    relation assign(u32, u32);
    relation deref(u32, u32);
    relation flow(u32, u32);
    relation memory_alias(u32, u32);
    relation value_alias(u32, u32);
    flow(x, y) <-- assign(x, y);
    flow(x, x) <-- assign(x, _);
    flow(y, y) <-- assign(_, y);
    flow(x, y) <-- assign(x, z), memory_alias(z, y);
    flow(x, y) <-- flow(x, z), flow(z, y);
    memory_alias(x, w) <-- deref(y, x), value_alias(y, z), deref(z, w);
    value_alias(x, y) <-- flow(z, x), flow(z, y);
    value_alias(x, y) <-- flow(z, x), memory_alias(z, w), flow(w, y);
});

program!(triangles: edge/2 => triangle {
    relation edge(u32, u32);
    relation triangle(u32, u32, u32);
    triangle(x, y, z) <-- edge(x, y), edge(y, z), edge(z, x);
});

program!(liveness: cfg/2, uses/2, defines/2 => live {
    relation cfg(u32, u32);
    relation uses(u32, u32);
    relation defines(u32, u32);
    relation live(u32, u32);
    live(p, v) <-- uses(p, v);
    live(p, v) <-- live(q, v), cfg(p, q), !defines(p, v);
});

program!(ontology: triple/3, subproperty/2, subclass/2, domain/2 => typed {
    relation triple(u32, u32, u32);
    relation subproperty(u32, u32);
    relation subclass(u32, u32);
    relation domain(u32, u32);
    relation related(u32, u32, u32);
    relation typed(u32, u32);
    related(s, p, o) <-- triple(s, p, o);
    related(s, q, o) <-- related(s, p, o), subproperty(p, q);
    typed(s, c) <-- related(s, p, _), domain(p, c);
    typed(s, d) <-- typed(s, c), subclass(c, d);
});

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Point {
    Entry(u32),
    Site(u32, u32),
}

program!(compound: calls/3, contains/2 => reaches {
    relation calls(u32, u32, u32);
    relation contains(u32, u32);
    relation step(Point, Point);
    relation reaches(Point, Point);
    step(Point::Entry(*f), Point::Site(*f, *s)) <-- contains(f, s);
    step(Point::Site(*f, *s), Point::Entry(*g)) <-- calls(f, s, g);
    reaches(a, b) <-- step(a, b);
    reaches(a, c) <-- reaches(a, b), step(b, c);
});

program!(aggregates: reports/2 => large {
    relation reports(u32, u32);
    relation under(u32, u32);
    relation boss(u32);
    relation size(u32, usize);
    relation large(u32, usize);
    under(x, y) <-- reports(x, y);
    under(x, z) <-- under(x, y), reports(y, z);
    boss(b) <-- reports(_, b);
    size(b, n) <-- boss(b), agg n = ascent::aggregators::count() in under(_, b);
    large(b, n) <-- size(b, n), if *n > 2;
});

// Ascent has no contexts, so the case is one more column.
program!(contexts: case/1, link/3 => path {
    relation case(u32);
    relation link(u32, u32, u32);
    relation path(u32, u32, u32);
    path(c, x, y) <-- case(c), link(c, x, y);
    path(c, x, z) <-- path(c, x, y), link(c, y, z);
});
