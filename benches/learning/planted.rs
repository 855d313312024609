//! Generated scenes of blocks, labelled by a rule that the learner is not told.

use std::fmt::Write;

use fastrand::Rng;

use super::trial::Case;

#[derive(Clone, Copy)]
pub struct Block {
    colour: &'static str,
    shape: &'static str,
    weight: u32,
    row: u32,
    /// The position of the block that it rests on.
    on: Option<usize>,
}

pub struct Planted {
    pub name: &'static str,
    /// How many clauses the rule has.
    pub clauses: usize,
    holds: fn(&[Block]) -> bool,
}

fn pairs(scene: &[Block]) -> impl Iterator<Item = (Block, Block)> {
    let others = move |a: usize| {
        (0..scene.len()).filter(move |&b| b != a).map(move |b| (scene[a], scene[b]))
    };
    (0..scene.len()).flat_map(others)
}

fn stacks(scene: &[Block]) -> impl Iterator<Item = (Block, Block)> {
    scene.iter().filter_map(|&top| Some((top, scene[top.on?])))
}

pub const RULES: [Planted; 5] = [
    Planted {
        name: "a red block on a cube",
        clauses: 1,
        holds: |scene| {
            stacks(scene).any(|(top, under)| top.colour == "Red" && under.shape == "Cube")
        },
    },
    Planted {
        name: "a blue ball, or a wedge on a green block",
        clauses: 2,
        holds: |scene| {
            scene.iter().any(|block| block.colour == "Blue" && block.shape == "Ball")
                || stacks(scene).any(|(top, under)| top.shape == "Wedge" && under.colour == "Green")
        },
    },
    Planted {
        name: "a cube that weighs at least 60",
        clauses: 1,
        holds: |scene| scene.iter().any(|block| block.shape == "Cube" && block.weight >= 60),
    },
    Planted {
        name: "two red blocks",
        clauses: 1,
        holds: |scene| pairs(scene).any(|(a, b)| a.colour == "Red" && b.colour == "Red"),
    },
    Planted {
        name: "a ball in the same row as a wedge",
        clauses: 1,
        holds: |scene| {
            pairs(scene).any(|(a, b)| a.shape == "Ball" && b.shape == "Wedge" && a.row == b.row)
        },
    },
];

impl Planted {
    /// Scenes with this share of their labels flipped. Cases of different seeds share no entity.
    pub fn cases(&self, seed: u64, count: usize, flipped: f64) -> Vec<Case> {
        let mut rng = Rng::with_seed(seed);
        let mut flips: Vec<bool> =
            (0..count).map(|at| (at as f64) < (flipped * count as f64).round()).collect();
        rng.shuffle(&mut flips);
        let case = |(at, flip): (usize, bool)| {
            let (scene, name) = (scene(&mut rng), format!("s{seed}-{at}"));
            let (facts, is_positive) = (describe(&name, &scene), (self.holds)(&scene) != flip);
            Case {
                name: format!("Mt-{name}"),
                facts,
                conclusion: format!("(wins {name})"),
                is_positive,
            }
        };
        flips.into_iter().enumerate().map(case).collect()
    }
}

fn scene(rng: &mut Rng) -> Vec<Block> {
    let count = rng.usize(3..=6);
    let block = |at: usize| Block {
        colour: ["Red", "Green", "Blue", "Yellow"][rng.usize(..4)],
        shape: ["Cube", "Ball", "Wedge"][rng.usize(..3)],
        weight: 10 * rng.u32(1..=10),
        row: rng.u32(1..=5),
        on: (at > 0 && rng.u8(..4) > 0).then(|| rng.usize(..at)),
    };
    (0..count).map(block).collect()
}

/// A colour is a value and a shape is a collection, so that both ways of saying things are used.
fn describe(scene: &str, blocks: &[Block]) -> String {
    let mut facts = format!("(isa {scene} Scene)");
    for (at, Block { colour, shape, weight, row, on }) in blocks.iter().enumerate() {
        let block = format!("{scene}-b{at}");
        write!(
            facts,
            " (hasBlock {scene} {block}) (colour {block} {colour}) (isa {block} {shape})"
        )
        .unwrap();
        write!(facts, " (weight {block} {weight}) (row {block} {row})").unwrap();
        facts.extend(on.map(|under| format!(" (on {block} {scene}-b{under})")));
    }
    facts
}
